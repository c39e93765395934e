"""An assignment as its viewer sees it: a row for each file, and the groups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import regex

from milaan_store.checks.models import Check
from milaan_store.checks.reports import Source
from milaan_store.classes.class_list import Listed
from milaan_store.classes.groups import Group
from milaan_store.classes.models import Assignment
from milaan_store.classes.questions import Question
from milaan_store.classes.students import name_key, number_key
from milaan_store.classes.summaries import Summary
from milaan_store.corpus.pool import Pooled
from milaan_store.errors import not_found
from milaan_store.jobs.models import Status
from milaan_store.reports.models import Verdict, awaits_verdict

_DIGITS = regex.compile(r"[0-9]+")


@dataclass(slots=True)
class Row:
    """While names are hidden, `student` is a code, and whatever else names her is empty."""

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
    basis: str
    number: str = ""
    # Her name on the class list, where it is another.
    listed_as: str = ""
    team: str = ""
    # The similarity when the verdict was given, if it has moved since.
    verdict_at: float | None = None
    own_source: Source | None = None
    # Where her name has come through several private links: which attempt under it this is,
    # and the largest share of this text that another of them has, until the teacher answers.
    attempt: int | None = None
    perhaps_own: float = 0.0
    questions: list[Question] = field(default_factory=list)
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
    def awaits_verdict(self) -> bool:
        is_open = self.verdict is None or self.verdict_at is not None
        return is_open and awaits_verdict(max(self.similarity or 0, self.verdict_at or 0))

    @property
    def received(self) -> datetime:
        return self.check.created_at


def _by_name(row: Row) -> tuple[str, str, int, int]:
    """Student 2 comes before Student 10."""
    return _natural(row.student), _natural(row.number), row.code, row.draft


def _natural(text: str) -> str:
    return _DIGITS.sub(lambda n: n[0].zfill(12), text.casefold())


def _holds(row: Row, q: str) -> bool:
    is_number = bool(row.number) and number_key(q) == number_key(row.number)
    # A row's place in its table is no part of a name.
    file = row.file.partition(":")[0]
    return is_number or name_key(q) in name_key(
        f"{row.student} {row.listed_as} {row.number} {file}"
    )


ORDERS: dict[str, Callable[[Row], Any]] = {
    "similarity": lambda row: -(row.similarity or 0),
    "sources": lambda row: -row.summary.from_sources,
    "classmates": lambda row: -row.summary.from_classmates,
    "student": _by_name,
    "number": lambda row: (not row.number, _natural(number_key(row.number))),
    "words": lambda row: -(row.check.word_count or 0),
    "verdict": lambda row: -[None, *Verdict].index(row.verdict),
    "received": lambda row: -row.id,
}
FILTERS: dict[str, Callable[[Row], bool]] = {
    "all": lambda row: True,
    "awaiting": lambda row: row.awaits_verdict,
    "questions": lambda row: bool(row.questions),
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
    questions: list[Question] = field(default_factory=list)
    # Those on the class list who have handed in nothing. Hidden names are empty.
    missing: list[Listed] = field(default_factory=list)
    # A row for each student whom the class list does not have.
    unlisted: list[Row] = field(default_factory=list)
    pooled: dict[int, Pooled] = field(default_factory=dict)
    # Sources have been added or deleted since the reports were made.
    is_out_of_date: bool = False

    @cached_property
    def by_id(self) -> dict[int, Row]:
        return {row.id: row for row in self.rows}

    @property
    def students(self) -> int:
        return len({row.code for row in self.rows})

    @property
    def largest_groups(self) -> list[Group]:
        """What a teacher should see first. A pair shows well enough in the table."""
        crowds = (group for group in self.groups if len(group.members) > 2)
        return sorted(crowds, key=lambda group: -len(group.members))[:3]

    @property
    def documents_searched(self) -> int:
        return max((row.check.documents_searched or 0 for row in self.rows), default=0)

    def is_in_question(self, group: Group) -> bool:
        """Whether two of its members may be one student."""
        pairs = ((self.by_id.get(q.first), self.by_id.get(q.second)) for q in self.questions)
        codes = ({first.code, second.code} for first, second in pairs if first and second)
        return any(len(two) == 2 and two <= group.members.keys() for two in codes)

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
            and (not q or _holds(row, q))
        ]
        rows = sorted(rows, key=ORDERS[sort], reverse=reverse)
        return sorted(rows, key=lambda row: not row.is_failed)
