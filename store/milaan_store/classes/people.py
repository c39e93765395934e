"""All that a student's submissions say about who she is."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from milaan_engine.reading.authors import names_nobody
from milaan_store.classes.columns import email_in
from milaan_store.classes.models import LAUNCHED, Basis, Submission
from milaan_store.classes.signatures import stem_of
from milaan_store.classes.students import name_key, number_key

_NUMBER = regex.compile(r"(?i)(?:\broll|रोल|अनुक्रमांक)\D{0,6}\d+|^\d+[ _.-]+")


@dataclass(slots=True)
class Student:
    submissions: list[Submission] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    # These five hold keys.
    numbers: set[str] = field(default_factory=set)
    emails: set[str] = field(default_factory=set)
    platform_ids: set[str] = field(default_factory=set)
    launch_ids: set[str] = field(default_factory=set)
    stems: set[str] = field(default_factory=set)

    @property
    def has_a_name(self) -> bool:
        return bool(self.names)

    @property
    def uploads(self) -> set[int | None]:
        return {one.hand_in_id for one in self.submissions}

    @property
    def is_known_by_a_file_name(self) -> bool:
        return all(one.basis in (Basis.FILE_NAME, Basis.NOTHING) for one in self.submissions)


def students_of(submissions: Sequence[Submission]) -> dict[int, Student]:
    """By code."""
    students: dict[int, Student] = {}
    for one in submissions:
        student = students.setdefault(one.code, Student())
        student.submissions.append(one)
        labels = {one.student, one.signed_as} - (
            {one.signed_as} if one.basis == Basis.NOTHING else set()
        )
        names = (_NUMBER.sub("", label).strip(" _.-") for label in labels)
        student.names.update(name for name in names if not names_nobody(name))
        student.numbers.update(filter(None, [number_key(one.number)]))
        student.emails.update(filter(None, [email_in(one.details)]))
        if one.identity.startswith("platform:"):
            student.platform_ids.add(one.identity.split(":")[1])
        if one.identity.startswith(LAUNCHED):
            student.launch_ids.add(one.identity)
        if not one.mark.startswith("row:"):
            # A revision sent alone may be named after the topic in "Student - Topic".
            student.stems.update(map(name_key, stem_of(one.path).split(" - ")))
    return students
