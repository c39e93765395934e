"""Keeps the names and searches of an assignment's checks in line with who wrote what.

A hidden name is taken out of the check and the document themselves, so that no report, export,
chat answer or chart can show it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import Session, joinedload

from milaan_store.checks.models import Check
from milaan_store.checks.search import ExtraScope, Search
from milaan_store.classes.models import Assignment, Submission
from milaan_store.classes.students import name_key, new_code, valid_student
from milaan_store.corpus.models import Document
from milaan_store.db import chunks
from milaan_store.jobs.operations import retry, retry_all

TEMPLATE = "template"


def submissions_of(session: Session, assignment: Assignment) -> list[Submission]:
    """In the order of their arrival, each with its check."""
    query = (
        select(Submission)
        .filter_by(assignment_id=assignment.id)
        .options(joinedload(Submission.check, innerjoin=True))
        .order_by(Submission.id)
    )
    return list(session.scalars(query.execution_options(populate_existing=True)))


def begin_change(session: Session, assignment: Assignment) -> None:
    """Queues the assignment's job. Writing its row also makes two changes take turns."""
    retry(session, assignment)
    session.refresh(assignment)


def shown_name(assignment: Assignment, submission: Submission) -> str:
    return f"#{submission.code}" if assignment.names_hidden else submission.student


def hide_names(session: Session, assignment: Assignment, hidden: bool) -> None:
    assignment.names_hidden = hidden
    session.flush()
    _relabel(session, assignment, submissions_of(session, assignment))


def correct_name(
    session: Session, assignment: Assignment, submission: Submission, name: str, *, all_files: bool
) -> None:
    """A classmate's name gives the files to that classmate. Any other renames or splits."""
    name = valid_student(name)
    begin_change(session, assignment)
    everyone = submissions_of(session, assignment)
    own = [one for one in everyone if one.code == submission.code]
    moved = own if all_files else [submission]
    code = submission.code
    is_same = name_key(name) == name_key(submission.student)
    others = (one for one in everyone if one.code != code and not is_same)
    if namesake := next((one for one in others if name_key(one.student) == name_key(name)), None):
        code, name = namesake.code, namesake.student
    elif len(moved) < len(own):
        code = new_code({one.code for one in everyone})
    for one in moved:
        one.code, one.student = code, name
    update_roster(session, assignment)


def update_roster(session: Session, assignment: Assignment) -> None:
    """Checks again whatever now has other drafts, or another template, to leave out."""
    session.flush()
    submissions = submissions_of(session, assignment)
    _relabel(session, assignment, submissions)
    readable = [one for one in submissions if one.document_id]
    documents = defaultdict(list)
    for one in readable:
        documents[one.code].append(one.document_id or 0)
    scopes = [
        ExtraScope(document_ids=assignment.template_ids, excluded=TEMPLATE),
        ExtraScope(collection_ids=[assignment.collection_id]),
    ]
    changed = []
    for one in readable:
        own = Search.from_json(one.check.search)
        search = replace(own, extra=scopes, skip_document_ids=documents[one.code]).to_json()
        if search != one.check.search:
            one.check.search = search
            changed.append(one.check.id)
    session.flush()
    for ids in chunks(changed):
        retry_all(session, Check, Check.id.in_(ids))


def _relabel(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    in_class = select(Document.id, Document.name).filter_by(collection_id=assignment.collection_id)
    names: dict[int | None, str] = dict(session.execute(in_class).all())
    taken = set(names.values()) - {names.get(one.document_id) for one in submissions}
    numberings: dict[str, Iterator[str]] = {}
    renamed = []
    for one in submissions:
        plain = _label(assignment, one)
        label = next(x for x in numberings.setdefault(plain, _numbered(plain)) if x not in taken)
        taken.add(label)
        one.check.name = label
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
