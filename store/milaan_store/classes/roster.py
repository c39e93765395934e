"""Keeps the names and searches of an assignment's checks in line with who wrote what.

A hidden name is taken out of the check and the document themselves, so that no report, export,
chat answer or chart can show it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from uuid import uuid4

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session, joinedload

from milaan_store.checks.models import Check
from milaan_store.checks.search import Search
from milaan_store.classes import hiding, waiting
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.searches import scopes_by_student
from milaan_store.corpus.models import Collection, Document
from milaan_store.db import chunks
from milaan_store.jobs.models import Status
from milaan_store.jobs.operations import retry, retry_all


def submissions_of(
    session: Session, assignment: Assignment, *which: ColumnElement[bool]
) -> list[Submission]:
    """In the order of their arrival, each with its check."""
    query = (
        select(Submission)
        .filter_by(assignment_id=assignment.id)
        .where(*which)
        .options(joinedload(Submission.check, innerjoin=True))
        .order_by(Submission.id)
    )
    return list(session.scalars(query.execution_options(populate_existing=True)))


def digests_of(session: Session, assignment: Assignment) -> dict[int | None, str]:
    """Of the class's texts, by document."""
    own = select(Document.id, Document.digest).filter_by(collection_id=assignment.collection_id)
    return dict(session.execute(own).all())


def begin_change(session: Session, assignment: Assignment) -> None:
    """Queues the assignment's job. Writing its row also makes two changes take turns."""
    retry(session, assignment)
    session.refresh(assignment)


def shown_name(assignment: Assignment, submission: Submission) -> str:
    return f"#{submission.code}" if assignment.names_hidden else submission.student


def hide_names(session: Session, assignment: Assignment, hidden: bool) -> None:
    assignment.names_hidden = hidden
    session.flush()
    submissions = submissions_of(session, assignment)
    _relabel(session, assignment, submissions)
    hiding.switch(session, assignment, submissions)


def update_roster(
    session: Session,
    assignment: Assignment,
    *,
    anew: bool = False,
    is_trickle: bool = False,
    only: ColumnElement[bool] | None = None,
) -> None:
    """After any change. `anew` has every report made again, against the sources as they are.

    `is_trickle` says that more such changes are to come, and that nobody is waiting for them.
    `only` picks the submissions that came, if the others' names and searches cannot have changed.
    """
    session.flush()
    submissions = [] if only is None else files_of_students(session, assignment, only)
    # A hidden name is looked for in every text, and a group's files are in its members' searches.
    if only is None or assignment.names_hidden or any(one.team for one in submissions):
        submissions = submissions_of(session, assignment)
    _relabel(session, assignment, submissions)
    hiding.veil_newcomers(session, assignment, submissions)

    scopes = scopes_by_student(session, assignment, submissions, digests_of(session, assignment))
    queued = set()
    for one in (one for one in submissions if one.document_id):
        search = replace(
            Search.from_json(one.check.search),
            collection_ids=assignment.collection_ids,
            web=assignment.web,
            extra=scopes[one.code],
            skip_document_ids=[],
        ).to_json()
        if search != one.check.search:
            one.check.search = search
            queued.add(one.check.id)
    revision = session.scalar(select(Collection.revision).filter_by(id=assignment.collection_id))
    if has_changed := anew or revision != assignment.revision:
        assignment.revision = revision or 0
        waiting.mark_all(session, assignment, are_behind=anew)
        unchecked = select(Submission.check_id).filter_by(assignment_id=assignment.id).join(Check)
        queued.update(filter(None, session.scalars(unchecked.filter_by(status=Status.QUEUED))))
    for ids in chunks(sorted(queued)):
        current = update(Submission).where(Submission.check_id.in_(ids))
        session.execute(current.values(is_behind=False, is_provisional=False))
        retry_all(session, Check, Check.id.in_(ids))
    if has_changed:
        waiting.begin(session, assignment, waiting.PATIENT if is_trickle else waiting.PROMPT)
    session.flush()


def files_of_students(
    session: Session, assignment: Assignment, which: ColumnElement[bool]
) -> list[Submission]:
    """All the submissions of the students who have such a one."""
    codes = select(Submission.code).filter_by(assignment_id=assignment.id).where(which)
    return submissions_of(session, assignment, Submission.code.in_(codes.correlate(None)))


def _relabel(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    in_class = select(Document.id, Document.name).filter_by(collection_id=assignment.collection_id)
    names: dict[int | None, str] = dict(session.execute(in_class).all())
    taken = set(names.values()) - {names.get(one.document_id) for one in submissions}
    copies = hiding.copies_of(session, assignment)
    numberings: dict[str, Iterator[str]] = {}
    renamed = []
    for one in submissions:
        plain = _label(assignment, one)
        label = next(x for x in numberings.setdefault(plain, _numbered(plain)) if x not in taken)
        taken.add(label)
        for check in (one.check, *copies[one.check.id]):
            check.name = label
        if one.document_id and names[one.document_id] != label:
            renamed.append({"id": one.document_id, "name": label})
    if renamed:
        # Names are unique, and two documents may be swapping theirs.
        session.execute(update(Document), [row | {"name": uuid4().hex} for row in renamed])
        session.execute(update(Document), renamed)


def _label(assignment: Assignment, submission: Submission) -> str:
    if assignment.names_hidden:
        return shown_name(assignment, submission)
    is_named = submission.file.startswith(submission.student)
    return submission.file if is_named else f"{submission.student} · {submission.file}"


def _numbered(label: str) -> Iterator[str]:
    yield label
    yield from (f"{label} ({number})" for number in count(2))
