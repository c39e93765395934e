"""Making, sharing and deleting collections. Callers get them through `access` first."""

from collections.abc import Iterable
from itertools import count

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.corpus.models import Collection, Document, Share
from milaan_store.db import scrub_after_commit, upsert
from milaan_store.deleting import deletion, pause_jobs
from milaan_store.uploads.operations import erase_unused_uploads
from milaan_store.users.models import User

DEFAULT_COLLECTION = "default"
MAX_NAME_LENGTH = 200


def _valid_name(name: str) -> str:
    if not 0 < len(name.strip()) <= MAX_NAME_LENGTH:
        raise MilaanError(
            Worded("A collection's name has 1 to {most} characters.", most=MAX_NAME_LENGTH),
            "invalid",
        )
    return name.strip()


def _taken(name: str) -> MilaanError:
    return MilaanError(
        Worded("You already have a collection named {name!r}.", name=name), "conflict"
    )


def _insert(session: Session, owner: User, name: str, kind: str) -> int | None:
    return session.scalar(
        upsert(session, Collection)
        .values(owner_id=owner.id, name=_valid_name(name), kind=kind)
        .on_conflict_do_nothing()
        .returning(Collection.id)
    )


def _owned(session: Session, owner_id: int, name: str) -> Collection | None:
    return session.scalar(select(Collection).filter_by(owner_id=owner_id, name=_valid_name(name)))


def create_collection(session: Session, owner: User, name: str, kind: str = "corpus") -> Collection:
    collection_id = _insert(session, owner, name, kind)
    if collection_id is None:
        raise _taken(name)
    return session.get_one(Collection, collection_id)


def ensure_collection(
    session: Session, owner: User, name: str = DEFAULT_COLLECTION, kind: str = "corpus"
) -> Collection:
    """The owner's collection of this name, made if there is none."""
    _insert(session, owner, name, kind)
    return session.scalars(select(Collection).filter_by(owner_id=owner.id, name=name.strip())).one()


def ensure_common_collection(session: Session, owner: User, name: str) -> Collection:
    """Shared with everyone. A private namesake stays private, and this one gets a number."""
    for number in count(1):
        numbered = name if number == 1 else f"{name} ({number})"
        if (found := _owned(session, owner.id, numbered)) is None:
            break
        if found.shared_with_everyone and found.kind == "corpus":
            return found
    made = create_collection(session, owner, numbered)
    share_collection(session, made, [], everyone=True)
    return made


def rename_collection(session: Session, collection: Collection, name: str) -> None:
    if _owned(session, collection.owner_id, name) not in (None, collection):
        raise _taken(name)
    if collection.name != _valid_name(name):
        record(session, Action.RENAME, "collection", [collection.id])
    collection.name = _valid_name(name)


def share_collection(
    session: Session, collection: Collection, member_ids: Iterable[int], *, everyone: bool = False
) -> None:
    """Replaces the earlier sharing. No members and not everyone makes it private."""
    earlier = delete(Share).where(Share.collection_id == collection.id).returning(Share.user_id)
    before, after = set(session.scalars(earlier)), set(member_ids)
    session.add_all(Share(collection_id=collection.id, user_id=member_id) for member_id in after)
    for action, ids in ((Action.SHARE, after - before), (Action.UNSHARE, before - after)):
        for name in session.scalars(select(User.name).where(User.id.in_(ids))).all():
            record(session, action, "collection", [collection.id], f"with member {name}")
    if everyone != collection.shared_with_everyone:
        action = Action.SHARE if everyone else Action.UNSHARE
        record(session, action, "collection", [collection.id], "with everyone")
    collection.shared_with_everyone = everyone


def document_counts(session: Session, collection_ids: Iterable[int]) -> dict[int, int]:
    counts = dict.fromkeys(collection_ids, 0)
    rows = session.execute(
        select(Document.collection_id, func.count())
        .where(Document.collection_id.in_(counts))
        .group_by(Document.collection_id)
    )
    return counts | dict(rows.all())


@deletion
def delete_collection(session: Session, collection: Collection) -> None:
    """Foreign keys carry the deletion to its documents, their checks and all that hangs on them."""
    pause_jobs(session)
    size = document_counts(session, [collection.id])[collection.id]
    record(session, Action.DELETE, "collection", [collection.id], f"documents: {size}")
    session.execute(delete(Collection).where(Collection.id == collection.id))
    erase_unused_uploads(session)
    scrub_after_commit(session)
