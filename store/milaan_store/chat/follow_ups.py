"""What the chat's follow-ups do to checks."""

from collections.abc import Sequence
from uuid import uuid4

from sqlalchemy import func, inspect, select
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check, CheckContent, StoredMatch
from milaan_store.checks.operations import CheckOptions, new_check
from milaan_store.checks.search import Search
from milaan_store.corpus.models import Collection
from milaan_store.db import chunks
from milaan_store.jobs.models import Priority
from milaan_store.jobs.operations import enqueue, retry
from milaan_store.users.models import User


def check_again(session: Session, check: Check, collection: Collection | None) -> None:
    """Against one collection, or against all. Its exclusions and verdict stay."""
    search = Search.from_json(check.search)
    search.collection_ids = [collection.id] if collection else None
    check.search = search.to_json()
    session.flush()
    retry(session, check)


def check_against_each_other(session: Session, user: User, checks: Sequence[Check]) -> list[Check]:
    """New checks of the same texts, so that the reports made so far stay as they are."""
    options = CheckOptions(Search([]), priority=Priority.INTERACTIVE, group=str(uuid4()))
    columns = [name for name in inspect(CheckContent).columns.keys() if name != "check_id"]  # noqa: SIM118
    copies = []
    for check in checks:
        copy = new_check(session, user, check.name, options)
        copy.origin_id = check.id
        copy.content = CheckContent(**{name: getattr(check.content, name) for name in columns})
        copies.append(enqueue(session, copy))
    return copies


def closest_pairs(
    session: Session, checks: Sequence[Check], limit: int
) -> list[tuple[Check, Check]]:
    """Of checks that were checked against one another, the pairs that share most text."""
    by_id = {check.id: check for check in checks}
    shared: dict[tuple[int, int], int] = {}
    query = (
        select(
            StoredMatch.check_id, -StoredMatch.source, func.sum(StoredMatch.end - StoredMatch.start)
        )
        .where(StoredMatch.source < 0, StoredMatch.excluded.is_(None))
        .group_by(StoredMatch.check_id, StoredMatch.source)
    )
    for ids in chunks(by_id):
        for one, other, length in session.execute(query.where(StoredMatch.check_id.in_(ids))):
            if other in by_id:
                pair = (min(one, other), max(one, other))
                shared[pair] = shared.get(pair, 0) + length
    ranked = sorted(shared, key=lambda pair: (-shared[pair], pair))
    return [(by_id[one], by_id[other]) for one, other in ranked[:limit]]
