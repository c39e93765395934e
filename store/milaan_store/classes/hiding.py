"""Hides the names that stand outside a submission's label: in its text, its chat and its PDFs."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check, CheckContent
from milaan_store.classes.chat_names import reword_chats
from milaan_store.classes.models import Assignment, Basis, Submission
from milaan_store.classes.name_lines import Names
from milaan_store.corpus.models import Content
from milaan_store.corpus.veils import unveiled, veil
from milaan_store.db import scrub_after_commit
from milaan_store.reports.models import Export, ExportedSource


def copies_of(session: Session, assignment: Assignment) -> dict[int, list[Check]]:
    """By a submission's check, those of its text that lie outside the class, as a chat's do."""
    copies: dict[int, list[Check]] = defaultdict(list)
    origins = select(Check.id).filter_by(collection_id=assignment.collection_id)
    roots: dict[int | None, int] = {}
    while found := session.scalars(select(Check).where(Check.origin_id.in_(origins))).all():
        for check in found:
            roots[check.id] = root = roots.get(check.origin_id, check.origin_id or 0)
            copies[root].append(check)
        origins = select(Check.id).where(Check.origin_id.in_(origins))
    return copies


def switch(session: Session, assignment: Assignment, submissions: Sequence[Submission]) -> None:
    """To what `assignment.names_hidden` now says."""
    _veil(session, assignment, submissions, submissions)
    checks = [one.check.id for one in submissions]
    checks += [copy.id for own in copies_of(session, assignment).values() for copy in own]
    reword_chats(session, assignment, {one: _names_of(one) for one in submissions}, checks)
    keys = select(Content.key).filter_by(collection_id=assignment.collection_id)
    quoting = select(ExportedSource.export_id).where(ExportedSource.source.in_(keys))
    made_before = or_(Export.check_id.in_(checks), Export.id.in_(quoting))
    session.execute(delete(Export).where(made_before))
    scrub_after_commit(session)


def has_bare_texts(session: Session, assignment: Assignment) -> bool:
    """Whether it hides names, and an earlier release left them in its texts."""
    own = select(Content.key).filter_by(collection_id=assignment.collection_id)
    bare = own.where(Content.veiled.is_(None), Content.document_id.not_in(assignment.template_ids))
    return assignment.names_hidden and session.scalar(bare.limit(1)) is not None


def veil_newcomers(
    session: Session, assignment: Assignment, submissions: Sequence[Submission]
) -> None:
    if assignment.names_hidden:
        own = select(Check.id).filter_by(collection_id=assignment.collection_id)
        bare = (
            select(Check.id, Check.origin_id)
            .join(CheckContent)
            .where(CheckContent.veiled.is_(None))
        )
        rows = session.execute(bare.where(or_(Check.id.in_(own), Check.origin_id.in_(own))))
        ids = {id_ for row in rows for id_ in row}
        _veil(session, assignment, submissions, [s for s in submissions if s.check.id in ids])


def _names_of(submission: Submission) -> list[str]:
    """A label that is only a file's name, such as "essay", is nobody's name."""
    is_label = submission.basis == Basis.NOTHING and submission.student == submission.signed_as
    return [] if is_label else [submission.student, submission.signed_as]


def _veil(
    session: Session,
    assignment: Assignment,
    everyone: Sequence[Submission],
    chosen: Sequence[Submission],
) -> None:
    listed = [entry["name"] for entry in assignment.class_list]
    names = Names([*listed, *(name for one in everyone for name in _names_of(one))])
    copies = copies_of(session, assignment)
    for one in (one for one in chosen if one.document_id):
        stored = session.scalars(select(Content).filter_by(document_id=one.document_id)).one()
        text, veiled = unveiled(stored.text, stored.veiled), None
        if assignment.names_hidden:
            text, veiled = veil(text, names.spans_in(text, _names_of(one), one.number))
        for content in (stored, one.check.content, *(c.content for c in copies[one.check.id])):
            if content:
                content.text, content.veiled = text, veiled
