"""Running checks, for the server and the `check` command alike."""

from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial

import numpy as np
from sqlalchemy.orm import Session

from milaan_engine.check import Scope
from milaan_engine.check import check as find_matches
from milaan_engine.errors import MilaanError
from milaan_engine.reading.doubts import allow_for
from milaan_engine.report import Similarity, measure
from milaan_engine.results import Findings, Unchecked
from milaan_engine.scorers.registry import load_scorer
from milaan_engine.search.analysis import analyse
from milaan_engine.search.index import Index
from milaan_engine.search.postings import are_among
from milaan_store.checks.models import Check, CheckContent, StoredMatch
from milaan_store.checks.search import Search
from milaan_store.corpus.documents import texts_by_key
from milaan_store.db import transaction
from milaan_store.references import SourceKind, ids_of
from milaan_store.websearch.record import WEB_INCOMPLETE, WebRecord
from milaan_worker.attempt import TryLater
from milaan_worker.batches import batched
from milaan_worker.classes.classmates import Classmates, classmates_in
from milaan_worker.corpus_index import NO_KEYS, Progress, corpus_index
from milaan_worker.scopes import Plan, plan_search

# A batch for the engine: larger is no faster, and takes more memory.
BATCH_CHARACTERS = 150_000
TRIES = 3


class Peers:
    """Texts that are checked against one another. Each has its `Check.source_key`."""

    def __init__(self, contents: Mapping[int, CheckContent]) -> None:
        self.texts = texts = {key: content.full_text for key, content in contents.items()}
        self.keys = np.array(sorted(texts), np.int64)
        self._authors = np.array([_author_of(contents[key]) for key in sorted(texts)], object)
        self.index = Index(None)
        self.index.add(
            item
            for keys in batched(texts, lambda key: len(texts[key]))
            for item in zip(keys, analyse([texts[key] for key in keys]), strict=True)
        )

    def others(self, key: int, content: CheckContent) -> np.ndarray:
        """One student's files do not count against one another."""
        are_others = self.keys != key
        if author := _author_of(content):
            are_others &= self._authors != author
        return self.keys[are_others]


def _author_of(content: CheckContent) -> str:
    """Only a platform's id will do: names are shared, and a file may name whoever set it up."""
    return str(content.details.get("author_id") or "")


@dataclass(frozen=True, slots=True)
class Subject:
    """A check with its text."""

    check: Check
    content: CheckContent
    peers: Peers | None = None

    @property
    def may_stand_alone(self) -> bool:
        is_kept = self.check.document_id is not None
        return is_kept or Search.from_json(self.check.search).may_find_nothing

    @property
    def web(self) -> WebRecord:
        stored = self.content.web
        return WebRecord.from_json(stored) if stored and self.check.searches_web else WebRecord()

    @property
    def peer_keys(self) -> np.ndarray:
        return self.peers.others(self.check.source_key, self.content) if self.peers else NO_KEYS


@dataclass(frozen=True, slots=True)
class Result:
    findings: Findings
    similarity: Similarity
    searched: dict[str, int]
    documents_searched: int
    peers: set[int]

    def write_to(self, check: Check, content: CheckContent) -> None:
        check.matches = [StoredMatch.of(*numbered) for numbered in enumerate(self.findings.matches)]
        for match in check.matches:
            match.is_with_peer = match.source in self.peers
        check.similarity = self.similarity.similarity
        for kind, share in self.similarity.shares.items():
            setattr(check, kind, share)
        check.word_count = self.similarity.words
        check.documents_searched = self.documents_searched
        content.searched = self.searched
        content.unjudged = [asdict(passage) for passage in self.findings.unchecked]


class _CorpusChanged(Exception):
    """A source was deleted, or part of the index was lost, during the search."""


def run_checks(
    subjects: Sequence[Subject], indexing: Progress, searching: Callable[[], None] = lambda: None
) -> list[Result | MilaanError]:
    """The subjects share their scorer and their peers. The callbacks hear how far it is."""
    for _ in range(TRIES):
        corpus_index().catch_up(indexing, {subject.check.owner_id for subject in subjects})
        classes = {id_: classmates_in(id_) for id_ in {s.check.collection_id for s in subjects}}
        searching()
        try:
            with transaction() as session:
                return _run(session, subjects, classes)
        except _CorpusChanged:
            continue
    raise TryLater("The corpus kept changing during the search.", "corpus-changed")


