"""A comparison is a view of the checks themselves: it copies no text and changes no report."""

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.report import GIVEN_TEXT
from milaan_store.audit.recording import note_read
from milaan_store.chat.models import Comparison
from milaan_store.checks.models import Check, StoredMatch
from milaan_store.checks.reports import visible_sources
from milaan_store.db import chunks
from milaan_store.errors import not_found
from milaan_store.jobs.models import Status
from milaan_store.references import Reference, check_id_in
from milaan_store.reports.building import Report
from milaan_store.reports.choices import Choices
from milaan_store.reports.models import Review
from milaan_store.users.models import User


def were_compared(checks: Sequence[Check]) -> bool:
    """Checks that were sent together were, unless they are one student's."""
    authors = [check.content.details.get("author_id") for check in checks if check.content]
    is_one_students = len(set(authors)) == 1 and authors[0]
    groups = {check.group if check.status == Status.DONE else None for check in checks}
    return len(checks) > 1 and len(groups) == 1 and None not in groups and not is_one_students


def comparison_of(session: Session, turn_id: int) -> Comparison | None:
    return session.scalar(select(Comparison).filter_by(turn_id=turn_id))


def matches_of(session: Session, turn_id: int, checks: Sequence[Check]) -> list[StoredMatch]:
    """Those that the checks have with one another."""
    ids, keys = {check.id for check in checks}, {check.source_key for check in checks}
    if comparison := comparison_of(session, turn_id):
        found = [StoredMatch(**match) for match in comparison.matches or []]
    else:
        own = select(StoredMatch).where(check_id_in(StoredMatch.source).is_not(None))
        own = own.order_by(StoredMatch.position)
        found = [
            match
            for some in chunks(ids)
            for match in session.scalars(own.where(StoredMatch.check_id.in_(some)))
        ]
    return [match for match in found if match.check_id in ids and match.source in keys]


def closest_pairs(matches: Sequence[StoredMatch], limit: int) -> list[tuple[int, int]]:
    shared: Counter[tuple[int, int]] = Counter()
    for match in (match for match in matches if not match.excluded):
        one, other = sorted((match.check_id, Reference.from_key(match.source).id))
        shared[one, other] += match.end - match.start
    return sorted(shared, key=lambda pair: (-shared[pair], pair))[:limit]


def view(
    session: Session, viewer: User, ours: Check, theirs: Check, matches: Sequence[StoredMatch]
) -> Report:
    """`ours` under its own exclusions, with `theirs` as the only source."""
    if ours.content is None:
        raise not_found("such pair")
    note_read(session, "check", ours.id)
    review = session.get(Review, ours.id)
    return Report(
        check=ours,
        content=ours.content,
        matches=[
            *(match for match in ours.matches if match.excluded in GIVEN_TEXT),
            *(match for match in matches if match.check_id == ours.id),
        ],
        choices=Choices(**review.choices) if review else Choices(),
        sources=visible_sources(session, viewer, [theirs.source_key]),
        documents_searched=1,
        searched=[],
    ).against(theirs.source_key)
