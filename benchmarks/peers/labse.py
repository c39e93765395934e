"""sentence-transformers: each sentence's nearest by LaBSE, with and without exact word runs."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from benchmarks.peers.peer import Hit, Peer, Sentence, Setting, Texts, hundredths, sentences_of
from benchmarks.peers.vectors import CachedEncoder
from sentence_transformers.util import dot_score, semantic_search

from milaan_engine.text.words import Word, split_words


class Runs(NamedTuple):
    places: dict[tuple[str, ...], list[tuple[str, int]]]
    words: dict[str, list[Word]]


class Index(NamedTuple):
    sentences: list[Sentence]
    vectors: np.ndarray


class Labse(Peer):
    name = "LaBSE"
    setting = "cosine {threshold}"
    thresholds = hundredths(60, 95)
    model = "sentence-transformers/LaBSE"
    scans = True

    def __init__(self, encoder: type[CachedEncoder] = CachedEncoder) -> None:
        self._encoder = encoder(self.model)

    def add(self, corpus: Texts, setting: Setting) -> Index:
        return self._encoded(corpus)

    def check(self, index: Index, submissions: Texts, setting: Setting) -> list[Hit]:
        own = self._encoded(submissions)
        found = semantic_search(own.vectors, index.vectors, top_k=1, score_function=dot_score)
        return [
            sentence.hit(index.sentences[nearest["corpus_id"]], nearest["score"])
            for sentence, [nearest] in zip(own.sentences, found, strict=True)
            if nearest["score"] >= setting.threshold
        ]

    def _encoded(self, texts: Texts) -> Index:
        sentences = sentences_of(texts)
        return Index(sentences, self._encoder.encode([sentence.text for sentence in sentences]))


class LabseWithRuns(Labse):
    name = "LaBSE and exact word runs"
    setting = "cosine {threshold}, runs of {size} words"
    sizes = range(6, 11)

    def add(self, corpus: Texts, setting: Setting) -> tuple[Index, Runs]:
        runs = Runs(defaultdict(list), {name: split_words(text) for name, text in corpus.items()})
        for source, words in runs.words.items():
            for at, run in enumerate(_runs(words, setting.size)):
                runs.places[run].append((source, at))
        return super().add(corpus, setting), runs

    def check(self, index: tuple[Index, Runs], submissions: Texts, setting: Setting) -> list[Hit]:
        vectors, runs = index
        hits = super().check(vectors, submissions, setting)
        for name, text in submissions.items():
            hits += _copied(name, split_words(text), runs, setting.size)
        return hits


def _runs(words: list[Word], size: int) -> Iterator[tuple[str, ...]]:
    folds = [word.fold for word in words]
    return (tuple(folds[at : at + size]) for at in range(len(folds) - size + 1))


def _copied(name: str, words: list[Word], runs: Runs, size: int) -> list[Hit]:
    """The longest runs. Their scores are their lengths, so they outrank any cosine."""
    shared = {
        (at, source, there)
        for at, run in enumerate(_runs(words, size))
        for source, there in runs.places.get(run, ())
    }
    hits = []
    for at, source, there in sorted(shared):
        if (at - 1, source, there - 1) not in shared:
            steps = 1
            while (at + steps, source, there + steps) in shared:
                steps += 1
            length = size + steps - 1
            theirs = _span(runs.words[source], there, length)
            hits.append(Hit(name, *_span(words, at, length), source, *theirs, length))
    return hits


def _span(words: list[Word], first: int, length: int) -> tuple[int, int]:
    return words[first].start, words[first + length - 1].end
