"""The dashboard's figures. Each is one pass over the checks, or over an index."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal

from sqlalchemy import Integer, case, cast, extract, func, literal_column, or_, select
from sqlalchemy.orm import Session

from milaan_engine.stories.times import IST
from milaan_store.checks.models import Check, Reuse
from milaan_store.checks.reports import Source, visible_sources
from milaan_store.corpus.access import readable_ids
from milaan_store.dashboard.selection import (
    BAND,
    BANDS,
    IS_AWAITING,
    IS_DONE,
    Selection,
    reports_of,
)
from milaan_store.jobs.models import Status
from milaan_store.newsroom.outlets import Reuse as OutletReuse
from milaan_store.newsroom.outlets import reuse_between_outlets

Unit = Literal["day", "week", "month", "year"]

SOURCES_SHOWN = 10
AWAITING_SHOWN = 8
LEAST_DAYS = 14
_MOST_DAYS: dict[Unit, int] = {"day": 45, "week": 45 * 7, "month": 48 * 30}
_EPOCH, _JULIAN_EPOCH = date(1970, 1, 1), 2_440_587.5
# Stand beside the bands of similarity, for checks that have none.
_FAILED, _WAITING = -1, -2


@dataclass(frozen=True, slots=True)
class Period:
    first_day: date
    last_day: date
    checks: int
    # Those above the first band.
    similar: int


@dataclass(frozen=True, slots=True)
class ReusedSource:
    source: Source
    checks: int
    words: int

    @property
    def title(self) -> str:
        return str(self.source.details.get("title") or self.source.name)


@dataclass(frozen=True, slots=True)
class Figures:
    checks: int
    failed: int
    unit: Unit
    periods: list[Period]
    # How many reports are in each band.
    spread: list[int]
    sources: list[ReusedSource]
    # Of stories that were published in the period.
    outlets: list[OutletReuse]
    awaiting: int
    most_urgent: list[Check]


def figures_of(session: Session, selection: Selection) -> Figures:
    by_day: Counter[date] = Counter()
    similar: Counter[date] = Counter()
    by_band: Counter[int] = Counter()
    awaiting = 0
    for day, band, count, unjudged in _counts(session, selection):
        by_day[day] += count
        similar[day] += count if band > 0 else 0
        by_band[band] += count
        awaiting += unjudged
    unit, periods = _periods(selection, by_day, similar)
    urgent = reports_of(session, selection, state="awaiting").limit(AWAITING_SHOWN)
    viewer, collection = selection.viewer, selection.collection.id if selection.collection else None
    return Figures(
        checks=by_day.total(),
        failed=by_band[_FAILED],
        unit=unit,
        periods=periods,
        spread=[by_band[band] for band in range(BANDS)],
        sources=most_reused(session, selection, SOURCES_SHOWN),
        outlets=reuse_between_outlets(session, viewer, collection, selection.start, selection.end),
        awaiting=awaiting,
        most_urgent=list(session.scalars(urgent)) if awaiting else [],
    )


def _counts(session: Session, selection: Selection) -> list[tuple[date, int, int, int]]:
    offset = IST.utcoffset(None)
    if session.get_bind().dialect.name == "sqlite":
        days = func.julianday(Check.created_at, f"{offset.seconds} seconds") - _JULIAN_EPOCH
    else:
        days = func.floor((extract("epoch", Check.created_at) + offset.seconds) / 86_400)
    day = cast(days, Integer).label("day")
    band = case((IS_DONE, BAND), (Check.status == Status.FAILED, _FAILED), else_=_WAITING)
    query = (
        select(day, band.label("band"), func.count(), func.count().filter(IS_AWAITING))
        .where(*selection.checks())
        .group_by(literal_column("day"), literal_column("band"))
    )
    return [(_EPOCH + timedelta(days), *rest) for days, *rest in session.execute(query)]  # type: ignore[misc]


def _periods(
    selection: Selection, checks: Counter[date], similar: Counter[date]
) -> tuple[Unit, list[Period]]:
    today = datetime.now(IST).date()
    last = selection.last_day or max([today, selection.first_day or today, *checks])
    first = selection.first_day or min([last - timedelta(LEAST_DAYS - 1), *checks])
    fitting = (unit for unit, most in _MOST_DAYS.items() if (last - first).days < most)
    unit: Unit = next(fitting, "year")
    periods = []
    while first <= last:
        end = min(last, _last_day_of(unit, first))
        days = [day for day in checks if first <= day <= end]
        periods.append(
            Period(first, end, sum(checks[d] for d in days), sum(similar[d] for d in days))
        )
        first = end + timedelta(1)
    return unit, periods


def _last_day_of(unit: Unit, day: date) -> date:
    if unit == "week":
        return day + timedelta(6 - day.weekday())
    if unit == "month":
        return (day.replace(day=28) + timedelta(4)).replace(day=1) - timedelta(1)
    return date(day.year, 12, 31) if unit == "year" else day


def most_reused(session: Session, selection: Selection, count: int) -> list[ReusedSource]:
    viewer, collection = selection.viewer, selection.collection
    checks, words = func.count(), func.sum(Reuse.words)
    query = (
        select(Reuse.source, checks, words)
        .where(or_(Reuse.owner_id == viewer.id, Reuse.collection_id.in_(readable_ids(viewer))))
        .where(*selection.in_period(Reuse.created_at))
        .group_by(Reuse.source)
        .order_by(checks.desc(), words.desc(), Reuse.source)
    )
    if collection:
        place = Reuse.source_collection_id if selection.is_by_source else Reuse.collection_id
        query = query.where(place == collection.id)
    found: list[ReusedSource] = []
    with session.execute(query) as ranked:
        # A source that has been deleted or unshared gives its place to the next.
        for rows in ranked.partitions(20 * count):
            sources = visible_sources(session, viewer, (key for key, _, _ in rows))
            found += [ReusedSource(sources[key], *tally) for key, *tally in rows if key in sources]
            if len(found) >= count:
                break
    return found[:count]
