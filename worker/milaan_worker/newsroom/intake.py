"""Takes a newsroom's stories through their stages, until each has its cluster and its check.

Slow work holds no lock. Its result is stored only for the stories that are still as they were, so
any number of workers may be at one newsroom.
"""

from collections import defaultdict
from functools import cache

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session, selectinload

from milaan_engine.document import read_documents
from milaan_engine.search.analysis import analysis_version
from milaan_engine.stories.boilerplate import LEAST_STORIES, find_boilerplate
from milaan_engine.stories.sketch import Outline
from milaan_engine.stories.wire import Signature
from milaan_store.db import chunks, transaction, upsert
from milaan_store.newsroom.boilerplate import holders
from milaan_store.newsroom.clustering import orphans, recluster
from milaan_store.newsroom.describing import describe, take_turns, undescribed
from milaan_store.newsroom.models import (
    IN_TIME,
    Boilerplate,
    Candidate,
    Intake,
    Stage,
    StoredSignature,
    Story,
    StorySentence,
)
from milaan_store.webhooks.events import announce_duplicates
from milaan_worker.attempt import Attempt
from milaan_worker.newsroom.placing import place
from milaan_worker.newsroom.shelf import (
    Shelf,
    boilerplate_of,
    move_on,
    send_back,
    stories_by_id,
    undisturbed,
)


def take_in(attempt: Attempt[Intake]) -> None:
    shelf = Shelf(attempt)
    with transaction() as session:
        document_ids = undescribed(session, shelf.collection_id)
    for ids in chunks(document_ids, 500):
        with shelf.turn() as session:
            describe(session, ids)
    with shelf.turn() as session:
        _notice_losses(session, shelf.collection_id)
    while _advance(shelf):
        if attempt.gives_way():
            return
    with attempt.finish() as (session, job):
        take_turns(session, shelf.collection_id)
        announce_duplicates(session, recluster(session, orphans(session, shelf.collection_id)))
        session.delete(job)


def _notice_losses(session: Session, collection_id: int) -> None:
    own = select(Story.id).where(Story.collection_id == collection_id)
    # Another model gives other signatures.
    signed = (StoredSignature.story_id == Story.id) & (
        StoredSignature.version == analysis_version()
    )
    unsigned = own.where(~select(StoredSignature.id).where(signed).exists())
    send_back(session, session.scalars(unsigned).all(), Stage.SIFTED)
    bereft = own.join(Candidate, Candidate.story_id == Story.id).filter_by(earlier_id=None)
    send_back(session, set(session.scalars(bereft)), Stage.ANNOUNCED)
    announce_duplicates(session, recluster(session, orphans(session, collection_id)))


def _advance(shelf: Shelf) -> bool:
    """One batch of the first stage at which stories wait."""
    for stage, step, size in _STEPS:
        with transaction() as session:
            waiting = select(Story).filter_by(collection_id=shelf.collection_id, stage=stage)
            batch = waiting.options(selectinload(Story.document)).order_by(*IN_TIME).limit(size)
            stories = list(session.scalars(batch))
        if stories:
            step(shelf, stories)
            return True
    return False


def _sift(shelf: Shelf, stories: list[Story]) -> None:
    with transaction() as session:
        documents = shelf.read(session, stories)
    prints = defaultdict(set)
    with shelf.turn() as session:
        rows, same = [], undisturbed(session, stories)
        for story in (story for story in stories if story.id in same):
            own = documents[story.id]
            prints[story.outlet].update(own.prints.tolist())
            rows += [
                {"story_id": story.id, "start": start, "end": end, "print": sentence}
                for (start, end), sentence in zip(own.spans, own.prints.tolist(), strict=True)
            ]
        _insert_new(session, StorySentence, rows)
    rows, affected = _find_boilerplate(shelf, prints)
    with shelf.turn() as session:
        _insert_new(session, Boilerplate, rows)
        # Those that were signed before the sentence was known for what it is.
        send_back(session, affected, Stage.SIFTED)
        move_on(session, undisturbed(session, stories), Stage.SIFTED)


def _insert_new(session: Session, table: type[StorySentence | Boilerplate], rows: list) -> None:
    if rows:
        new = upsert(session, table).on_conflict_do_nothing()
        session.execute(new.returning(table.print), rows).all()


def _find_boilerplate(shelf: Shelf, prints: dict[str, set[int]]) -> tuple[list[dict], set[int]]:
    """Its rows, and the stories that have it. `prints` are by outlet."""
    rows, affected = [], set()
    with transaction() as session:

        @cache
        def outline(story_id: int) -> Outline:
            found = shelf.read(session, stories_by_id(session, [story_id]))
            return Outline.of(found[story_id] if found else read_documents([""])[0])

        for outlet, own in prints.items():
            held = holders(session, shelf.collection_id, outlet, own)
            repeated = (item for item in held.items() if len(item[1]) >= LEAST_STORIES)
            for found in find_boilerplate(repeated, outline):
                rows.append(
                    {"collection_id": shelf.collection_id, "outlet": outlet, "print": found}
                )
                affected.update(held[found])
    return rows, affected


def _sign(shelf: Shelf, stories: list[Story]) -> None:
    with transaction() as session:
        signatures = {
            id_: Signature.of(own, boilerplate_of(session, id_, own)).to_bytes()
            for id_, own in shelf.read(session, stories).items()
        }
    with shelf.turn() as session:
        same = undisturbed(session, stories)
        session.execute(delete(StoredSignature).where(StoredSignature.story_id.in_(same)))
        session.add_all(
            StoredSignature(story_id=id_, version=analysis_version(), data=signatures[id_])
            for id_ in same
        )
        move_on(session, same, Stage.SIGNED)


def _announce(shelf: Shelf, stories: list[Story]) -> None:
    """Voids what these were compared in, and sends back the stories that they may matter to."""
    with transaction() as session:
        wire = shelf.snapshot(session)
        past = select(Story.id).where(Story.collection_id == shelf.collection_id)
        past = past.where(Story.stage.in_([Stage.ANNOUNCED, Stage.PLACED]))
        last = session.scalar(past.order_by(*(column.desc() for column in IN_TIME)).limit(1))
    latest = wire.places.get(last, len(wire.ids)) if last else 0
    # Stories mostly come in the order of their times, and then none of them has a follower yet.
    early = (story.id for story in stories if wire.places.get(story.id, latest) < latest)
    followers = {follower for id_ in early for follower in wire.followers(id_)}
    with shelf.turn() as session:
        same = undisturbed(session, stories)
        for ids in chunks(same):
            void = update(Candidate).where(
                Candidate.earlier_id.in_(ids) | Candidate.story_id.in_(ids)
            )
            followers.update(
                session.scalars(void.values(earlier_id=None).returning(Candidate.story_id))
            )
        send_back(session, followers, Stage.ANNOUNCED)
        move_on(session, same, Stage.ANNOUNCED)


# Each stage, what takes a story on from it, and how many at once.
_STEPS = [
    (Stage.NEW, _sift, 100),
    (Stage.SIFTED, _sign, 100),
    (Stage.SIGNED, _announce, 1_000),
    (Stage.ANNOUNCED, place, 50),
]