def _run(
    session: Session, subjects: Sequence[Subject], classes: Mapping[int | None, Classmates | None]
) -> list[Result | MilaanError]:
    corpus = corpus_index()
    key_by_alias = ChainMap(*(one.key_by_alias for one in classes.values() if one))
    plans = [plan_search(session, one.check, corpus.keys, one.web.document_ids) for one in subjects]
    found = find_matches(
        [subject.content.full_text for subject in subjects],
        [
            _scopes(subject, plan, classes[subject.check.collection_id])
            for subject, plan in zip(subjects, plans, strict=True)
        ],
        partial(_source_texts, session, subjects[0].peers, key_by_alias),
        load_scorer(subjects[0].check.scorer),
        [subject.content.sentences for subject in subjects],
    )
    for match in (m for one in found if isinstance(one, Findings) for m in one.matches):
        match.source = key_by_alias.get(match.source, match.source)
    # Never report on a part of the corpus as if it were the whole.
    indexed = corpus.index.keys()
    if not all(are_among(scope.keys, indexed).all() for plan in plans for scope in plan.scopes):
        raise _CorpusChanged
    return [
        findings if isinstance(findings, MilaanError) else _result(subject, plan, findings)
        for subject, plan, findings in zip(subjects, plans, found, strict=True)
    ]


def _scopes(subject: Subject, plan: Plan, classmates: Classmates | None) -> list[Scope]:
    index, scopes = corpus_index().index, []
    for scope in plan.scopes:
        if not scope.are_peers:
            scopes.append(Scope(index, scope.keys))
        elif classmates and (aliases := classmates.aliases_of(scope.keys)) is not None:
            scopes.append(Scope(classmates.index, aliases, are_peers=True))
        else:
            scopes.append(Scope(index, scope.keys, are_peers=True))
    if subject.peers and len(subject.peer_keys):
        scopes.append(Scope(subject.peers.index, subject.peer_keys, are_peers=True))
    return scopes


def _source_texts(
    session: Session, peers: Peers | None, key_by_alias: Mapping[int, int], asked: Collection[int]
) -> dict[int, str]:
    keys = [key_by_alias.get(key, key) for key in asked]
    texts = texts_by_key(session, ids_of(SourceKind.CONTENT, keys))
    if peers:
        texts |= {key: peers.texts[key] for key in keys if key in peers.texts}
    if len(texts) < len(set(keys)):
        raise _CorpusChanged
    return {alias: texts[key] for alias, key in zip(asked, keys, strict=True)}


def _result(subject: Subject, plan: Plan, findings: Findings) -> Result | MilaanError:
    documents_searched = sum(plan.searched.values()) + len(subject.peer_keys)
    shortfall = subject.web.shortfall()
    if not documents_searched and not subject.may_stand_alone:
        if shortfall:
            return MilaanError(shortfall, WEB_INCOMPLETE)
        if subject.check.searches_web:
            return MilaanError(
                "The web search found no page, and there is nothing else to compare it with.",
                "web-empty",
            )
        return MilaanError(
            "There is nothing to compare it with. Add documents to the corpus first.",
            "empty-corpus",
        )
    peers: set[int] = set()
    for scope in plan.scopes:
        if scope.excluded:
            given = np.isin([match.source for match in findings.matches], scope.keys)
            for position in np.flatnonzero(given):
                findings.matches[position].excluded = scope.excluded
        elif scope.are_peers:
            # Words that a source has too are that source's, and no sign of copying a classmate.
            peers.update(scope.keys.tolist())
            findings.matches.sort(key=lambda match: match.source in peers)
    unsure = [start for page in subject.content.pages for start in page.get("unsure", [])]
    allow_for(findings, unsure, subject.content.unread_passages)
    unchecked = [*subject.content.unread_passages, *findings.unchecked]
    similarity = measure(subject.content.text, findings.matches, unchecked=unchecked)
    if shortfall:
        findings.unchecked.append(Unchecked(0, 0, WEB_INCOMPLETE, shortfall))
    return Result(findings, similarity, plan.searched, documents_searched, peers)
