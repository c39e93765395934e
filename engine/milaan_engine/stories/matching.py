"""What two stories share, as a check's matcher finds it: copies, then derived passages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import LCSseq

from milaan_engine.align.copies import copies_between
from milaan_engine.align.cover import Grid
from milaan_engine.align.pairs import COPIED_SHARE
from milaan_engine.align.passages import Passage
from milaan_engine.align.regions import Region
from milaan_engine.align.words import Alignment
from milaan_engine.document import WINDOW_WORDS, Document
from milaan_engine.model.pieces import unit
from milaan_engine.stories.sides import Side

# In words. A longer story is aligned part by part, so that its cost follows its length.
_PART = 700
_SOURCE_PART = 1_000
# What a sentence's best cosine gains by chance among twice as many sentences.
_CHANCE = 0.04
# In a retold story, a sentence that fits no other this well is its own.
_TOLD = 0.15

# One or two sentences of the earlier story, and one of the later.
Place = tuple[range, int]


@dataclass(eq=False)
class Counterparts:
    earlier: range
    later: int
    alignment: Alignment

    @cached_property
    def likeness(self) -> float:
        a, b = self.alignment.a, self.alignment.b
        linked = sum(a.weights[i] + b.weights[j] for i, j in self.alignment.pairs)
        return float(linked) / (a.mass + b.mass)


def mark_copies(a: Side, b: Side) -> set[Place]:
    """Returns each sentence of either story, with the one that has most of its copied words."""
    words: Counter[tuple[int, int]] = Counter()
    for _, first, last, shift in copies_between(b.story, a.story):
        here, there = slice(first, last), slice(first + shift, last + shift)
        b.verbatim[here] = b.copied[here] = a.verbatim[there] = a.copied[there] = True
        words.update(
            zip(a.story.owners[there].tolist(), b.story.owners[here].tolist(), strict=True)
        )
    fewest_first = [pair for pair, _ in reversed(words.most_common())]
    pairs = {pair for n in (0, 1) for pair in {pair[n]: pair for pair in fewest_first}.values()}
    for i, j in pairs:
        there, here = a.story.part(i, i + 1), b.story.part(j, j + 1)
        same = LCSseq.similarity(a.story.typed[there].tolist(), b.story.typed[here].tolist())
        for copied in (a.copied[there], b.copied[here]):
            copied |= same >= COPIED_SHARE * len(copied)
    return {(range(i, i + 1), j) for i, j in pairs}


def mark_passages(a: Side, b: Side, passages: list[Passage]) -> None:
    a.derived[:] = b.derived[:] = False
    for region in (passage.region() for passage in passages):
        for side, sentences in ((a, region.source_sentences), (b, region.sentences)):
            side.derived[side.story.part(sentences.start, sentences.stop)] = True


def mark_retold(a: Side, b: Side, passages: list[Passage]) -> None:
    for grid in (passage.grid for passage in passages):
        for side, details, axis in ((a, grid.there, 0), (b, grid.here, 1)):
            own, told = details.sentences, grid.fits.max(axis=axis) >= _TOLD
            words = side.story.part(own.start, own.stop)
            side.derived[words] |= told.repeat(side.story.lengths[own])


def regions_of(a: Side, b: Side, wanted: np.ndarray) -> list[Region]:
    """Each part of the later story with a wanted sentence, beside the likest of the earlier."""
    cuts = b.story.cut(_PART).clip(b.body.start, b.body.stop).tolist()
    parts = [part for part in map(range, cuts[:-1], cuts[1:]) if wanted[part].any()]
    is_long = len(a.story.words) > _SOURCE_PART
    stretches = _likest(a.story, b.story, parts) if is_long else [a.body] * len(parts)
    return [
        Region(b.story, part, 0, a.story, stretch)
        for part, stretch in zip(parts, stretches, strict=True)
    ]


def _likest(source: Document, story: Document, parts: list[range]) -> Iterable[range]:
    windows = unit(np.add.reduceat(source.sums, source.windows[:-1]))
    width = min(len(windows), _SOURCE_PART // WINDOW_WORDS)
    for part in parts:
        alike = story.vectors[part] @ windows.T
        votes = np.bincount(alike.argmax(axis=1), alike.max(axis=1), len(windows))
        first = np.convolve(votes, np.ones(width), "valid").argmax()
        yield range(source.windows[first], source.windows[first + width])


def nearness(regions: list[Region], words: float) -> float:
    """Of the words that lie nearest to the source, their sentences' mean cosine above chance."""
    cosines = []
    for region in regions:
        alike = region.document.vectors[region.sentences]
        alike = alike @ region.source.vectors[region.source_sentences].T
        best = alike.max(axis=1) - _CHANCE * np.log2(alike.shape[1])
        cosines.append(best.repeat(region.document.lengths[region.sentences]))
    return _mean_of_the_best(cosines, words)


def fit_of_the_best(grids: list[Grid], words: float) -> float:
    """The same of aligned sentences."""
    lengths = (grid.region.document.lengths[grid.region.sentences] for grid in grids)
    fits = [grid.fits.max(axis=1).repeat(own) for grid, own in zip(grids, lengths, strict=True)]
    return _mean_of_the_best(fits, words)


def _mean_of_the_best(per_word: list[np.ndarray], words: float) -> float:
    return float(np.sort(np.concatenate(per_word))[-int(words) :].mean())


def counterparts(a: Side, b: Side, places: set[Place]) -> list[Counterparts]:
    """Aligned word by word, unless both have twins or one is boilerplate."""
    return [
        Counterparts(i, j, Alignment(a.story.sentence(i.start, len(i)), b.story.sentence(j)))
        for i, j in sorted(places, key=lambda place: (place[1], place[0].start, place[0].stop))
        if not (a.twinned[i].all() and b.twinned[j])
        if not (a.boilerplate[i].all() or b.boilerplate[j])
    ]
