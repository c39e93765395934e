"""How fully the sentences of a region cover one another, in both directions, by rare details."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from milaan_engine.align.regions import Region
from milaan_engine.align.words import above_chance, word_similarities
from milaan_engine.document import Document
from milaan_engine.model.encoder import load_labse
from milaan_engine.text.folds import clean

# Unrelated words are this alike by LaBSE's vectors of them in their sentences.
_CHANCE_IN_CONTEXT = 0.3
# Above chance: the same stem, or the same sound in another script; and words that could be linked.
_SAME = 0.8
_LINKED = 0.27
# In fit: what it costs to go on elsewhere in the source than at the next sentences, at the most.
_JUMP = 0.09


class Details:
    """The content words of some sentences. Sentences are numbered from the first of these."""

    def __init__(self, document: Document, sentences: range, *, prose_only: bool = False) -> None:
        self.document, self.sentences = document, sentences
        part = document.part(sentences.start, sentences.stop)
        firsts = document.bounds[sentences.start : sentences.stop] - part.start
        kept = ~document.traits["stop"][part]
        if prose_only:
            kept &= document.prose[part]
        # No sentence is left without a word, though such a stand-in is like nothing.
        stand_ins = firsts[np.add.reduceat(kept, firsts, dtype=np.int32) == 0]
        kept[stand_ins] = True
        self.places = np.flatnonzero(kept)
        self.stand_ins = np.searchsorted(self.places, stand_ins)
        self.starts = np.searchsorted(self.places, firsts)
        self.entries = document.entries[part][self.places]
        traits = self.entries.traits
        # The subject's own words recur in any text about it, so a repeated word weighs less.
        _, which, counts = np.unique(traits["stem"], return_inverse=True, return_counts=True)
        self.weights = traits["weight"] / np.sqrt(counts[which], dtype=np.float32)
        self.masses = self.total(np.ones(len(self.places), np.float32))

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), np.diff(self.starts, append=len(self.places)))

    @property
    def languages(self) -> np.ndarray:
        return self.document.languages[self.sentences.start : self.sentences.stop]

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """For each sentence, and for the one after the last, whether it opens a paragraph."""
        text, spans = self.document.text, self.document.spans
        return np.array(
            [
                not 0 < at < len(spans) or "\n" in text[spans[at - 1].end : spans[at].start]
                for at in range(self.sentences.start, self.sentences.stop + 1)
            ]
        )

    def total(self, per_word: np.ndarray) -> np.ndarray:
        """Weighted sums by sentence, along the last axis."""
        return np.add.reduceat(per_word * self.weights, self.starts, axis=-1)

    def words(self, sentences: slice) -> slice:
        return slice(*np.searchsorted(self.owners, [sentences.start, sentences.stop]))

    def in_context(self) -> np.ndarray:
        sentences = [tuple(map(clean, self.document.sentence(n).words)) for n in self.sentences]
        vectors = np.concatenate([encoding.words for encoding in load_labse().encode(sentences)])
        return vectors[self.places].astype(np.float32)


@dataclass(eq=False)
class Cover:
    """By one measure of likeness: how well each sentence of one side has each word of the other."""

    here: Details
    there: Details
    # A row for each sentence of the source, and a column for each word of the document.
    forward: np.ndarray
    # A row for each sentence of the document, and a column for each word of the source.
    backward: np.ndarray

    @classmethod
    def of(cls, here: Details, there: Details, alike: np.ndarray, *chance: float) -> "Cover":
        alike[here.stand_ins] = 0
        forward = np.maximum.reduceat(alike, there.starts, axis=1).T
        backward = np.maximum.reduceat(alike, here.starts, axis=0)
        return cls(here, there, above_chance(forward, *chance), above_chance(backward, *chance))

    def at_least(self, likeness: float) -> "Cover":
        """Words this alike count in full, and others not at all."""
        same = ((best >= likeness).astype(np.float32) for best in (self.forward, self.backward))
        return Cover(self.here, self.there, *same)

    def of_sentences(self, before: int = 0, after: int = 0) -> np.ndarray:
        """[i, j]: the share of sentence i that source sentence j has, with those around j."""
        return (self.here.total(_with_neighbours(self.forward, before, after)) / self.here.masses).T

    def of_source_sentences(self, before: int = 0, after: int = 0) -> np.ndarray:
        """[i, j]: the share of source sentence j that sentence i has, with those around i."""
        return self.there.total(_with_neighbours(self.backward, before, after)) / self.there.masses

    def of_stretches(self, sentences: slice, source_sentences: slice) -> tuple[float, float]:
        """The share of each stretch that the other has."""
        ours, theirs = self.here.words(sentences), self.there.words(source_sentences)
        forward = self.forward[source_sentences, ours].max(axis=0)
        backward = self.backward[sentences, theirs].max(axis=0)
        weights, source_weights = self.here.weights[ours], self.there.weights[theirs]
        return (
            float(forward @ weights / weights.sum()),
            float(backward @ source_weights / source_weights.sum()),
        )

    @cached_property
    def fits(self) -> np.ndarray:
        ours, theirs = self.here.masses[:, None], self.there.masses
        shared = np.minimum(self.of_sentences() * ours, self.of_source_sentences() * theirs)
        return fit(shared, ours, theirs)


def fit(shared: np.ndarray, mass: np.ndarray | float, other_mass: np.ndarray) -> np.ndarray:
    """Between containment and equality; the 1 keeps two-word sentences from fitting everything."""
    return shared / (0.7 * np.minimum(mass, other_mass) + 0.3 * np.maximum(mass, other_mass) + 1)


def _with_neighbours(rows: np.ndarray, before: int, after: int) -> np.ndarray:
    best = rows.copy() if before or after else rows
    for step in range(1, before + 1):
        np.maximum(best[step:], rows[:-step], out=best[step:])
    for step in range(1, after + 1):
        np.maximum(best[:-step], rows[step:], out=best[:-step])
    return best


class Grid:
    """A region, aligned. `covers` has one entry for each measure of likeness."""

    def __init__(self, region: Region, *, in_context: bool = False) -> None:
        self.region = region
        self.here = here = Details(region.document, region.sentences, prose_only=True)
        self.there = there = Details(region.source, region.source_sentences)
        near = Cover.of(here, there, word_similarities(here.entries, there.entries))
        self.covers = {"near": near, "same": near.at_least(_SAME)}
        self.fits = near.fits
        if in_context:
            alike = here.in_context() @ there.in_context().T
            self.covers["context"] = Cover.of(here, there, alike, _CHANCE_IN_CONTEXT)
            self.fits = (near.fits + self.covers["context"].fits) / 2

    @property
    def linked(self) -> Cover:
        """What a reader would call shared."""
        return self.covers["near"].at_least(_LINKED)

    @cached_property
    def counterparts(self) -> np.ndarray:
        """For each sentence, the source's that it most likely retells: the best path of fits."""
        steps = np.arange(len(self.there)) - np.arange(len(self.there))[:, None]
        costs = _JUMP * (1 - np.exp(-np.abs(steps - 0.7) / 3)).astype(np.float32)
        best, origins = self.fits[0], []
        for fits in self.fits[1:]:
            paths = best[:, None] - costs
            origins.append(paths.argmax(axis=0))
            best = paths.max(axis=0) + fits
        path = [best.argmax()]
        for origin in reversed(origins):
            path.append(origin[path[-1]])
        return np.array(path[::-1])

    @cached_property
    def counterpart_fits(self) -> np.ndarray:
        return self.fits[np.arange(len(self.here)), self.counterparts]
