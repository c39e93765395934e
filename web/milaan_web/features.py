"""What the app is made of. A new feature adds its modules and its link here."""

from dataclasses import dataclass

from flask import request
from flask_babel import LazyString, lazy_gettext

# Each of these modules of milaan_web has a `blueprint`.
MODULES = [
    "language",
    "accounts.views",
    "accounts.members",
    "accounts.api",
]


@dataclass(frozen=True)
class Link:
    endpoint: str
    label: LazyString
    admin_only: bool = False

    def is_current(self) -> bool:
        return request.blueprint == self.endpoint.rpartition(".")[0]


NAVIGATION = [
    Link("members.index", lazy_gettext("Members"), admin_only=True),
]
