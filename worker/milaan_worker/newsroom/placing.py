"""A story is compared whole with its candidates, joins its cluster, and is checked."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from milaan_engine.align.copies import copies_between
from milaan_engine.document import Document
from milaan_engine.errors import Worded
from milaan_engine.reading import Reading
from milaan_engine.results import Unchecked
from milaan_engine.stories.credits import credits
from milaan_engine.stories.kinds import Relation
from milaan_engine.stories.relation import relate
from milaan_store.checks.models import Check
from milaan_store.checks.operations import MAX_TEXT_LENGTH, CheckOptions, submit_reading
from milaan_store.checks.search import ORDER_UNKNOWN, ExtraScope, Search
from milaan_store.db import chunks, transaction
from milaan_store.jobs.models import Priority, Status
from milaan_store.jobs.operations import retry
from milaan_store.newsroom.alerts import note_lifts
from milaan_store.newsroom.boilerplate import exclude_boilerplate
from milaan_store.newsroom.clustering import recluster, relate_story
from milaan_store.newsroom.models import Candidate, Stage, StoredSignature, Story, StoryPair
from milaan_store.newsroom.pairs import store_pairs
from milaan_store.webhooks.events import announce_duplicates, announce_lifts
from milaan_worker.newsroom.shelf import (
    Shelf,
    Snapshot,
    boilerplate_of,
    send_back,
    stories_by_id,
    undisturbed,
)

# More than this at once is an archive, and gives way to stories and checks that people wait for.
_BULK = 100


@dataclass
class _Placing:
    story: Story
    # What it was compared with before.
    before: list[Candidate]
    # By candidate's id: whether the two share any text, and how those compared just now relate.
    shares_text: dict[int, bool] = field(default_factory=dict)
    relations: dict[int, Relation | None] = field(default_factory=dict)


def place(shelf: Shelf, stories: list[Story]) -> None:
    with transaction() as session:
        wire = shelf.snapshot(session)
        placings, known = _compare(shelf, session, wire, stories)
    with shelf.turn() as session:
        same, signatures = undisturbed(session, stories), _signatures(session, known)
        send_back(session, same - wire.places.keys(), Stage.SIFTED)
        current = [
            placing
            for placing in placings
            if placing.story.id in same
            if all(signatures.get(id_) == wire.signatures[id_] for id_ in placing.shares_text)
        ]
        announce_duplicates(session, _cluster(session, current))
        for placing in current:
            _store(session, shelf, wire, placing, known)
        session.flush()
        lifts = note_lifts(session, shelf.collection_id, [one.story.id for one in current])
        announce_lifts(session, lifts)


def _compare(
    shelf: Shelf, session: Session, wire: Snapshot, stories: list[Story]
) -> tuple[list[_Placing], dict[int, Story]]:
    """With every story that they name, by id."""
    candidates = {s.id: wire.candidates(s.id) for s in stories if s.id in wire.places}
    before = defaultdict(list)
    for row in session.scalars(select(Candidate).where(Candidate.story_id.in_(candidates))):
        before[row.story_id].append(row)
    named = {*candidates, *(id_ for ids in candidates.values() for id_ in ids)}
    known = {story.id: story for story in stories_by_id(session, named)}
    documents = shelf.read(session, known.values())
    boilerplate = cache(lambda id_: boilerplate_of(session, id_, documents[id_]))
    placings = []
    for story in stories:
        if story.id in candidates and documents.keys() >= {story.id, *candidates[story.id]}:
            placings.append(placing := _Placing(story, before[story.id]))
            kept = {row.earlier_id: row.shares_text for row in placing.before}
            for id_ in candidates[story.id]:
                if id_ not in kept:
                    placing.relations[id_] = _relate(known[id_], story, documents, boilerplate)
                    kept[id_] = bool(
                        placing.relations[id_]
                        or copies_between(documents[story.id], documents[id_])
                    )
                placing.shares_text[id_] = kept[id_]
    return placings, known


def _relate(
    earlier: Story,
    later: Story,
    documents: dict[int, Document],
    boilerplate: Callable[[int], np.ndarray],
) -> Relation | None:
    marks = boilerplate(earlier.id), boilerplate(later.id)
    same_outlet, own = earlier.outlet == later.outlet, documents[later.id]
    relation = relate(documents[earlier.id], own, marks, same_outlet=same_outlet)
    if relation is None or same_outlet:
        return relation
    credited = bool(set(earlier.agencies) & set(later.agencies))
    return replace(relation, credited=credited or credits(own.text, earlier.outlet, earlier.url))


def _signatures(session: Session, stories: dict[int, Story]) -> dict[int, int]:
    query = select(StoredSignature.story_id, StoredSignature.id)
    found = (query.where(StoredSignature.story_id.in_(ids)) for ids in chunks(stories))
    return {story: signature for some in found for story, signature in session.execute(some)}


def _cluster(session: Session, placings: list[_Placing]) -> list[Story]:
    """Returns the new duplicates. Clusters that lose a pair are arranged whole, once for all."""
    joining = []
    upset: set[int] = set()
    for placing in placings:
        id_ = placing.story.id
        stored = set(session.scalars(select(StoryPair.earlier_id).filter_by(later_id=id_)))
        found = dict.fromkeys(stored - placing.shares_text.keys()) | placing.relations
        relations = {
            (earlier, id_): one for earlier, one in found.items() if one or earlier in stored
        }
        if stored and relations:
            store_pairs(session, relations)
            upset.update(story for two in relations for story in two)
        elif relations:
            joining.append((id_, relations))
        if placing.story.family_id is None:
            upset.add(id_)
    duplicates = recluster(session, upset)
    duplicates += [story for each in joining for story in relate_story(session, *each)]
    return [story for story in dict.fromkeys(duplicates) if story.kind == "duplicate"]


def _store(
    session: Session, shelf: Shelf, wire: Snapshot, placing: _Placing, known: dict[int, Story]
) -> None:
    story = session.get_one(Story, placing.story.id)
    if placing.before:
        session.execute(delete(Candidate).filter_by(story_id=story.id))
    session.add_all(
        Candidate(story_id=story.id, earlier_id=id_, shares_text=shares)
        for id_, shares in placing.shares_text.items()
    )
    credited = select(StoryPair.later_id).filter_by(later_id=story.id, credited=True)
    story.stage, story.credited = Stage.PLACED, session.scalar(credited) is not None

    sources = sorted(id_ for id_, shares in placing.shares_text.items() if shares)
    earlier = [id_ for id_ in sources if placing.story.follows(known[id_])]
    unsure = ExtraScope(document_ids=sorted({*sources} - {*earlier}), excluded=ORDER_UNKNOWN)
    search = Search(
        extra=[ExtraScope(document_ids=earlier), unsure],
        sifted={str(story.collection_id): wire.places[story.id]},
    )
    if story.check is None:
        story.check_id = _submit(session, shelf, story, search)
        return
    searched = Search.from_json(story.check.search)
    has_lost = any(row.shares_text and row.earlier_id is None for row in placing.before)
    keys = {known[id_].key for id_ in earlier}
    has_moved = has_lost or searched.extra != search.extra
    # A report of release 0.1.0 sifted nothing, and stays as it is unless it blames the wrong side.
    if has_moved if searched.sifted else _blames_wrongly(session, story, story.check, keys):
        story.check.search = search.to_json()
        session.flush()
        retry(session, story.check)
    elif story.check.status == Status.DONE:
        exclude_boilerplate(session, story.id, story.check)


def _blames_wrongly(session: Session, story: Story, check: Check, earlier: set[int]) -> bool:
    """Whether it lacks an earlier story, of which these are the keys, or counts a later one."""
    if not earlier <= {match.source for match in check.matches}:
        return True
    counted = {match.source for match in check.matches if not match.excluded}
    sources = select(Story).filter_by(collection_id=story.collection_id)
    return not all(map(story.follows, session.scalars(sources.where(Story.key.in_(counted)))))


def _submit(session: Session, shelf: Shelf, story: Story, search: Search) -> int:
    if shelf.priority is None:
        unchecked = select(func.count()).where(Story.collection_id == story.collection_id)
        waiting = session.scalar(unchecked.where(Story.stage != Stage.PLACED)) or 0
        shelf.priority = Priority.BULK if waiting > _BULK else Priority.NORMAL
    document = story.document
    text = document.content.text
    reading = Reading(document.name, text[:MAX_TEXT_LENGTH], document.details)
    if len(text) > MAX_TEXT_LENGTH:
        reason = Worded("Only its first {limit:,} characters were checked", limit=MAX_TEXT_LENGTH)
        reading.unchecked.append(Unchecked(MAX_TEXT_LENGTH, MAX_TEXT_LENGTH, "too-large", reason))
    options = CheckOptions(
        search, priority=shelf.priority, document_id=story.id, collection_id=story.collection_id
    )
    return submit_reading(session, document.collection.owner, reading, options).id
