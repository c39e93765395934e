"""An assignment as its viewer sees it: a row for each file, and the groups."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import regex
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.audit.recording import note_read
from milaan_store.checks.models import Check
from milaan_store.checks.reports import Source, visible_sources
from milaan_store.classes.groups import Group, find_groups
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.roster import shown_name, submissions_of
from milaan_store.classes.students import name_key
from milaan_store.classes.summaries import Summary, keys_by_document, summarise
from milaan_store.errors import not_found
from milaan_store.jobs.models import Status
from milaan_store.reports.models import Review, Verdict, awaits_verdict
from milaan_store.users.models import User

_DIGITS = regex.compile(r"[0-9]+")


@dataclass(slots=True)
class Row:
    """While names are hidden, `student` is a code, and `file` and `details` are empty."""

    id: int
    code: int
    student: str
    file: str
    details: dict[str, Any]
    check: Check
    key: int | None
    summary: Summary
    verdict: str | None
    note: str
    # Which of its student's files this is, from 1, and how many there are.
    draft: int
    drafts: int
    main_source: Source | None = None
    # The classmate with whom it shares most that no source explains, and its share of this text.
    closest: "Row | None" = field(default=None, repr=False, compare=False)
    closest_share: float = 0.0
    groups: list[int] = field(default_factory=list)

    @property
    def is_done(self) -> bool:
        return self.check.status == Status.DONE

    @property
    def is_failed(self) -> bool:
        return self.check.status == Status.FAILED

    @property
    def similarity(self) -> float | None:
        return self.check.similarity if self.is_done else None

    @property
    def received(self) -> datetime:
        return self.check.created_at


def _by_name(row: Row) -> tuple[str, int, int]:
    """Student 2 comes before Student 10."""
    return _DIGITS.sub(lambda n: n[0].zfill(12), row.student.casefold()), row.code, row.draft


ORDERS: dict[str, Callable[[Row], Any]] = {
    "similarity": lambda row: -(row.similarity or 0),
    "sources": lambda row: -row.summary.from_sources,
    "classmates": lambda row: -row.summary.from_classmates,
    "student": _by_name,
    "words": lambda row: -(row.check.word_count or 0),
    "verdict": lambda row: -[None, *Verdict].index(row.verdict),
    "received": lambda row: -row.id,
}
FILTERS: dict[str, Callable[[Row], bool]] = {
    "all": lambda row: True,
    "awaiting": lambda row: row.verdict is None and awaits_verdict(row.similarity),
    "classmates": lambda row: row.closest is not None,
    "flagged": lambda row: bool(row.summary.cautions),
    "unreadable": lambda row: row.is_failed,
    **{v.value: lambda row, verdict=v: row.verdict == verdict for v in Verdict},
}


@dataclass
class Results:
    assignment: Assignment
    rows: list[Row]
    groups: list[Group]
    # Those that the viewer may read.
    sources: dict[int, Source]

    @cached_property
    def by_id(self) -> dict[int, Row]:
        return {row.id: row for row in self.rows}

    @property
    def students(self) -> int:
        return len({row.code for row in self.rows})

    @property
    def documents_searched(self) -> int:
        return max((row.check.documents_searched or 0 for row in self.rows), default=0)

    def pair(self, first_id: int, second_id: int) -> tuple[Row, Row, int]:
        """With the key of the second's text, for `Report.against`."""
        first, second = self.by_id.get(first_id), self.by_id.get(second_id)
        if not first or not second or not second.key or first is second:
            raise not_found("such pair")
        return first, second, second.key

    def table(
        self,
        sort: str = "similarity",
        reverse: bool = False,
        show: str = "all",
        q: str = "",
        least: int = 0,
        group: int | None = None,
    ) -> list[Row]:
        """`least` is a percentage. Files that were not checked come first, in any order."""
        rows: Sequence[Row] = [
            row
            for row in sorted(self.rows, key=_by_name)
            if FILTERS[show](row)
            and (group is None or group in row.groups)
            and (not least or round(100 * (row.similarity or 0)) >= least)
            and (not q or name_key(q) in name_key(f"{row.student} {row.file}"))
        ]
        rows = sorted(rows, key=ORDERS[sort], reverse=reverse)
        return sorted(rows, key=lambda row: not row.is_failed)


def load_results(session: Session, viewer: User, assignment: Assignment) -> Results:
    """Of an assignment that `get_assignment` gave to this viewer."""
    note_read(session, "assignment", assignment.id)
    rows = _rows(session, assignment)
    by_key = {row.key: row for row in rows}
    overlaps = [
        (row.id, by_key[overlap.key].id, overlap)
        for row in rows
        for overlap in row.summary.overlaps
        if overlap.key in by_key
    ]
    groups = find_groups(overlaps, {row.id: row.code for row in rows})
    wanted = {row.summary.main_source for row in rows} | {group.source for group in groups}
    results = Results(
        assignment, rows, groups, visible_sources(session, viewer, filter(None, wanted))
    )

    memberships: dict[int, list[int]] = {row.code: [] for row in rows}
    for group in groups:
        for code in group.members:
            memberships[code].append(group.number)
    for row in rows:
        row.main_source = results.sources.get(row.summary.main_source or 0)
        row.groups = memberships[row.code]
        direct = [one for one in row.summary.overlaps if one.via is None and one.key in by_key]
        # Between equals the name decides, not who was uploaded first.
        if direct := sorted(direct, key=lambda one: (-one.words, by_key[one.key].student)):
            row.closest, row.closest_share = by_key[direct[0].key], direct[0].share
    return results


def _rows(session: Session, assignment: Assignment) -> list[Row]:
    submissions = submissions_of(session, assignment)
    keys = keys_by_document(session, assignment)
    classmates = set(keys.values())
    in_class = select(Review).join(Check).where(Check.collection_id == assignment.collection_id)
    reviews = {review.check_id: review for review in session.scalars(in_class)}
    drafts = Counter(one.code for one in submissions)
    seen: Counter[int] = Counter()
    rows = []
    for one in submissions:
        review = reviews.get(one.check.id)
        seen[one.code] += 1
        row = Row(
            id=one.id,
            code=one.code,
            student=shown_name(assignment, one),
            file="" if assignment.names_hidden else one.file,
            details={} if assignment.names_hidden else one.details,
            check=one.check,
            key=keys.get(one.document_id or 0),
            summary=_summary(one, review.choices if review else {}, classmates),
            verdict=review.verdict if review else None,
            note=review.note if review else "",
            draft=seen[one.code],
            drafts=drafts[one.code],
        )
        rows.append(row)
    return rows


def _summary(submission: Submission, choices: dict[str, Any], classmates: set[int]) -> Summary:
    if submission.summary is None or submission.check.status != Status.DONE:
        return Summary()
    stored = Summary.from_json(submission.summary)
    return stored if stored.choices == choices else summarise(submission.check, choices, classmates)
