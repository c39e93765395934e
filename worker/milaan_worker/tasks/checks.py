"""A check on the server: read the upload, wait for the group, search, store the result."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from sqlalchemy import delete, select
from sqlalchemy.orm import Session, undefer

from milaan_engine.errors import MilaanError
from milaan_engine.reading import Reading
from milaan_store import settings
from milaan_store.base import now
from milaan_store.checks import groups
from milaan_store.checks.models import Check, CheckContent, StoredMatch
from milaan_store.checks.operations import checks_of_upload, discard_checks
from milaan_store.checks.reuse import record_reuse
from milaan_store.checks.search import Search
from milaan_store.db import chunks, transaction
from milaan_store.jobs.lanes import Lane
from milaan_store.jobs.leases import Batch
from milaan_store.originals.operations import keep_originals
from milaan_store.references import key_of_check
from milaan_store.reports.reviews import apply_choices
from milaan_store.webhooks.events import announce_check
from milaan_worker.attempt import Attempt, LostClaim, TryLater
from milaan_worker.batches import batched
from milaan_worker.checking import BATCH_CHARACTERS, Peers, Result, Subject, run_checks
from milaan_worker.tasks.classes import store_summary
from milaan_worker.tasks.newsroom import leave_out_boilerplate
from milaan_worker.tasks.websearch import has_pages
from milaan_worker.uploads import files_in, read_upload

# In bytes of text. Another member's check waits for the batch in hand.
BATCH = Batch(
    count=24,
    size=select(CheckContent.size).where(CheckContent.check_id == Check.id).scalar_subquery(),
    sizes={Lane.INTERACTIVE: 30_000, Lane.BULK: 400_000},
)
GROUP_WAIT_SECONDS = 0.5
# In the transaction that stores a result. Webhooks come last, when the similarity is settled.
AFTER_CHECK = [store_summary, leave_out_boilerplate, apply_choices, announce_check]


def run(attempts: list[Attempt[Check]]) -> None:
    for attempt in attempts:
        if attempt.job.upload_id is not None:
            _read(attempt, attempt.job.upload_id)
    _check([attempt for attempt in attempts if not attempt.is_over])


def _read(attempt: Attempt[Check], upload_id: int) -> None:
    attempt.report("reading", attempt.job.progress, attempt.job.total)
    outcomes = read_upload(attempt, upload_id)
    if outcomes is None:
        return
    some = list(islice(outcomes, groups.MAX_DOCUMENTS + 1))
    find = files_in(upload_id)
    with attempt.step() as (session, check):
        problem = groups.take_readings(session, check, some)
        made = zip(checks_of_upload(session, check), some, strict=False)
        read = [(one, [part]) for one, part in made if isinstance(part, Reading) and one.content]
        keep_originals(session, check.owner, read, find)
        attempt.job.group = check.group
    if problem:
        attempt.fail(problem)
    elif check.priority != attempt.job.priority:
        attempt.defer(0)


def _check(attempts: list[Attempt[Check]]) -> None:
    alike: dict[tuple[str, int, str | None], list[Attempt[Check]]] = defaultdict(list)
    for attempt in attempts:
        job = attempt.job
        alike[job.scorer, job.owner_id if job.group else 0, job.group].append(attempt)
    for same in alike.values():
        for batch in batched(_subjects(same), lambda p: len(p[1].content.text), BATCH_CHARACTERS):
            _search(batch)


def _subjects(attempts: list[Attempt[Check]]) -> list[tuple[Attempt[Check], Subject]]:
    first = attempts[0].job
    with transaction() as session:
        members = groups.member_ids(session, first)
        contents = _contents(session, (attempt.job.id for attempt in attempts))
    if members is None:
        with transaction() as session:
            groups.postpone(session, first, GROUP_WAIT_SECONDS)
        for attempt in attempts:
            attempt.defer(GROUP_WAIT_SECONDS)
        return []
    peers = _peers(settings.database_url(), members) if len(members) > 1 else None
    subjects = []
    for attempt in attempts:
        job = attempt.job
        if content := contents.get(job.id):
            with suppress(LostClaim):
                if not job.searches_web or has_pages(attempt, content):
                    subjects.append((attempt, Subject(job, content, peers)))
        else:
            attempt.fail(MilaanError("It could not be read. Send the file again.", "unread"))
    return subjects


def _contents(session: Session, check_ids: Iterable[int]) -> dict[int, CheckContent]:
    whole = select(CheckContent).options(undefer(CheckContent.sentences))
    return {
        content.check_id: content
        for ids in chunks(check_ids)
        for content in session.scalars(whole.where(CheckContent.check_id.in_(ids)))
    }


@lru_cache(maxsize=2)
def _peers(_database: str, check_ids: tuple[int, ...]) -> Peers:
    with transaction() as session:
        searches = select(Check.id, Check.search)
        sources = [
            id_
            for ids in chunks(check_ids)
            for id_, search in session.execute(searches.where(Check.id.in_(ids)))
            if not Search.from_json(search).is_in_corpus
        ]
        contents = _contents(session, sources)
        return Peers({key_of_check(id_): content for id_, content in contents.items()})


def _search(batch: list[tuple[Attempt[Check], Subject]]) -> None:
    def report(stage: str, done: int = 0, total: int | None = None) -> None:
        for attempt, _ in batch:
            with suppress(LostClaim):
                attempt.report(stage, done, total)

    def indexing(done: int, total: int) -> None:
        report("indexing", done, total)

    try:
        results = run_checks(
            [subject for _, subject in batch], indexing, lambda: report("checking")
        )
    except TryLater:
        raise
    except MilaanError as error:
        results = [error] * len(batch)
    for (attempt, _), result in zip(batch, results, strict=True):
        if isinstance(result, MilaanError):
            attempt.fail(result)
        else:
            with suppress(LostClaim):
                _store(attempt, result)


def _store(attempt: Attempt[Check], result: Result) -> None:
    with attempt.finish() as (session, check):
        session.execute(delete(StoredMatch).where(StoredMatch.check_id == check.id))
        result.write_to(check, session.get_one(CheckContent, check.id))
        session.flush()
        record_reuse(session, check, result.similarity)
        for hook in AFTER_CHECK:
            hook(session, check)


def discard_expired_checks() -> None:
    with transaction() as session:
        if ids := session.scalars(select(Check.id).where(Check.expires_at < now())).all():
            discard_checks(session, ids)
