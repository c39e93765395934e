"""A report's passages as rectangles on its original pages."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.reading.word_boxes import UNITS
from milaan_store.db import upsert
from milaan_store.jobs.models import Priority, Status
from milaan_store.jobs.operations import retry
from milaan_store.originals.models import PageMap
from milaan_store.reports.building import Report

_COLUMNS = 7
# Words of one line that stand further apart are in two columns or cells.
_WIDEST_SPACE = UNITS // 25

Box = tuple[int, int, int, int]


class Marked(NamedTuple):
    """A stretch of a passage or a lone sentence, which has its number in `Report.shown`."""

    start: int
    end: int
    number: int
    kind: str
    group: str


@dataclass(frozen=True, slots=True)
class Highlights:
    by_page: dict[int, list[tuple[Marked, list[Box]]]]
    # The passages of which under half the words were found on their pages.
    unplaced: list[int]


def marked_stretches(report: Report) -> list[Marked]:
    passages = zip(report.result.passages, report.grouping.stretches, strict=True)
    return [
        Marked(start, end, number, report.matches[passage.match].kind, group)
        for number, (passage, stretches) in enumerate(passages, 1)
        for start, end, group in stretches
    ] + [
        Marked(lone.start, lone.end, number, "lone", "neither")
        for number, lone in enumerate(report.result.lone_sentences, len(report.result.passages) + 1)
    ]


def request_page_map(session: Session, report: Report) -> PageMap:
    """Has a worker find the words of any page that a match now lies on."""
    spans = np.array([(match.start, match.end) for match in report.matches]).reshape(-1, 2)
    needed = {
        page["number"]
        for page in report.content.pages
        if ((spans[:, 0] < page["end"]) & (spans[:, 1] > page["start"])).any()
    }
    own = select(PageMap).filter_by(check_id=report.check.id)
    job = session.scalar(own)
    if job is None:
        values = {"check_id": report.check.id, "status": Status.DONE, "priority": Priority.NORMAL}
        session.execute(upsert(session, PageMap).values(values).on_conflict_do_nothing())
        job = session.scalars(own).one()
    if not needed.issubset(job.wanted) or job.status == Status.FAILED:
        job.wanted = sorted(needed.union(job.wanted))
        session.flush()
        retry(session, job)
        session.refresh(job)
    return job


def highlights(boxes: bytes, stretches: list[Marked]) -> Highlights:
    words = np.frombuffer(boxes, "<i4").reshape(-1, _COLUMNS)
    words = words[np.argsort(words[:, 1], kind="stable")]
    starts = np.ascontiguousarray(words[:, 1])
    by_page: dict[int, list[tuple[Marked, list[Box]]]] = defaultdict(list)
    missing: dict[int, float] = defaultdict(float)
    for stretch in stretches:
        own = words[slice(*np.searchsorted(starts, stretch[:2]))]
        # With the spaces between them, the words found would be about a fifth longer.
        missing[stretch.number] += stretch.end - stretch.start - 2.4 * (own[:, 2] - own[:, 1]).sum()
        for page in np.unique(own[:, 0]).tolist():
            by_page[page].append((stretch, list(_lines(own[own[:, 0] == page, 3:].tolist()))))
    return Highlights(dict(by_page), [number for number, lack in missing.items() if lack > 0])


def _lines(words: list[Box]) -> Iterator[Box]:
    left, top, right, bottom = words[0]
    for word in words[1:]:
        is_level = 2 * (min(bottom, word[3]) - max(top, word[1])) > min(
            bottom - top, word[3] - word[1]
        )
        if is_level and left <= word[0] < right + _WIDEST_SPACE:
            top, right, bottom = min(top, word[1]), max(right, word[2]), max(bottom, word[3])
        else:
            yield left, top, right, bottom
            left, top, right, bottom = word
    yield left, top, right, bottom
