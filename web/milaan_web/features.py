"""What the app is made of. A new feature adds its modules and its link here."""

from collections.abc import Callable
from dataclasses import dataclass

from flask import request, url_for
from flask_babel import LazyString, lazy_gettext

from milaan_engine.settings import current
from milaan_store.settings import is_college
from milaan_store.users.models import User
from milaan_web.college.cases import waiting_cases
from milaan_web.college.pool import waiting_requests

# Each of these modules of milaan_web has a `blueprint`.
MODULES = [
    "language",
    "operations.trail",
    "operations.monitoring",
    "operations.views",
    "operations.retention",
    "operations.api",
    "accounts.views",
    "accounts.provider",
    "accounts.forgotten",
    "accounts.members",
    "accounts.api",
    "chat.views",
    "chat.api",
    "checks.api",
    "reports.views",
    "reports.api",
    "certificates.views",
    "certificates.api",
    # These add their pages to the blueprint of classes.views.
    "classes.students",
    "hand_in.teacher",
    "classes.api",
    "hand_in.views",
    "hand_in.api",
    "classes.students_api",
    "college.pool",
    "college.cases",
    "college.roles",
    "college.department",
    "lti.framed",
    "lti.window",
    "lti.platforms",
    "newsroom.views",
    "newsroom.desk",
    "newsroom.feeds",
    "newsroom.alerts",
    "newsroom.api",
    "newsroom.desk_api",
    "newsroom.feeds_api",
    "newsroom.alerts_api",
    "webhooks.views",
    "webhooks.api",
    "dashboard.views",
    "dashboard.api",
    "collections.views",
    "collections.imports",
    "collections.api",
    "collections.imports_api",
    "collections.harvests",
    "collections.harvests_api",
    "sources.views",
]


@dataclass(frozen=True)
class Link:
    endpoint: str
    label: LazyString
    is_for: Callable[[User], bool] = lambda user: True
    # How many things wait there for the viewer.
    waiting: Callable[[], int] = lambda: 0

    def is_current(self) -> bool:
        """True on every page under the link's address, and on those of its blueprint."""
        below = (request.script_root + request.path).startswith(f"{url_for(self.endpoint)}/")
        return below or request.blueprint == self.endpoint.rpartition(".")[0]


NAVIGATION = [
    Link("chat.index", lazy_gettext("Chat")),
    Link("classes.index", lazy_gettext("Classes"), lambda _: current().kind != "newsroom"),
    Link("college.pool", lazy_gettext("Pool"), lambda _: is_college(), waiting_requests),
    Link("newsroom.index", lazy_gettext("Newsrooms"), lambda _: current().kind != "college"),
    Link("dashboard.index", lazy_gettext("Dashboard")),
    Link("department.index", lazy_gettext("Department"), lambda u: is_college() and u.is_head),
    Link("cases.index", lazy_gettext("Cases"), lambda _: is_college(), waiting_cases),
    Link("collections.index", lazy_gettext("Collections")),
    Link("sources.index", lazy_gettext("Sources"), lambda user: user.is_admin),
    Link("members.index", lazy_gettext("Members"), lambda user: user.is_admin),
    Link("operations.audit", lazy_gettext("Audit log"), lambda user: user.is_admin),
]
