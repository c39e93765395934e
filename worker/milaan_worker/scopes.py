"""From what a check asks to search, and what its owner may read, to sets of keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy.orm import Session

from milaan_store.checks.models import Check
from milaan_store.checks.search import ALLOWED_TEXT, Search
from milaan_store.classes.searches import question_papers
from milaan_store.corpus.access import readable_collections
from milaan_store.corpus.analyses import keys_of_documents
from milaan_store.corpus.models import WEB
from milaan_store.corpus.pool import POOL, pooled_ids
from milaan_store.reports.building import is_academic
from milaan_store.users.models import User
from milaan_worker.corpus_index import NO_KEYS


@dataclass(frozen=True, slots=True)
class Sources:
    keys: np.ndarray
    excluded: str | None = None
    # Whether many of them may well share a passage, as classmates do.
    are_peers: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    """No key is in two of the scopes."""

    scopes: list[Sources]
    # How many documents can make a match that counts, by collection id.
    searched: dict[str, int]


def plan_search(
    session: Session, check: Check, keys: Mapping[int, np.ndarray], page_ids: Sequence[int] = ()
) -> Plan:
    """`page_ids` are the documents that a web search found for it."""
    owner = session.get_one(User, check.owner_id)
    search = Search.from_json(check.search)
    readable = {c.id: c for c in readable_collections(session, owner) if c.id in keys}

    def within(collection_ids: list[int]) -> np.ndarray:
        chosen = readable.keys() & collection_ids
        return np.concatenate([NO_KEYS, *(keys[id_] for id_ in sorted(chosen))])

    allowed = [id_ for id_, collection in readable.items() if collection.allowed_texts]
    wanted = []
    for extra in search.extra:
        named = keys_of_documents(session, extra.document_ids)
        if len(named):
            named = named[np.isin(named, within(list(readable)))]
        both = np.union1d(within(extra.collection_ids), named)
        wanted.append(Sources(both, extra.excluded, are_peers=extra.excluded is None))
    wanted.append(Sources(within(allowed), ALLOWED_TEXT))
    loaded = [id_ for id_, collection in readable.items() if collection.kind != WEB]
    corpus = loaded if search.collection_ids is None else search.collection_ids
    papers = keys_of_documents(session, question_papers(session))
    in_corpus = within([id_ for id_ in corpus if str(id_) not in search.sifted])
    in_pool = NO_KEYS
    if search.collection_ids is None and is_academic(session, check):
        others = (keys.keys() & set(session.scalars(pooled_ids()))) - readable.keys()
        in_pool = np.concatenate([NO_KEYS, *(keys[id_] for id_ in sorted(others))])
    in_corpus = np.concatenate([in_corpus, in_pool])
    if page_ids:
        pages = np.intersect1d(keys_of_documents(session, page_ids), within(list(readable)))
        in_corpus = np.union1d(in_corpus, pages)
    wanted.append(Sources(in_corpus[~np.isin(in_corpus, papers)]))

    itself = [check.document_id] if check.document_id else []
    taken = keys_of_documents(session, itself + search.skip_document_ids)
    scopes = []
    for sources in wanted:
        left = sources.keys[~np.isin(sources.keys, taken)]
        if len(left):
            scopes.append(Sources(left, sources.excluded, sources.are_peers))
            taken = np.concatenate([taken, left])

    counted = np.sort(np.concatenate([NO_KEYS, *(s.keys for s in scopes if s.excluded is None)]))
    searched = {str(id_): _common(counted, keys[id_]) for id_ in readable} | search.sifted
    searched[POOL] = _common(counted, in_pool)
    return Plan(scopes, {id_: count for id_, count in searched.items() if count})


def _common(sorted_keys: np.ndarray, keys: np.ndarray) -> int:
    return int((sorted_keys.searchsorted(keys, "right") - sorted_keys.searchsorted(keys)).sum())
