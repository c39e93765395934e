"""Which checks the dashboard speaks of. A chart and the list behind it share these conditions."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, exists, false, select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError
from milaan_engine.stories.times import IST
from milaan_store.checks.models import Check, Reuse
from milaan_store.checks.operations import may_read_check
from milaan_store.checks.reports import visible_sources
from milaan_store.corpus.access import get_collection
from milaan_store.corpus.models import Collection
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.newsroom.models import Story
from milaan_store.reports.models import NEEDS_VERDICT_ABOVE, Review, Verdict
from milaan_store.users.models import User

EARLIEST, LATEST = date(2000, 1, 1), date(2999, 12, 31)
# Each band is ten percentage points as they are shown: 0-10, 11-20 and so on.
BANDS = 10
BAND = case(
    *((Check.similarity <= (10 * band + 10.5) / 100, band) for band in range(BANDS - 1)),
    else_=BANDS - 1,
)
IS_DONE = Check.status == Status.DONE
_JUDGED = exists().where(Review.check_id == Check.id, Review.verdict.is_not(None)).correlate(Check)
# A desk reads its stories on the newsroom's own pages.
_IS_STORY = exists().where(Story.check_id == Check.id).correlate(Check)
IS_AWAITING = and_(IS_DONE, Check.similarity > NEEDS_VERDICT_ABOVE, ~_JUDGED, ~_IS_STORY)
STATES: dict[str, ColumnElement[bool]] = {
    "awaiting": IS_AWAITING,
    **{
        verdict.value: Check.id.in_(select(Review.check_id).filter_by(verdict=verdict))
        for verdict in Verdict
    },
    "failed": Check.status == Status.FAILED,
    "waiting": Check.status.in_(UNFINISHED),
}


def band_limits(band: int) -> tuple[int, int]:
    return (10 * band + 1 if band else 0), 10 * band + 10


@dataclass(frozen=True, slots=True)
class Selection:
    """Days are India's, and both are included."""

    viewer: User
    collection: Collection | None = None
    first_day: date | None = None
    last_day: date | None = None

    @property
    def start(self) -> datetime | None:
        return datetime.combine(self.first_day, time(), IST) if self.first_day else None

    @property
    def end(self) -> datetime | None:
        return (
            datetime.combine(self.last_day + timedelta(1), time(), IST) if self.last_day else None
        )

    @property
    def is_by_source(self) -> bool:
        """An assignment or a newsroom has checks of its own; a corpus has those that reuse it."""
        return self.collection is not None and self.collection.kind == "corpus"

    def in_period(self, created_at: Any) -> list[ColumnElement[bool]]:
        after = [created_at >= self.start] if self.start else []
        return after + ([created_at < self.end] if self.end else [])

    def checks(self) -> list[ColumnElement[bool]]:
        # A copy that was made to compare two texts is not a further check.
        conditions = [may_read_check(self.viewer), Check.origin_id.is_(None)]
        if self.collection and self.is_by_source:
            of_it = Reuse.source_collection_id == self.collection.id
            conditions.append(exists().where(of_it, Reuse.check_id == Check.id))
        elif self.collection:
            conditions.append(Check.collection_id == self.collection.id)
        return conditions + self.in_period(Check.created_at)


def choose_selection(
    session: Session,
    viewer: User,
    collection_id: int | None = None,
    first_day: date | None = None,
    last_day: date | None = None,
) -> Selection:
    if not EARLIEST <= (first_day or EARLIEST) <= (last_day or LATEST) <= LATEST:
        raise MilaanError("Give days from the year 2000 on, the first before the last.", "invalid")
    collection = None if collection_id is None else get_collection(session, viewer, collection_id)
    return Selection(viewer, collection, first_day, last_day)


def reports_of(
    session: Session,
    selection: Selection,
    band: int | None = None,
    source: int | None = None,
    state: str | None = None,
) -> Select[Check, str | None]:
    """Each check with its verdict: the newest first, or the most similar of those awaiting one."""
    query = select(Check, Review.verdict).outerjoin(Review).where(*selection.checks())
    if band is not None:
        query = query.where(IS_DONE, BAND.in_([band]))
    if source is not None:
        reusing = Check.id.in_(select(Reuse.check_id).filter_by(source=source))
        is_visible = visible_sources(session, selection.viewer, [source])
        query = query.where(reusing if is_visible else false())
    if state:
        query = query.where(STATES[state])
    if state == "awaiting":
        query = query.order_by(Check.similarity.desc())
    return query.order_by(Check.id.desc())
