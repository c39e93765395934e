"""Students who may have started again at the class's link. It is a guess, and joins nobody."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_store.classes.models import LAUNCHED, Answer, Basis, Submission
from milaan_store.classes.students import are_same_name, may_be_same_name, name_sounds, number_key
from milaan_store.reports.building import Report

_BY_HERSELF = (Submission.basis == Basis.LINK) | Submission.identity.startswith(LAUNCHED)


class Sent(NamedTuple):
    """A readable submission that came through a private link or a learning platform."""

    id: int
    code: int
    student: str
    number: str
    identity: str
    hand_in_id: int
    document_id: int


@dataclass(slots=True, eq=False)
class Namesakes:
    """What came under one name, in order. The teacher may have joined some of it already."""

    files: list[Sent] = field(default_factory=list)
    numbers: set[str] = field(default_factory=set)

    def attempts(self) -> dict[int, int]:
        """For each submission, which attempt under this name it is, from 1."""
        places = {id_: at for at, id_ in enumerate(sorted({f.hand_in_id for f in self.files}), 1)}
        return {one.id: places[one.hand_in_id] for one in self.files}

    def unanswered(self) -> Iterator[tuple[int, int]]:
        """The first student's code with each other one's."""
        first, *others = dict.fromkeys(one.code for one in self.files)
        return ((first, other) for other in others)


def restarts_in(session: Session, assignment_id: int) -> dict[int, Namesakes]:
    """By submission, wherever one name has come through a private link and another way."""
    own = select(*(getattr(Submission, name) for name in Sent._fields)).where(
        Submission.assignment_id == assignment_id,
        _BY_HERSELF,
        Submission.document_id.is_not(None),
    )
    students = defaultdict(list)
    for one in map(Sent._make, session.execute(own.order_by(Submission.id))):
        students[one.code].append(one)
    others = _said_to_differ(session, assignment_id)
    near: dict[object, list[Namesakes]] = defaultdict(list)
    found = {}
    # A platform's students are told apart for certain, so each begins a group of her own.
    for code, files in sorted(students.items(), key=lambda item: not _is_launched(item[1])):
        name, numbers = files[0].student, {number_key(one.number) for one in files} - {""}
        signs = (*numbers, name_sounds(name))
        sought = () if _is_launched(files) else signs
        alike = (one for sign in sought for one in near[sign] if _fit(one, name, numbers))
        apart = others[code]
        group = next((g for g in alike if apart.isdisjoint(f.code for f in g.files)), Namesakes())
        group.files += files
        group.numbers |= numbers
        for sign in (sign for sign in signs if group not in near[sign]):
            near[sign].append(group)
        found[code] = group
    several = [g for g in set(found.values()) if len({one.identity for one in g.files}) > 1]
    return {one.id: group for group in several for one in group.files}


def _is_launched(files: list[Sent]) -> bool:
    return any(one.identity.startswith(LAUNCHED) for one in files)


def _fit(group: Namesakes, name: str, numbers: set[str]) -> bool:
    theirs = group.files[0].student
    if numbers and group.numbers:
        return not numbers.isdisjoint(group.numbers) and may_be_same_name(name, theirs)
    return are_same_name(name, theirs)


def _said_to_differ(session: Session, assignment_id: int) -> dict[int, set[int]]:
    """By code."""
    own = select(Submission.id).filter_by(assignment_id=assignment_id)
    answers = select(Answer.first_id, Answer.second_id).filter_by(is_same=False)
    others = defaultdict(set)
    if pairs := session.execute(answers.where(Answer.first_id.in_(own))).all():
        codes = dict(session.execute(own.with_only_columns(Submission.id, Submission.code)).all())
        for first, second in (pair for pair in pairs if pair.second_id in codes):
            others[codes[first]].add(codes[second])
            others[codes[second]].add(codes[first])
    return others


def perhaps_own_sources(report: Report) -> list[str]:
    """The names of those that count, and may be drafts of a student who started again."""
    shown = (report.matches_by_source.keys() & report.sources.keys()) - report.withheld
    session = Session.object_session(report.check)
    doubtful = _doubtful_documents(session, report.check.id) if shown and session else set()
    sources = (report.sources[key] for key in sorted(shown))
    return [source.name for source in sources if source.document_id in doubtful]


def _doubtful_documents(session: Session, check_id: int) -> set[int]:
    """What came under its student's name by another link. A case may be older than a join."""
    one = session.scalar(select(Submission).filter_by(check_id=check_id).where(_BY_HERSELF))
    if one and (group := restarts_in(session, one.assignment_id).get(one.id)):
        return {file.document_id for file in group.files if file.identity != one.identity}
    return set()
