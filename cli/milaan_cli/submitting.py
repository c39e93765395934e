"""`check` submits its documents as the server's checks, works on them, and waits."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_cli.terminal import progress_bar, warn
from milaan_engine.errors import MilaanError
from milaan_engine.reading import Failure, Reading
from milaan_store.base import now
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, discard_checks, submit_reading
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.documents import NewDocument, stored_versions, text_digest
from milaan_store.corpus.models import Collection
from milaan_store.jobs.lanes import priority_of_batch
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.users.models import User
from milaan_worker.foreground import work_until

# If the command is killed, a worker erases its unsaved checks after this long.
UNSAVED_FOR = timedelta(days=1)


@contextmanager
def checked(
    session: Session,
    user: User,
    outcomes: Sequence[Reading | Failure],
    options: CheckOptions,
    *,
    apart: bool,
    save: bool,
    keep_in: Collection | None,
) -> Iterator[list[Check | MilaanError]]:
    """Finished checks, in the order of `outcomes`. Unless saved, they go when the block ends."""
    # The result must not depend on the order of the arguments, and a file given twice is one.
    readings = sorted((one for one in outcomes if isinstance(one, Reading)), key=_identity)
    distinct = list({_identity(one): one for one in readings}.values())
    options = replace(
        options,
        group=None if apart or len(distinct) < 2 else uuid4().hex,
        priority=priority_of_batch(Priority.INTERACTIVE, len(distinct)),
        expires_at=None if save else now() + UNSAVED_FOR,
    )
    made: dict[tuple[str, str, str], Check | MilaanError] = {}
    for reading, own in zip(
        distinct, _options_of(session, user, distinct, options, keep_in), strict=True
    ):
        try:
            made[_identity(reading)] = submit_reading(session, user, reading, own)
        except MilaanError as error:
            made[_identity(reading)] = error
    ids = [check.id for check in made.values() if isinstance(check, Check)]
    session.commit()
    try:
        _wait(session, ids)
        yield [
            made[_identity(one)] if isinstance(one, Reading) else MilaanError(one.message, one.code)
            for one in outcomes
        ]
        session.commit()
    finally:
        session.rollback()
        if not save:
            discard_checks(session, ids)
            session.commit()


def _identity(reading: Reading) -> tuple[str, str, str]:
    return reading.name, reading.text, reading.origin or ""


def _options_of(
    session: Session,
    user: User,
    readings: Sequence[Reading],
    options: CheckOptions,
    keep_in: Collection | None,
) -> Iterator[CheckOptions]:
    """No document is a source of itself, or of the version that is about to replace it."""
    documents = [NewDocument.of(reading) for reading in readings]
    searched = options.search.collection_ids or session.scalars(readable_ids(user)).all()
    versions = {id_: stored_versions(session, id_, documents) for id_ in searched}
    for at, reading in enumerate(readings):
        found = {id_: stored for id_ in searched if (stored := versions[id_][at])}
        copies = [one.id for one in found.values() if one.digest == text_digest(reading.text)]
        replaced = [found[keep_in.id].id] if keep_in and keep_in.id in found else []
        if copies or replaced:
            warn(reading.name, "It is in the corpus already, and is not compared with itself.")
        search = replace(
            options.search,
            skip_document_ids=copies + replaced,
            is_in_corpus=bool(copies),
            may_find_nothing=keep_in is not None,
        )
        yield replace(options, search=search)


def _wait(session: Session, ids: list[int]) -> None:
    waiting = select(Check.id).where(Check.status.in_(UNFINISHED))
    left = set(ids)
    with progress_bar() as bar:
        task = bar.add_task("Checking", total=len(ids))

        def is_done() -> bool:
            left.intersection_update(session.scalars(waiting))
            session.commit()
            bar.update(task, completed=len(ids) - len(left))
            return not left

        work_until(is_done)
    session.expire_all()
