"""Checking several files as one thesis."""

from collections.abc import Sequence

import regex
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.reading.joining import joined, pages_before
from milaan_store.accounts.storage import require_room
from milaan_store.checks.models import Check, CheckContent
from milaan_store.checks.operations import CheckOptions, get_check, submit_reading
from milaan_store.checks.search import Search
from milaan_store.originals.operations import copy_originals, stored_originals
from milaan_store.users.models import User

MAX_FILES = 50


def sent_with(session: Session, check: Check) -> list[Check]:
    """The files that could be joined with it, itself too. Chapter 2 comes before chapter 10."""
    if check.group is None or check.collection_id or check.origin_id:
        return []
    others = select(Check).filter_by(owner_id=check.owner_id, group=check.group).join(CheckContent)
    found = session.scalars(others.limit(MAX_FILES + 1)).all()
    return sorted(found, key=by_number) if 1 < len(found) <= MAX_FILES else []


def by_number(check: Check) -> str:
    return regex.sub(r"\d{1,9}", lambda number: f"{int(number[0]):09}", check.name.casefold())


def check_as_one(session: Session, user: User, check_ids: Sequence[int], name: str) -> Check:
    """A new check of their texts, in this order. Theirs stay as they are."""
    if not 1 < len(set(check_ids)) == len(check_ids) <= MAX_FILES:
        raise MilaanError("Choose two to fifty different files.", "invalid")
    checks = [get_check(session, user, id_, to_change=True) for id_ in check_ids]
    if any(check.collection_id or check.origin_id for check in checks):
        raise MilaanError("A submission or a story cannot be joined with other files.", "conflict")
    parts = [check.content.reading(check.name) for check in checks if check.content]
    if len(parts) < len(checks):
        raise MilaanError("One of the files has not been read.", "unread")
    # A chapter that was kept in a collection must not match itself.
    searches = [Search.from_json(check.search) for check in checks]
    skipped = [check.document_id for check in checks if check.document_id]
    skipped += [id_ for search in searches for id_ in search.skip_document_ids]
    search = Search(searches[0].collection_ids, skip_document_ids=skipped)
    whole = submit_reading(
        session, user, joined(name, parts), CheckOptions(search, checks[0].scorer)
    )
    files = [stored_originals(session, check.id) for check in checks]
    if all(files):
        require_room(session, user, sum(one.size for some in files for one in some))
        for check, before in zip(checks, pages_before(parts), strict=True):
            copy_originals(session, check.id, whole.id, before)
    return whole
