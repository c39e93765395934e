"""The teacher's list of the class. It gives numbers, and shows who is missing; it joins nobody."""

import csv
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import IO

import regex
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.causes import DAMAGE, damaged
from milaan_engine.reading.spreadsheet import plain_rows
from milaan_store.base import storable
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.classes.columns import email_in, guess_columns, is_heading
from milaan_store.classes.models import Assignment
from milaan_store.classes.people import Student
from milaan_store.classes.students import (
    MAX_NAME_LENGTH,
    are_same_name,
    may_be_same_name,
    name_sounds,
    number_key,
    run_together,
)
from milaan_store.db import scrub_after_commit

MAX_BYTES = 5 * 2**20
# A part of a name that more have than this leads to nobody in particular.
_COMMON_NAME = 20
_TOTAL = regex.compile(
    r"(?i)(?:(?:grand )?totals?|कुल|योग)(?: (?:students|छात्र|विद्यार्थी|योग))?[\W\d]*"
)


@dataclass(frozen=True, slots=True)
class Listed:
    name: str
    number: str = ""
    email: str = ""
    # From a platform's roster: that of her submissions.
    identity: str = ""


def set_class_list(session: Session, assignment: Assignment, file: IO[bytes] | None) -> int:
    """From CSV or Excel; None removes it. Returns how many students it has."""
    assignment.class_list = [asdict(one) for one in _read(file)] if file else []
    scrub_after_commit(session)
    return len(assignment.class_list)


def _read(file: IO[bytes]) -> list[Listed]:
    if len(data := file.read(MAX_BYTES + 1)) > MAX_BYTES:
        raise MilaanError("A class list has at most 5 MB.", "too-large")
    try:
        rows = [[storable(cell.strip()) for cell in row] for row in plain_rows(data) if any(row)]
    except (csv.Error, *DAMAGE) as error:
        raise damaged() from error
    known = [sum(map(is_heading, row)) for row in rows[:10]]
    header = rows[known.index(max(known))] if any(known) else []
    body = [row for row in rows[rows.index(header) if header else 0 :] if row != header]
    cells = [{_heading(header, at): cell for at, cell in enumerate(row)} for row in body]
    columns = guess_columns(cells)
    if not columns.name:
        raise MilaanError('The list has no column of names. Head one "Name".', "invalid")
    if not header:
        columns.number = next((h for h, cell in cells[0].items() if cell.isdecimal()), None)
    listed = [
        Listed(name[:MAX_NAME_LENGTH], columns.number_in(row), email_in(row))
        for row in cells
        if (name := columns.name_in(row)) and not _TOTAL.fullmatch(name)
    ]
    if len(listed) > MAX_DOCUMENTS:
        raise too_long()
    return listed


def too_long() -> MilaanError:
    message = Worded("A class list has at most {most:,} students.", most=MAX_DOCUMENTS)
    return MilaanError(message, "too-large")


def _heading(header: list[str], at: int) -> str:
    is_own = at < len(header) and header[at] and header.index(header[at]) == at
    return header[at] if is_own else f"#{at + 1}"


def match_list(
    listed: Sequence[Listed], students: Mapping[int, Student]
) -> tuple[dict[int, int], list[Listed]]:
    """Each student's place in the list, where one fits best; and those who may be missing."""
    places = defaultdict(set)
    for at, entry in enumerate(listed):
        for sign in (*name_sounds(entry.name), *run_together(entry.name), entry.email):
            places[sign].add(at)
        places[number_key(entry.number)].add(at)
        places[entry.identity].add(at)
    places.pop("", None)
    best: dict[int, frozenset[int]] = {}
    for code, student in students.items():
        signs = {sound for name in student.names for sound in name_sounds(name)}
        signs |= student.numbers | student.emails | student.launch_ids
        alike = sorted((places[sign] for sign in signs if sign in places), key=len)
        near = set().union(*alike[:1], *(own for own in alike if len(own) <= _COMMON_NAME))
        fits = {at: _fit(listed[at], student) for at in near}
        if top := max(fits.values(), default=0):
            best[code] = frozenset(at for at, fit in fits.items() if fit == top)
    # Two namesakes on the list have both handed in only if two students fit them.
    present = {
        at for own, count in Counter(best.values()).items() if count >= len(own) for at in own
    }
    found = {code: min(own) for code, own in best.items() if len(own) == 1}
    return found, [entry for at, entry in enumerate(listed) if at not in present]


def _fit(entry: Listed, student: Student) -> int:
    if entry.identity and student.launch_ids:
        return int(entry.identity in student.launch_ids)
    same_name = any(are_same_name(entry.name, name) for name in student.names)
    like_name = same_name or any(may_be_same_name(entry.name, name) for name in student.names)
    same_number = number_key(entry.number) in student.numbers
    if entry.number and student.numbers and not same_number:
        return 0
    if not like_name and student.has_a_name and entry.email not in student.emails:
        return 0
    return 4 * (entry.email in student.emails) + 3 * same_number + same_name + like_name
