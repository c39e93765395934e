"""The teacher's word on who is who. Each change is recorded, and can be undone."""

from collections.abc import Sequence

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session, selectinload

from milaan_engine.errors import MilaanError
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.classes.models import Answer, Assignment, Change, Move, Submission
from milaan_store.classes.roster import begin_change, submissions_of, update_roster
from milaan_store.classes.students import new_code, valid_student
from milaan_store.corpus.models import Collection
from milaan_store.lookup import by_id

_RESTORED = ("code", "student", "is_guessed", "team")


def rename(
    session: Session,
    assignment: Assignment,
    submission: Submission,
    name: str,
    *,
    only_this: bool = False,
) -> Change:
    """A classmate of that name stays another student."""
    name = valid_student(name)
    if only_this and len(_files_of(session, assignment, submission)) > 1:
        return split(session, assignment, submission, name)
    change = _begin(session, assignment, "rename")
    _move(change, _files_of(session, assignment, submission), student=name)
    return _end(session, assignment, change)


def join(
    session: Session, assignment: Assignment, submission: Submission, other: Submission
) -> Change:
    """Gives all the files of `submission`'s student to `other`'s."""
    change = _begin(session, assignment, "join")
    _join(session, assignment, change, submission, other)
    return _end(session, assignment, change)


def split(
    session: Session, assignment: Assignment, submission: Submission, name: str | None = None
) -> Change:
    """Makes this one file a student of its own, outside any group, under the name it came with."""
    name = valid_student(name) if name and name.strip() else None
    change = _begin(session, assignment, "split")
    _split(session, assignment, change, submission, name)
    return _end(session, assignment, change)


def answer(
    session: Session, assignment: Assignment, pairs: Sequence[tuple[int, int]], is_same: bool
) -> Change:
    """To "The same student?", about pairs of submissions. A second may be another assignment's."""
    change = _begin(session, assignment, "same" if is_same else "different")
    owners = select(Submission).join(Assignment).join(Collection)
    owners = owners.where(Collection.owner_id == assignment.collection.owner_id)
    for first_id, second_id in pairs:
        own = owners.where(Submission.assignment_id == assignment.id)
        first = by_id(session, own, first_id, "such submission")
        second = by_id(session, owners, second_id, "such submission")
        is_here = second.assignment_id == assignment.id
        if first is second:
            raise MilaanError("Choose another student.", "invalid")
        if is_here and first.code == second.code:
            if is_same:
                _move(change, [one for one in (first, second) if one.is_guessed], is_guessed=False)
            else:
                _split(session, assignment, change, second, None)
        elif is_here and is_same:
            # A name that a platform or a person gave is better than a file's.
            keeper, joiner = sorted((first, second), key=lambda one: (not one.is_named, one.id))
            _join(session, assignment, change, joiner, keeper)
        change.answers.append(Answer(first_id=first.id, second_id=second.id, is_same=is_same))
    return _end(session, assignment, change)


def changes_of(assignment: Assignment) -> Select[Change]:
    """The latest first."""
    own = select(Change).filter_by(assignment_id=assignment.id).order_by(Change.id.desc())
    return own.options(selectinload(Change.moves), selectinload(Change.answers))


def get_change(session: Session, assignment: Assignment, change_id: int) -> Change:
    return by_id(session, changes_of(assignment), change_id, "such change")


def undo(session: Session, assignment: Assignment, change: Change) -> None:
    """Takes back this change alone."""
    begin_change(session, assignment)
    everyone = {one.id: one for one in submissions_of(session, assignment)}
    moves = {move.submission_id: move for move in change.moves if move.submission_id in everyone}
    later = select(Move.id).where(Move.submission_id.in_(moves), Move.change_id > change.id)
    if session.scalar(later.limit(1)):
        raise MilaanError("A later change is about the same files. Undo that first.", "conflict")
    # What has come since under a moved file's own id goes back with it.
    by_identity = {
        (everyone[id_].identity, everyone[id_].code): move for id_, move in moves.items()
    }
    for one in everyone.values():
        is_later = one.identity and one.check.created_at > change.created_at
        if move := moves.get(one.id):
            for name in _RESTORED:
                setattr(one, name, getattr(move, name))
        elif is_later and (move := by_identity.get((one.identity, one.code))):
            one.code, one.student = move.code, move.student
    session.execute(delete(Change).filter_by(id=change.id))
    update_roster(session, assignment)


def _files_of(session: Session, assignment: Assignment, submission: Submission) -> list[Submission]:
    own = select(Submission).filter_by(assignment_id=assignment.id, code=submission.code)
    return list(session.scalars(own.order_by(Submission.id)))


def _join(
    session: Session,
    assignment: Assignment,
    change: Change,
    submission: Submission,
    other: Submission,
) -> None:
    if submission.code == other.code:
        raise MilaanError("Choose another student.", "invalid")
    files = _files_of(session, assignment, submission)
    _move(change, files, code=other.code, student=other.student)


def _split(
    session: Session,
    assignment: Assignment,
    change: Change,
    submission: Submission,
    name: str | None,
) -> None:
    others = [one for one in _files_of(session, assignment, submission) if one is not submission]
    if not others and not submission.team:
        raise MilaanError("This is the student's only file.", "conflict")
    taken = set(session.scalars(select(Submission.code).filter_by(assignment_id=assignment.id)))
    student, team = name or submission.signed_as, submission.team and ""
    _move(change, [submission], code=new_code(taken), student=student, is_guessed=False, team=team)
    if others and change.kind == "split":
        change.answers.append(Answer(first_id=others[0].id, second_id=submission.id, is_same=False))


def _move(change: Change, submissions: Sequence[Submission], **values: object) -> None:
    moved = {move.submission_id for move in change.moves}
    for one in submissions:
        if one.id not in moved:
            before = {name: getattr(one, name) for name in _RESTORED}
            change.moves.append(Move(submission_id=one.id, **before))
        for name, value in values.items():
            setattr(one, name, value)


def _begin(session: Session, assignment: Assignment, kind: str) -> Change:
    begin_change(session, assignment)
    # Another change may have been committed since the caller's submissions were read.
    submissions_of(session, assignment)
    change = Change(assignment_id=assignment.id, kind=kind, moves=[], answers=[])
    session.add(change)
    return change


def _end(session: Session, assignment: Assignment, change: Change) -> Change:
    update_roster(session, assignment)
    record(session, Action.RENAME, "assignment", [assignment.id], f"students: {change.kind}")
    return change
