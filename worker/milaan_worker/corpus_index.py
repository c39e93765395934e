"""This machine's search index, a cache that follows the database."""

import hashlib
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.search.analysis import Analysis, analyse, analysis_version
from milaan_engine.search.index import Index
from milaan_store import settings
from milaan_store.corpus import analyses
from milaan_store.corpus.access import readable_ids
from milaan_store.corpus.documents import texts_by_key
from milaan_store.corpus.pool import pooled_ids
from milaan_store.db import chunks, transaction
from milaan_store.users.models import User
from milaan_worker.batches import batched

NO_KEYS = np.empty(0, np.int64)
DOCUMENTS_AT_ONCE = 200

# Told how many documents are done, and out of how many.
Progress = Callable[[int, int], None]


class CorpusIndex:
    def __init__(self, folder: Path) -> None:
        self.index = Index(folder)
        # By collection id, as of the last `drop_removed`.
        self.keys: dict[int, np.ndarray] = {}
        self._revisions: dict[int, object] = {}

    def drop_removed(self) -> np.ndarray:
        """Erase what the database no longer has, and return the keys that the index lacks."""
        # Texts are indexed only after their commit. So, looking at the index first,
        # whatever it has and the database lacks was deleted, not just added by another process.
        indexed = self.index.keys()
        with transaction() as session:
            self._read_keys(session)
        stored = np.concatenate([NO_KEYS, *self.keys.values()])
        stored.sort()
        if np.array_equal(indexed, stored):
            return NO_KEYS
        removed = np.setdiff1d(indexed, stored, assume_unique=True)
        if len(removed):
            self.index.remove(removed)
        return np.setdiff1d(stored, indexed, assume_unique=True)

    def catch_up(
        self,
        progress: Progress = lambda done, total: None,
        member_ids: Iterable[int] | None = None,
    ) -> None:
        """With `member_ids`, adds only what they search: nobody waits for another's import."""
        lacking = self.drop_removed()
        if member_ids is not None and len(lacking):
            lacking = np.intersect1d(lacking, self._readable_keys(member_ids))
        if missing := lacking.tolist():
            _analyse_missing(missing, progress)
            self.index.add(_stored_analyses(missing, progress))

    def _readable_keys(self, member_ids: Iterable[int]) -> np.ndarray:
        with transaction() as session:
            members = session.scalars(select(User).where(User.id.in_(member_ids))).all()
            ids = {id_ for member in members for id_ in session.scalars(readable_ids(member))}
            ids.update(session.scalars(pooled_ids()))
        return np.concatenate([NO_KEYS, *(self.keys.get(id_, NO_KEYS) for id_ in ids)])

    def _read_keys(self, session: Session) -> None:
        revisions = analyses.revisions(session)
        self.keys = {
            id_: self.keys[id_]
            if self._revisions.get(id_) == revision
            else analyses.keys_in_collection(session, id_)
            for id_, revision in revisions.items()
        }
        self._revisions = revisions


def corpus_index() -> CorpusIndex:
    database = hashlib.sha256(settings.database_url().encode()).hexdigest()[:12]
    return _open(settings.home() / "index" / database)


_open = cache(CorpusIndex)


def analyses_of(keys: Sequence[int]) -> Iterator[tuple[int, Analysis]]:
    """In the order given. A text that has been deleted is passed over."""
    _analyse_missing(keys, lambda done, total: None)
    return _stored_analyses(keys, lambda done, total: None)


def _analyse_missing(keys: Sequence[int], progress: Progress) -> None:
    """From the stored text, where there is no analysis of this version."""
    groups = list(chunks(keys, DOCUMENTS_AT_ONCE))
    # Workers that are at this together then mostly find one another's results.
    random.shuffle(groups)
    for number, group in enumerate(groups):
        with transaction() as session:
            texts = texts_by_key(session, analyses.lacking(session, group, analysis_version()))
        for batch in batched(texts.items(), lambda item: len(item[1])):
            progress(min(number * DOCUMENTS_AT_ONCE, len(keys)), len(keys))
            some_keys, some_texts = zip(*batch, strict=True)
            made = dict(zip(some_keys, analyse(some_texts), strict=True))
            with transaction() as session:
                save(session, made)


def _stored_analyses(keys: Sequence[int], progress: Progress) -> Iterator[tuple[int, Analysis]]:
    """In the order of the keys, since an index's clusters depend on the order of adding."""
    for number, group in enumerate(chunks(keys, DOCUMENTS_AT_ONCE)):
        progress(number * DOCUMENTS_AT_ONCE, len(keys))
        with transaction() as session:
            stored = analyses.load_analyses(session, group, analysis_version())
        yield from ((key, Analysis.from_bytes(stored[key])) for key in group if key in stored)


def save(session: Session, made: dict[int, Analysis]) -> None:
    encoded = {key: analysis.to_bytes() for key, analysis in made.items()}
    analyses.save_analyses(session, encoded, analysis_version())
