"""The question paper or template, whose words count for nobody."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.errors import MilaanError, Worded
from milaan_store.classes.arrivals import Arrival
from milaan_store.classes.models import Assignment
from milaan_store.classes.roster import begin_change, update_roster
from milaan_store.classes.signatures import file_of
from milaan_store.corpus.documents import NewDocument, add_documents, remove_documents
from milaan_store.corpus.models import Document

TEMPLATE_PREFIX = "Question paper: "


def set_template(session: Session, assignment: Assignment, arrivals: Sequence[Arrival]) -> None:
    """Replaces the question paper; no arrivals remove it. Every report is made again."""
    documents = []
    for arrival in arrivals:
        name, content = file_of(arrival.path), arrival.content
        if isinstance(content, MilaanError):
            raise MilaanError(
                Worded("{name}: {cause}", name=name, cause=content.message), content.code
            )
        documents.append(NewDocument(TEMPLATE_PREFIX + name, content.text))
    begin_change(session, assignment)
    remove_documents(session, assignment.collection, assignment.template_ids)
    added = add_documents(session, assignment.collection, documents, handed_in=True)
    assignment.template_ids = sorted({document.document_id for document in added})
    update_roster(session, assignment)


def template_names(session: Session, assignment: Assignment) -> list[str]:
    names = select(Document.name).where(Document.id.in_(assignment.template_ids))
    return sorted(name.removeprefix(TEMPLATE_PREFIX) for name in session.scalars(names))
