"""Pairs that may be one student. They stay apart, and are compared, until the teacher says."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.text.words import split_words
from milaan_store.classes.models import Answer, Assignment, Submission
from milaan_store.classes.people import Student, students_of
from milaan_store.classes.students import are_same_name, may_be_same_name, name_key, name_sounds
from milaan_store.corpus.models import Collection, Content

# Weak signs raise a question only where the answer would move a score by this much.
LEAST_SHARE = 0.25
# A label that more have is a topic or a section, and no name.
MOST_NAMESAKES = 4
# Each file of a crowd with one essay is alike to all the others, and asking helps nobody.
MOST_WEAK_QUESTIONS = 3


class Sign(StrEnum):
    NAME = "same-name"
    LIKE_NAME = "like-name"
    NUMBER = "same-number"
    EMAIL = "same-email"
    FILE_NAME = "same-file-name"
    SENT_ALONE = "sent-alone"
    LIST = "same-on-the-list"
    # One name came through two private links.
    RESTART = "started-again"
    # They count as one student until the answer is no.
    JOINED = "joined-by-a-guess"
    # The second lies in another assignment.
    ELSEWHERE = "another-assignment"


@dataclass(frozen=True, slots=True)
class Question:
    """About two submissions, and so about their students."""

    first: int
    second: int
    sign: Sign
    # How much of either text the other has.
    share: float = 0.0
    # For `ELSEWHERE`, the second's student and assignment.
    other: tuple[str, str] | None = None


def questions_in(
    session: Session,
    assignment: Assignment,
    students: Mapping[int, Student],
    shares: Mapping[tuple[int, int], float],
    places: Mapping[int, int],
    restarts: Iterable[tuple[int, int]],
) -> list[Question]:
    """`shares` are by pairs of submissions; `places` are the students' on the class list;
    `restarts` are pairs of students."""
    codes = {one.id: code for code, own in students.items() for one in own.submissions}
    closest: dict[frozenset[int], tuple[float, int, int]] = {}
    for (first, second), share in shares.items():
        pair = frozenset((codes[first], codes[second]))
        found = share, min(first, second), max(first, second)
        closest[pair] = max(closest.get(pair, found), found)
    settled = {frozenset((codes.get(a), codes.get(b))) for a, b in _answered(session, assignment)}
    sizes: dict[int | None, int] = defaultdict(int)
    for student in students.values():
        for upload in student.uploads:
            sizes[upload] += 1

    signs = dict(_strong_signs(students, places))
    signs |= dict.fromkeys(map(frozenset, restarts), Sign.RESTART)
    asked: dict[int, int] = defaultdict(int)
    for pair, (share, *_) in sorted(closest.items(), key=lambda item: (-item[1][0], item[1])):
        if len(pair) == 2 and share >= LEAST_SHARE and pair not in signs and pair not in settled:
            one, other = (students[code] for code in pair)
            is_listed_twice = len({places.get(code) for code in pair} - {None}) == 2
            sign = None if is_listed_twice else _weak_sign(one, other, sizes)
            if sign and max(asked[code] for code in pair) < MOST_WEAK_QUESTIONS:
                signs[pair] = sign
                for code in pair:
                    asked[code] += 1

    questions = [
        Question(own.submissions[0].id, one.id, Sign.JOINED)
        for own in students.values()
        for one in own.submissions[1:]
        if one.is_guessed
    ]
    for pair, sign in signs.items():
        firsts = sorted(students[code].submissions[0].id for code in pair)
        share, first, second = closest.get(pair, (0.0, firsts[0], firsts[1]))
        if pair not in settled:
            questions.append(Question(first, second, sign, share))
    return sorted(questions, key=lambda one: (one.sign != Sign.JOINED, -one.share, one.first))


def _answered(session: Session, assignment: Assignment) -> set[tuple[int, int]]:
    own = select(Submission.id).filter_by(assignment_id=assignment.id)
    answers = select(Answer.first_id, Answer.second_id).where(Answer.first_id.in_(own))
    return {(first, second) for first, second in session.execute(answers)}


def _differ(first: set[str], second: set[str]) -> bool:
    return bool(first and second and first.isdisjoint(second))


def _are_two(one: Student, other: Student) -> bool:
    """A download numbers students otherwise than a launch does."""
    by_download = _differ(one.platform_ids, other.platform_ids)
    return by_download or _differ(one.launch_ids, other.launch_ids)


def _strong_signs(
    students: Mapping[int, Student], places: Mapping[int, int]
) -> Iterator[tuple[frozenset[int], Sign]]:
    """Worth a question even between texts that share nothing."""
    alike: dict[object, set[int]] = defaultdict(set)
    for code, student in students.items():
        for name in student.names:
            alike[name_sounds(name)].add(code)
        if code in places:
            alike[places[code]].add(code)
    for key, codes in alike.items():
        for a, b in combinations(codes if len(codes) <= MOST_NAMESAKES else (), 2):
            one, other = students[a], students[b]
            if _are_two(one, other) or _differ(one.numbers, other.numbers):
                continue
            if any(are_same_name(x, y) for x in one.names for y in other.names):
                yield frozenset((a, b)), Sign.NAME
            elif isinstance(key, int):
                yield frozenset((a, b)), Sign.LIST


def _weak_sign(one: Student, other: Student, sizes: Mapping[int | None, int]) -> Sign | None:
    if _are_two(one, other):
        return None
    names = [(x, y) for x in one.names for y in other.names]
    if any(are_same_name(*pair) for pair in names):
        return Sign.NAME
    if one.numbers & other.numbers or one.platform_ids & other.platform_ids:
        return Sign.NUMBER
    if any(may_be_same_name(*pair) for pair in names):
        return Sign.LIKE_NAME
    if one.emails & other.emails:
        return Sign.EMAIL
    if one.uploads == other.uploads:
        return None
    if one.stems & other.stems:
        return Sign.FILE_NAME
    for late, first in ((one, other), (other, one)):
        # Where both are called by their files' names, two names are two students.
        is_named_alike = late.has_a_name and first.has_a_name and first.is_known_by_a_file_name
        is_alone = all(sizes[upload] <= 2 for upload in late.uploads)
        is_loose = late.is_known_by_a_file_name and is_alone
        if is_loose and (not is_named_alike or _is_named_after_the_text(late, first)):
            return Sign.SENT_ALONE
    return None


def _is_named_after_the_text(late: Student, first: Student) -> bool:
    """A file's name whose words stand in another's essay is its topic, and no classmate."""
    contents = filter(None, (one.check.content for one in first.submissions))
    words = {word.fold for content in contents for word in split_words(content.full_text)}
    names = [name_key(name).split() for name in late.names]
    return any(2 * sum(word in words for word in name) >= len(name) for name in names)


def questions_elsewhere(
    session: Session,
    assignment: Assignment,
    students: Mapping[int, Student],
    main_sources: Mapping[int, tuple[int, float]],
) -> list[Question]:
    """Where a file's main source, given with its share, is a namesake's in another assignment."""
    keys = {key for key, _ in main_sources.values()}
    theirs = session.execute(
        select(Content.key, Submission, Collection.name)
        .join(Submission, Submission.document_id == Content.document_id)
        .join(Assignment, Assignment.id == Submission.assignment_id)
        .join(Collection, Collection.id == Assignment.collection_id)
        .where(Content.key.in_(keys), Collection.owner_id == assignment.collection.owner_id)
        .where(~Assignment.names_hidden)
    )
    found = {key: (submission, name) for key, submission, name in theirs}
    answered, questions = _answered(session, assignment), []
    for student in students.values():
        for one in student.submissions:
            key, share = main_sources.get(one.id, (0, 0.0))
            if key not in found or (one.id, found[key][0].id) in answered:
                continue
            submission, name = found[key]
            other = students_of([submission])[submission.code]
            if student.launch_ids and other.launch_ids:
                continue
            is_named_alike = any(may_be_same_name(x, y) for x in student.names for y in other.names)
            if is_named_alike or student.numbers & other.numbers or student.emails & other.emails:
                where = ("" if assignment.names_hidden else submission.student, name)
                questions.append(Question(one.id, submission.id, Sign.ELSEWHERE, share, where))
    return questions
