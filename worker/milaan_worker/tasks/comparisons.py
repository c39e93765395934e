"""Finds what checks share that were not made together, and leaves the checks as they are."""

from sqlalchemy import select

from milaan_engine.errors import MilaanError
from milaan_store.chat.models import Comparison, Subject
from milaan_store.checks.models import Check, CheckContent, StoredMatch
from milaan_store.checks.search import Search
from milaan_store.db import transaction
from milaan_worker import checking
from milaan_worker.attempt import Attempt
from milaan_worker.batches import batched


def compare(attempt: Attempt[Comparison]) -> None:
    about = select(Check).join(Subject).where(Subject.turn_id == attempt.job.turn_id)
    alone = Search([], may_find_nothing=True).to_json()
    with transaction() as session:
        # Stand-ins that are never stored. They have no author, or one student's drafts would
        # not be compared.
        pairs = [
            (
                Check(id=check.id, owner_id=check.owner_id, search=alone, scorer=check.scorer),
                CheckContent(
                    text=content.full_text,
                    sentences=content.sentences,
                    details={},
                    pages=content.pages,
                    unread=content.unread,
                ),
            )
            for check in session.scalars(about)
            if (content := check.content)
        ]
    peers = checking.Peers({check.source_key: content for check, content in pairs})
    subjects = [checking.Subject(check, content, peers) for check, content in pairs]
    columns, matches = StoredMatch.__table__.columns.keys(), []
    for batch in batched(subjects, lambda one: len(one.content.text), checking.BATCH_CHARACTERS):
        results = checking.run_checks(
            batch, lambda done, total: attempt.report("indexing", done, total)
        )
        for subject, result in zip(batch, results, strict=True):
            if isinstance(result, MilaanError):
                raise result
            result.write_to(subject.check, subject.content)
            matches += [
                {name: getattr(match, name) for name in columns} | {"check_id": subject.check.id}
                for match in subject.check.matches
            ]
    with attempt.finish() as (_, comparison):
        comparison.matches = matches
