"""Submitting, finding, keeping and deleting checks."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import IO

from sqlalchemy import ColumnElement, delete, func, or_, select, update
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import Reading, read_text
from milaan_engine.scorers import names as scorer_names
from milaan_engine.text.sentences import split_sentences
from milaan_store.accounts.storage import require_room
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.base import byte_size, storable
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.search import Search
from milaan_store.corpus.access import get_collection, readable_ids
from milaan_store.corpus.documents import Added, NewDocument, add_documents, validate_name
from milaan_store.corpus.models import Collection
from milaan_store.db import chunks, scrub_after_commit
from milaan_store.deleting import deletion
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue
from milaan_store.lookup import by_id
from milaan_store.uploads.operations import erase_unused_uploads, store_upload
from milaan_store.users.models import User
from milaan_store.websearch.settings import require_web

MAX_TEXT_LENGTH = 5_000_000
# A longer text, or a larger file, keeps out of the interactive lane.
MAX_SHORT_LENGTH = 20_000
MAX_SHORT_FILE_BYTES = 10 * 2**20


@dataclass(slots=True)
class CheckOptions:
    """See `Check` for what these mean."""

    search: Search = field(default_factory=Search)
    # None takes the scorer of the one collection that is searched, or else the default.
    scorer: str | None = None
    priority: Priority = Priority.NORMAL
    group: str | None = None
    document_id: int | None = None
    collection_id: int | None = None
    # A second submission with the same key gets the first one's check.
    idempotency_key: str | None = None
    expires_at: datetime | None = None


def submit_text(
    session: Session, user: User, name: str, text: str, options: CheckOptions | None = None
) -> Check:
    return submit_reading(session, user, read_text(name, text), options)


def submit_reading(
    session: Session, user: User, reading: Reading, options: CheckOptions | None = None
) -> Check:
    options = options or CheckOptions()
    content = new_content(reading)
    if earlier := _earlier(session, user, options.idempotency_key):
        return earlier
    require_room(session, user, content.size)
    check = new_check(session, user, reading.name, options)
    give_content(check, content)
    return enqueue(session, check)


def submit_file(
    session: Session, user: User, name: str, stream: IO[bytes], options: CheckOptions | None = None
) -> Check:
    """If the file holds several documents, this check takes the first: see `checks_of_upload`."""
    options = options or CheckOptions()
    if earlier := _earlier(session, user, options.idempotency_key):
        return earlier
    check = new_check(session, user, name, options)
    upload = store_upload(session, user, name, stream)
    check.upload_id = upload.id
    if upload.size > MAX_SHORT_FILE_BYTES:
        check.priority = max(check.priority, Priority.LONG)
    return enqueue(session, check)


def give_content(check: Check, content: CheckContent) -> None:
    check.content = content
    if len(content.text) > MAX_SHORT_LENGTH:
        check.priority = max(check.priority, Priority.LONG)


def new_content(reading: Reading) -> CheckContent:
    if len(reading.text) > MAX_TEXT_LENGTH:
        raise MilaanError(
            Worded("A check takes at most {most:,} characters.", most=MAX_TEXT_LENGTH), "too-large"
        )
    return CheckContent(
        text=storable(reading.text),
        size=byte_size(reading.text),
        sentences=split_sentences(reading.text),
        details=reading.metadata,
        pages=[asdict(page) for page in reading.pages],
        flags=[asdict(flag) for flag in reading.flags],
        unread=[asdict(passage) for passage in reading.unchecked],
        outline=list(reading.outline) or None,
    )


def new_check(session: Session, user: User, name: str, options: CheckOptions) -> Check:
    """Not yet stored, and without a text."""
    validate_name(name)
    if options.search.web:
        require_web(session)
    chosen = [get_collection(session, user, id_) for id_ in options.search.collection_ids or []]
    scorer = options.scorer or (chosen[0].scorer if len(chosen) == 1 else "default")
    scorer_names.validate_name(scorer)
    return Check(
        owner_id=user.id,
        name=name,
        search=options.search.to_json(),
        scorer=scorer,
        priority=options.priority,
        group=options.group,
        document_id=options.document_id,
        collection_id=options.collection_id,
        idempotency_key=options.idempotency_key,
        expires_at=options.expires_at,
    )


def _earlier(session: Session, user: User, key: str | None) -> Check | None:
    if key is None:
        return None
    if not 0 < len(key) <= 255:
        raise MilaanError("An idempotency key has 1 to 255 characters.", "invalid")
    # Writing the user's row makes two requests with one key take turns.
    session.execute(update(User).where(User.id == user.id).values(is_active=User.is_active))
    return session.scalar(select(Check).filter_by(owner_id=user.id, idempotency_key=key))


def stored_bytes(session: Session, user: User) -> int:
    own = CheckContent.check_id.in_(select(Check.id).filter_by(owner_id=user.id))
    return int(session.scalar(select(func.sum(CheckContent.size)).where(own)) or 0)


def may_read_check(user: User) -> ColumnElement[bool]:
    """A condition on `Check`."""
    return or_(Check.owner_id == user.id, Check.collection_id.in_(readable_ids(user)))


def get_check(session: Session, user: User, check_id: int, *, to_change: bool = False) -> Check:
    fresh = select(Check).where(may_read_check(user)).execution_options(populate_existing=True)
    check = by_id(session, fresh, check_id, "such check")
    if to_change and check.owner_id != user.id:
        raise MilaanError("Only its owner may change this check.", "forbidden")
    return check


def checks_of_upload(session: Session, check: Check) -> list[Check]:
    """This check, then one for each further document that its upload held."""
    others = select(Check).where(Check.parent_id == check.id).order_by(Check.id)
    return [check, *session.scalars(others)]


def keep_check(
    session: Session,
    check: Check,
    collection: Collection,
    *,
    origin: str | None = None,
    replaces: bool = False,
) -> Added:
    """Add the checked text to the corpus under the check's name, as any `NewDocument` is added."""
    content = check.content
    if content is None:
        raise MilaanError(Worded("{name} has not been read.", name=check.name), "unread")
    if check.collection_id is not None:
        # Its report would be deleted with the copy, which would also keep a name that is hidden.
        raise MilaanError("A submission or a story is in the corpus already.", "conflict")
    document = NewDocument(
        check.name, content.text, content.details, content.sentences, origin, replaces
    )
    (added,) = add_documents(session, collection, [document])
    check.document_id = added.document_id
    return added


@deletion
def delete_checks(session: Session, check_ids: Sequence[int]) -> None:
    """Erases their texts, uploads and matches. A text that was kept stays in its collection."""
    for ids in chunks(check_ids):
        gone = session.scalars(delete(Check).where(Check.id.in_(ids)).returning(Check.id)).all()
        record(session, Action.DELETE, "check", gone)
    erase_unused_uploads(session)
    scrub_after_commit(session)


def discard_checks(session: Session, check_ids: Iterable[int]) -> None:
    """For checks that were never meant to stay, whose end is nobody's deed to record."""
    for ids in chunks(check_ids):
        session.execute(delete(Check).where(Check.id.in_(ids)))
    scrub_after_commit(session)
