"""New stories: their sentences, their outlet's boilerplate, then a check each."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import cache

from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.document import Document, read_documents
from milaan_engine.reading import Reading
from milaan_engine.results import Unchecked
from milaan_engine.stories.boilerplate import LEAST_STORIES, find_boilerplate
from milaan_engine.stories.sketch import Outline
from milaan_store.checks.models import Check
from milaan_store.checks.operations import MAX_TEXT_LENGTH, CheckOptions, submit_reading
from milaan_store.checks.search import ExtraScope, Search
from milaan_store.corpus.models import Collection, Content
from milaan_store.db import chunks, transaction, upsert
from milaan_store.jobs.models import Priority, Status
from milaan_store.jobs.operations import enqueue
from milaan_store.newsroom.boilerplate import holders
from milaan_store.newsroom.describing import take_turns
from milaan_store.newsroom.models import Boilerplate, Intake, Placing, Story, StorySentence
from milaan_worker.attempt import Attempt

_BATCH = 100
# More than this at once is an archive, and gives way to stories and checks that people wait for.
_BULK = 100


def take_in(attempt: Attempt[Intake]) -> None:
    """All the boilerplate is looked for before the first of these stories is checked."""
    collection_id = attempt.job.collection_id
    with transaction() as session:
        new = select(Story.id, Story.described_at).filter_by(
            collection_id=collection_id, stage="new"
        )
        versions = dict(session.execute(new.order_by(Story.published_at, Story.id)).all())
    for ids in chunks(versions, _BATCH):
        _find_boilerplate(attempt, _store_sentences(attempt, ids))
    priority = Priority.BULK if len(versions) > _BULK else Priority.NORMAL
    for some in chunks(versions.items(), _BATCH):
        with attempt.step() as (session, _):
            take_turns(session, collection_id)
            _submit(session, session.get_one(Collection, collection_id), dict(some), priority)


def read_stories(session: Session, story_ids: Sequence[int]) -> list[tuple[Story, Document]]:
    """Leaves out what has been deleted."""
    query = select(Story, Content.text).join(Content, Content.key == Story.key)
    rows = [r for ids in chunks(story_ids) for r in session.execute(query.where(Story.id.in_(ids)))]
    documents = read_documents([text for _, text in rows])
    return [(story, own) for (story, _), own in zip(rows, documents, strict=True)]


def still_there(session: Session, stories: Sequence[Story]) -> set[int]:
    """The ids of those that have been neither deleted nor replaced since they were read."""
    keys = chunks(story.key for story in stories)
    return {
        i for some in keys for i in session.scalars(select(Story.id).where(Story.key.in_(some)))
    }


def _store_sentences(attempt: Attempt[Intake], story_ids: list[int]) -> dict[str, set[int]]:
    """Returns their prints, by outlet."""
    with transaction() as session:
        stories = read_stories(session, story_ids)
    prints = defaultdict(set)
    with attempt.step() as (session, _):
        take_turns(session, attempt.job.collection_id)
        alive = still_there(session, [story for story, _ in stories])
        rows = []
        for story, own in stories:
            prints[story.outlet].update(own.prints.tolist())
            rows += [
                {"story_id": story.id, "start": start, "end": end, "print": sentence}
                for (start, end), sentence in zip(own.spans, own.prints.tolist(), strict=True)
                if story.id in alive
            ]
        _insert_new(session, StorySentence, rows)
    return prints


def _insert_new(session: Session, table: type[StorySentence | Boilerplate], rows: list) -> None:
    if rows:
        new = upsert(session, table).on_conflict_do_nothing()
        session.execute(new.returning(table.print), rows).all()


def _find_boilerplate(attempt: Attempt[Intake], prints: dict[str, set[int]]) -> None:
    collection_id = attempt.job.collection_id
    rows, affected = [], set()
    with transaction() as session:

        @cache
        def outline(story_id: int) -> Outline:
            found = read_stories(session, [story_id])
            return Outline.of(found[0][1] if found else read_documents([""])[0])

        for outlet, own in prints.items():
            held = holders(session, collection_id, outlet, own)
            repeated = (item for item in held.items() if len(item[1]) >= LEAST_STORIES)
            for sentence in find_boilerplate(repeated, outline):
                rows.append({"collection_id": collection_id, "outlet": outlet, "print": sentence})
                affected.update(held[sentence])
    if not rows:
        return
    with attempt.step() as (session, _):
        take_turns(session, collection_id)
        _insert_new(session, Boilerplate, rows)
        # The stories that were placed before the sentence was known for what it is.
        placed = select(Story.id).filter_by(stage="placed")
        for ids in chunks(affected):
            for story_id in session.scalars(placed.where(Story.id.in_(ids))).all():
                enqueue(session, Placing(story_id=story_id))


def _submit(
    session: Session, newsroom: Collection, sifted: dict[int, datetime], priority: Priority
) -> None:
    # Fellow stories get a search of their own, in which a passage keeps more sources.
    search = Search(extra=[ExtraScope(collection_ids=[newsroom.id])])
    rows = select(Story, Content.text).join(Content, Content.key == Story.key)
    new = rows.where(Story.id.in_(sifted), Story.stage == "new").order_by(Story.published_at)
    for story, text in session.execute(new).all():
        # A later version has an intake of its own.
        if story.described_at != sifted[story.id]:
            continue
        story.stage = "checking"
        if story.check_id is None:
            options = CheckOptions(
                search, priority=priority, document_id=story.id, collection_id=newsroom.id
            )
            reading = _reading(story, text)
            story.check_id = submit_reading(session, newsroom.owner, reading, options).id
        elif session.get_one(Check, story.check_id).status == Status.DONE:
            # Only its details are new.
            enqueue(session, Placing(story_id=story.id))


def _reading(story: Story, text: str) -> Reading:
    reading = Reading(story.document.name, text[:MAX_TEXT_LENGTH], story.document.details)
    if len(text) > MAX_TEXT_LENGTH:
        reason = f"Only its first {MAX_TEXT_LENGTH:,} characters were checked"
        reading.unchecked.append(Unchecked(MAX_TEXT_LENGTH, MAX_TEXT_LENGTH, "too-large", reason))
    return reading
