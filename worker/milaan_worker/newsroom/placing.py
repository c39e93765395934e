"""A checked story is compared whole with the stories that its check found."""

from collections import Counter

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.document import Document
from milaan_engine.results import LONE_SENTENCE
from milaan_engine.stories.kinds import Relation
from milaan_engine.stories.relation import relate
from milaan_store.checks.models import StoredMatch
from milaan_store.db import transaction
from milaan_store.jobs.models import Status
from milaan_store.newsroom.boilerplate import boilerplate_spans, exclude_boilerplate
from milaan_store.newsroom.clustering import relate_story
from milaan_store.newsroom.describing import take_turns
from milaan_store.newsroom.models import Placing, Story
from milaan_store.newsroom.pairs import partners_of
from milaan_store.webhooks.events import announce_duplicates
from milaan_worker.attempt import Attempt
from milaan_worker.newsroom.intake import read_stories, still_there

CANDIDATES = 12


def place(attempt: Attempt[Placing]) -> None:
    with transaction() as session:
        found = read_stories(session, [attempt.job.story_id])
        if not found:
            return
        story = found[0][0]
        pairs = [
            _compare(session, *sorted([found[0], other], key=lambda each: each[0].rank))
            for other in read_stories(session, _candidates(session, story))
        ]
    with attempt.finish() as (session, job):
        take_turns(session, story.collection_id)
        alive = still_there(session, [story, *(each for pair in pairs for each in pair[:2])])
        if story.id in alive:
            _store(session, session.get_one(Story, story.id), alive, pairs)
        session.delete(job)


def _candidates(session: Session, story: Story) -> list[int]:
    """Those that it was related to before are compared again: boilerplate or times have changed."""
    matches = (
        select(Story.id, StoredMatch.end - StoredMatch.start)
        .join(StoredMatch, StoredMatch.source == Story.key)
        .where(StoredMatch.check_id == story.check_id)
        .where(StoredMatch.excluded.is_(None) | (StoredMatch.excluded == LONE_SENTENCE))
        .where(Story.collection_id == story.collection_id)
        .order_by(Story.published_at)
    )
    lengths: Counter[int] = Counter()
    for source_id, length in session.execute(matches):
        lengths[source_id] += length
    best = {source_id for source_id, _ in lengths.most_common(CANDIDATES)}
    return sorted(best | partners_of(session, story.id))


def _compare(
    session: Session, earlier: tuple[Story, Document], later: tuple[Story, Document]
) -> tuple[Story, Story, Relation | None]:
    boilerplate = _boilerplate(session, *earlier), _boilerplate(session, *later)
    same_outlet = earlier[0].outlet == later[0].outlet
    return earlier[0], later[0], relate(earlier[1], later[1], boilerplate, same_outlet=same_outlet)


def _boilerplate(session: Session, story: Story, own: Document) -> np.ndarray:
    spans = set(boilerplate_spans(session, story.id))
    return np.array([span in spans for span in own.spans], bool)


def _store(
    session: Session,
    story: Story,
    alive: set[int],
    pairs: list[tuple[Story, Story, Relation | None]],
) -> None:
    if story.check and story.check.status == Status.DONE:
        exclude_boilerplate(session, story.id, story.check)
    if story.stage == "checking":
        story.stage = "placed"
    relations = {(a.id, b.id): relation for a, b, relation in pairs if {a.id, b.id} <= alive}
    announce_duplicates(session, relate_story(session, story.id, relations))
