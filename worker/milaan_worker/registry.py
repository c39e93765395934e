"""All that a worker does. What follows a check's result stands in `tasks.checks.AFTER_CHECK`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from milaan_store.accounts.models import PasswordMail
from milaan_store.certificates.models import Certificate
from milaan_store.chat.models import Comparison
from milaan_store.checks.models import Check
from milaan_store.classes.models import Assignment, HandIn
from milaan_store.harvests.models import Harvest
from milaan_store.imports.models import Import, ImportBatch
from milaan_store.jobs.leases import Batch
from milaan_store.jobs.models import Job
from milaan_store.lti.models import Activity
from milaan_store.newsroom.models import FeedPoll, Intake, Mailing
from milaan_store.originals.models import PageMap
from milaan_store.reports.models import Export
from milaan_store.uploads.models import Piece
from milaan_store.webhooks.models import Announcement
from milaan_store.websearch.models import WebSearch
from milaan_worker import uploads
from milaan_worker.attempt import Attempt
from milaan_worker.importing.resuming import erase_abandoned_downloads
from milaan_worker.tasks import (
    accounts,
    checks,
    classes,
    comparisons,
    harvests,
    imports,
    lti,
    newsroom,
    pages,
    reports,
    retention,
    webhooks,
    websearch,
)


@dataclass(frozen=True, slots=True)
class Handler:
    """A job whose handler returns without `finish`, `fail` or `defer` counts as done."""

    run: Callable[[list[Attempt[Any]]], None]
    batch: Batch | None = None
    # Its time limit, in multiples of MILAAN_TASK_SECONDS.
    time_factor: int = 1


def singly(run: Callable[[Attempt[Any]], None], time_factor: int = 1) -> Handler:
    return Handler(lambda attempts: run(attempts[0]), time_factor=time_factor)


HANDLERS: dict[type[Job], Handler] = {
    Check: Handler(checks.run, checks.BATCH),
    HandIn: singly(classes.read_hand_in),
    Assignment: singly(classes.update_class),
    Import: singly(imports.run_import, time_factor=24),
    Harvest: singly(harvests.run_harvest, time_factor=24),
    ImportBatch: singly(imports.run_batch),
    Intake: singly(newsroom.run_intake, time_factor=24),
    Mailing: singly(newsroom.mail_alert),
    FeedPoll: singly(newsroom.poll_feed),
    WebSearch: singly(websearch.search_web),
    Piece: singly(uploads.read_piece),
    Comparison: singly(comparisons.compare),
    Export: singly(reports.set_pdf),
    PageMap: singly(pages.map_pages),
    Certificate: singly(reports.set_certificate),
    PasswordMail: singly(accounts.mail_link),
    Activity: singly(lti.fetch_roster),
    Announcement: singly(webhooks.deliver),
}

# Each with its period in seconds. Every supervisor sends them, so two may run at once.
SCHEDULE: dict[Callable[[], None], float] = {
    checks.discard_expired_checks: 600,
    classes.wake_classes: 10,
    newsroom.queue_due_feeds: 20,
    reports.erase_what_has_expired: 300,
    harvests.queue_due_harvests: 600,
    erase_abandoned_downloads: 3600,
    retention.erase_expired_documents: 60,
    lti.erase_what_platforms_told: 600,
    webhooks.erase_what_is_old: 3600,
}
