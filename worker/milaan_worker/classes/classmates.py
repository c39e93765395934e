"""A class's texts in an index of their own, which is the same in any order of upload.

The search settles ties by key, and its shortcuts depend on what was indexed together. In the
corpus's index both follow the order of arrival.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from sqlalchemy import select

from milaan_engine.search.index import Index
from milaan_store import settings
from milaan_store.classes.models import Submission
from milaan_store.corpus.models import Content, Document
from milaan_store.db import transaction
from milaan_worker.corpus_index import analyses_of

# Above every key that the clock gives.
_FIRST_ALIAS = 1 << 62
_ALIASES_A_CLASS = 1 << 20


class Classmates:
    """The index knows each text by an alias, which follows its place among `keys`."""

    def __init__(self, collection_id: int, keys: Sequence[int]) -> None:
        self.key_by_alias = dict(enumerate(keys, _FIRST_ALIAS + collection_id * _ALIASES_A_CLASS))
        aliases = {key: alias for alias, key in self.key_by_alias.items()}
        self.index = Index(None)
        self.index.add((aliases[key], analysis) for key, analysis in analyses_of(keys))
        self._aliases = {self.key_by_alias[alias]: alias for alias in self.index.keys().tolist()}

    def aliases_of(self, keys: np.ndarray) -> np.ndarray | None:
        """Nothing if the class has changed meanwhile, which has its reports made again."""
        aliases = [self._aliases.get(key) for key in keys.tolist()]
        return None if None in aliases else np.array(aliases, np.int64)


def classmates_in(collection_id: int | None) -> Classmates | None:
    """Nothing for a collection that is no assignment's."""
    if collection_id is None:
        return None
    query = (
        select(Content.key)
        .join(Document)
        .join(Submission, Submission.document_id == Document.id)
        .where(Content.collection_id == collection_id)
        .order_by(Document.digest, Submission.signed_as, Submission.path, Submission.id)
    )
    with transaction() as session:
        keys = tuple(session.scalars(query))
    return _indexed(settings.database_url(), collection_id, keys) if keys else None


@lru_cache(maxsize=2)
def _indexed(_database: str, collection_id: int, keys: tuple[int, ...]) -> Classmates:
    return Classmates(collection_id, keys)
