"""Candidate sources for each sentence, ranked by how well their words align."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from milaan_engine.align.cover import fit
from milaan_engine.align.words import above_chance, word_similarities
from milaan_engine.document import Document
from milaan_engine.model.lexicon import Entries
from milaan_engine.model.sentence import Sentence, look_up_sentences
from milaan_engine.search.scope import Searcher, SourceSentence
from milaan_engine.search.sources import Sources

# The neighbours of a hit this good become candidates for the sentence's neighbours.
_SURE = 0.45
_SURE_TRANSLATION = 0.35
# A hit this good may be one half of a merged sentence that is this much longer.
_HALF = 0.19
_LONGER = 1.1


@dataclass(eq=False)
class Candidate:
    """One wording, and each place where it stands with the offset there."""

    sentence: Sentence
    places: list[tuple[SourceSentence, int]] = field(default_factory=list)
    # The weight of the aligned words, and how much of the two sentences that is.
    mass: float = 0.0
    fit: float = 0.0


def find_candidates(
    document: Document, wanted: np.ndarray, searcher: Searcher, sources: Sources
) -> dict[int, list[Candidate]]:
    """By sentence number, best first."""
    found = searcher.sentences(document, wanted)
    candidates = _ranked(document, found, searcher, sources)
    neighbours = defaultdict(set)
    for number, (best, *_) in candidates.items():
        for place, _ in best.places:
            count = len(searcher.sentence_spans(place.key))
            for step, there, length in _beside(document.sentence(number), best):
                near, asker = SourceSentence(place.key, place.number + there, length), number + step
                inside = 0 <= near.number <= count - length and 0 <= asker < len(wanted)
                if inside and wanted[asker] and near not in found[asker]:
                    neighbours[asker].add(near)
    for number, more in _ranked(document, neighbours, searcher, sources).items():
        candidates[number] = sorted(candidates.get(number, []) + more, key=lambda c: -c.fit)
    return {number: list(_distinct(ranked)) for number, ranked in candidates.items()}


def _distinct(ranked: list[Candidate]) -> Iterator[Candidate]:
    """A sentence and the pairs that hold it are one candidate: the best of them."""
    taken: set[tuple[int, int]] = set()
    for candidate in ranked:
        own = {(p.key, p.number + i) for p, _ in candidate.places for i in range(p.length)}
        if taken.isdisjoint(own):
            taken |= own
            yield candidate


def _beside(sentence: Sentence, best: Candidate) -> Iterator[tuple[int, int, int]]:
    """What else a hit suggests: a step in the document, a step in the source, and a length."""
    if best.fit >= _HALF and sentence.mass >= _LONGER * best.sentence.mass:
        yield from ((0, -1, 2), (0, 0, 2))
    translated = sentence.language != best.sentence.language
    if best.fit >= (_SURE_TRANSLATION if translated else _SURE):
        # The source stands still where its sentence was split in two.
        yield from ((-1, -1, 1), (-1, 0, 1), (1, 0, 1), (1, 1, 1))


def _ranked(
    document: Document, found: dict[int, set[SourceSentence]], searcher: Searcher, sources: Sources
) -> dict[int, list[Candidate]]:
    texts, starts = {}, {}
    for text, places in sources.each(set().union(*found.values()), lambda place: place.key):
        spans = searcher.sentence_spans(places[0].key)
        for place in places:
            start, end = int(spans[place.number, 0]), int(spans[place.number + place.length - 1, 1])
            # An empty span was erased from the index since the search.
            if end:
                texts[place], starts[place] = text[start:end], start
    distinct = list(set(texts.values()))
    sentences = dict(zip(distinct, look_up_sentences(distinct), strict=True))
    ranked = {}
    for number, asked in found.items():
        wordings: dict[str, Candidate] = {}
        for place in sorted(asked & texts.keys()):
            candidate = wordings.setdefault(texts[place], Candidate(sentences[texts[place]]))
            candidate.places.append((place, starts[place]))
        if wordings:
            ranked[number] = _rank(document.sentence(number), list(wordings.values()))
    return ranked


def _rank(sentence: Sentence, candidates: list[Candidate]) -> list[Candidate]:
    """Align the sentence with all its candidates in one matrix."""
    parts = [candidate.sentence.entries for candidate in candidates]
    entries = Entries.chained(parts)
    starts = np.cumsum([0, *(len(part.rows) for part in parts[:-1])])
    alike = above_chance(word_similarities(sentence.entries, entries))
    weights = entries.traits["weight"]
    here = sentence.weights @ np.maximum.reduceat(alike, starts, axis=1)
    shared = np.minimum(here, np.add.reduceat(weights * alike.max(axis=0), starts))
    fits = fit(shared, sentence.mass, np.add.reduceat(weights, starts))
    for candidate, mass, own in zip(candidates, shared.tolist(), fits.tolist(), strict=True):
        candidate.mass, candidate.fit = mass, own
    return sorted(candidates, key=lambda candidate: -candidate.fit)
