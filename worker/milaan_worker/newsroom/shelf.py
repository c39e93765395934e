"""What the stages of an intake share: a newsroom's stories, read, and the wire that they make."""

from collections.abc import Collection as Some
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import numpy as np
from sqlalchemy import select, update
from sqlalchemy.orm import Session, selectinload

from milaan_engine.document import Document, read_documents
from milaan_engine.search.analysis import analysis_version
from milaan_engine.stories.wire import Signature, Wire
from milaan_store import settings
from milaan_store.corpus.documents import texts_by_key
from milaan_store.db import chunks
from milaan_store.jobs.models import Priority
from milaan_store.newsroom.boilerplate import boilerplate_spans
from milaan_store.newsroom.describing import take_turns
from milaan_store.newsroom.models import IN_TIME, Intake, Stage, StoredSignature, Story
from milaan_worker.attempt import Attempt

_KEPT_DOCUMENTS = 1_000


class Shelf:
    def __init__(self, attempt: Attempt[Intake]) -> None:
        self.attempt, self.collection_id = attempt, attempt.job.collection_id
        # Of its checks, once there is one.
        self.priority: Priority | None = None
        # By key.
        self._documents: dict[int, Document] = {}
        self._snapshot: Snapshot | None = None

    @contextmanager
    def turn(self) -> Iterator[Session]:
        """A checkpoint in which nobody else changes this newsroom."""
        with self.attempt.step() as (session, _):
            take_turns(session, self.collection_id)
            yield session

    def read(self, session: Session, stories: Some[Story]) -> dict[int, Document]:
        """By id. Leaves out what has been deleted."""
        if len(self._documents) > _KEPT_DOCUMENTS:
            self._documents.clear()
        texts = texts_by_key(session, {story.key for story in stories} - self._documents.keys())
        if texts:
            self._documents |= zip(texts, read_documents(list(texts.values())), strict=True)
        return {s.id: self._documents[s.key] for s in stories if s.key in self._documents}

    def snapshot(self, session: Session) -> "Snapshot":
        query = select(Story.id, StoredSignature.id).join(StoredSignature)
        query = query.where(Story.collection_id == self.collection_id)
        query = query.where(StoredSignature.version == analysis_version()).order_by(*IN_TIME)
        listed = list(map(tuple, session.execute(query.add_columns(Story.key))))
        if not (self._snapshot and self._snapshot.listed == listed):
            self._snapshot = Snapshot(
                session, listed, _signatures(settings.database_url(), self.collection_id)
            )
        return self._snapshot


@lru_cache(maxsize=4)
def _signatures(_database: str, _collection_id: int) -> dict[tuple[int, int], Signature]:
    """What this process has read of a newsroom, by the signature's id and the story's key."""
    return {}


class Snapshot:
    """The signed stories. `listed` has each one's id, signature and key, the earliest first."""

    def __init__(
        self, session: Session, listed: list[tuple], known: dict[tuple[int, int], Signature]
    ) -> None:
        self.listed = listed
        keys = {signature: key for _, signature, key in listed}
        for gone in known.keys() - keys.items():
            del known[gone]
        query = select(StoredSignature.id, StoredSignature.data)
        for ids in chunks(id_ for id_, _ in keys.items() - known.keys()):
            for id_, data in session.execute(query.where(StoredSignature.id.in_(ids))):
                known[id_, keys[id_]] = Signature.from_bytes(data)
        rows = [row for row in listed if row[1:] in known]
        self.ids = [story for story, _, _ in rows]
        self.places = {story: place for place, story in enumerate(self.ids)}
        self.signatures = {story: signature for story, signature, _ in rows}
        self._wire = Wire([known[row[1:]] for row in rows]) if rows else None

    def candidates(self, story_id: int) -> list[int]:
        return (
            [self.ids[at] for at in self._wire.candidates(self.places[story_id])]
            if self._wire
            else []
        )

    def followers(self, story_id: int) -> list[int]:
        return (
            [self.ids[at] for at in self._wire.followers(self.places[story_id])]
            if self._wire
            else []
        )


def stories_by_id(session: Session, story_ids: Some[int]) -> list[Story]:
    query = select(Story).options(selectinload(Story.document))
    return [s for ids in chunks(story_ids) for s in session.scalars(query.where(Story.id.in_(ids)))]


def boilerplate_of(session: Session, story_id: int, own: Document) -> np.ndarray:
    spans = set(boilerplate_spans(session, story_id))
    return np.array([span in spans for span in own.spans], bool)


def undisturbed(session: Session, stories: Some[Story]) -> set[int]:
    """The ids of those that nobody has changed, moved on or sent back since they were read."""
    state = Story.id, Story.key, Story.stage, Story.setbacks
    then = {(story.id, story.key, story.stage, story.setbacks) for story in stories}
    ids = chunks(story.id for story in stories)
    now = {
        tuple(row)
        for some in ids
        for row in session.execute(select(*state).where(Story.id.in_(some)))
    }
    return {id_ for id_, *_ in then & now}


def move_on(session: Session, story_ids: Some[int], stage: Stage) -> None:
    for ids in chunks(story_ids):
        session.execute(update(Story).where(Story.id.in_(ids)).values(stage=stage))


def send_back(session: Session, story_ids: Some[int], stage: Stage) -> None:
    """Those that have reached the stage go through all that follows it again."""
    reached = list(Stage)[list(Stage).index(stage) :]
    back = update(Story).where(Story.stage.in_(reached))
    for ids in chunks(story_ids):
        session.execute(
            back.where(Story.id.in_(ids)).values(stage=stage, setbacks=Story.setbacks + 1)
        )
