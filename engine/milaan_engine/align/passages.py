"""A passage's ends: in the document, from its sentences' odds, and then in the source."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from milaan_engine.align.cover import Grid
from milaan_engine.align.regions import Region

# What it costs, in log odds, for a passage to begin or to end inside a region.
_END_COST = 1.5
_SUREST = 4.0
# A passage opens and closes on sentences with this share of its median fit.
_LIKE_THE_REST = 0.35
# A source sentence that fits this well belongs to the stretch; each one skipped counts against it.
_TOLD = 0.12
_SKIPPED = 0.02
# One that fits this well, and has this share of the median fit, belongs to it however far it lies.
_CLEARLY_TOLD = 0.35
_LIKE_THE_BEST = 0.65
# A summary tells a stretch that says this many times as much.
_CONDENSED = 1.8
# In characters of the source.
_APART = 600
# From this fit on, a sentence is shown beside its counterpart.
_PAIRED = 0.13
# A second source sentence must add this share of the sentence to be taken as merged into it.
_MERGED = 0.17


@dataclass(eq=False)
class Passage:
    """Sentences are numbered from the first of the grid."""

    grid: Grid
    sentences: slice
    # For every sentence of the grid, the log odds that it was taken.
    region_odds: np.ndarray
    # The log odds that it was taken from its stretch of the source.
    odds: float = 0.0

    @property
    def strength(self) -> float:
        """How much of the source it has."""
        return float((self.grid.counterpart_fits * self.grid.here.masses)[self.sentences].sum())

    @property
    def condenses(self) -> bool:
        """Whether its counterparts lie far apart, as a summary's do."""
        there = self.grid.counterparts[self.sentences]
        told = self.grid.there.masses[there.min() : there.max() + 1].sum()
        return bool(told >= _CONDENSED * self.grid.here.masses[self.sentences].sum())

    @property
    def words(self) -> tuple[int, int]:
        """Its own, and those of its stretch of the source."""
        region = self.region()
        return (
            int(region.document.lengths[region.sentences].sum()),
            int(region.source.lengths[region.source_sentences].sum()),
        )

    @cached_property
    def source_sentences(self) -> slice:
        """The stretch that holds the counterparts, less those that stray too far."""
        grid = self.grid
        gains = np.full(len(grid.there), -_SKIPPED)
        told = np.maximum(grid.counterpart_fits[self.sentences] - _TOLD, 0.01) + _SKIPPED
        np.add.at(gains, grid.counterparts[self.sentences], told)
        totals = np.append(0, gains.cumsum())
        last = int((totals - np.minimum.accumulate(totals)).argmax())
        first = int(totals[:last].argmin())
        clear = max(
            _CLEARLY_TOLD, _LIKE_THE_BEST * np.median(grid.counterpart_fits[self.sentences])
        )
        for number, there in self._pairs:
            if (there.start < last and there.stop > first) or grid.counterpart_fits[
                number
            ] >= clear:
                first, last = min(first, there.start), max(last, there.stop)
        return slice(first, last)

    def firm_part(self, odds: float) -> "Passage":
        """An end inside a paragraph moves in, to the nearest sentence with these odds."""
        first, last, opens = self.sentences.start, self.sentences.stop, self.grid.here.paragraphs
        firm = (first + np.flatnonzero(self.region_odds[self.sentences] >= odds)).tolist()
        if len(firm) < 2:
            return self
        ends = first if opens[first] else firm[0], last if opens[last] else firm[-1] + 1
        return replace(self, sentences=slice(*ends))

    def parts(self) -> Iterator["Passage"]:
        """One for each stretch of the source, where it retells several that lie far apart."""
        grid, sentences = self.grid, self.sentences
        spans = np.array(grid.region.source.spans)[grid.region.source_sentences][grid.counterparts]
        for cut in range(sentences.start + 2, sentences.stop - 1):
            halves = slice(sentences.start, cut), slice(cut, sentences.stop)
            first, second = (spans[half] for half in halves)
            if max(first.min() - second.max(), second.min() - first.max()) >= _APART:
                parts = [replace(self, sentences=half) for half in halves]
                if not any(part.condenses for part in parts):
                    yield from parts
                    return
        yield self

    def region(self, margin: int = 0) -> Region:
        """The passage and its stretch, with this many sentences more at each end."""

        def widened(part: slice, within: range) -> range:
            return within[max(0, part.start - margin) : part.stop + margin]

        whole = self.grid.region
        return replace(
            whole,
            sentences=widened(self.sentences, whole.sentences),
            source_sentences=widened(self.source_sentences, whole.source_sentences),
        )

    def pairs(self) -> list[tuple[int, range]]:
        """Each sentence that has a counterpart in the stretch, by their documents' numbers."""
        region, stretch = self.grid.region, self.source_sentences
        return [
            (region.sentences[number], region.source_sentences[there])
            for number, there in self._pairs
            if stretch.start <= there.start and there.stop <= stretch.stop
        ]

    @cached_property
    def _pairs(self) -> list[tuple[int, slice]]:
        grid, near = self.grid, self.grid.covers["near"]
        by_one, by_two = near.of_sentences(), near.of_sentences(0, 1)
        pairs = []
        for number in range(self.sentences.start, self.sentences.stop):
            if grid.counterpart_fits[number] >= _PAIRED:
                there = int(grid.counterparts[number])
                first = (
                    there - 1
                    if there and by_two[number, there - 1] > by_two[number, there]
                    else there
                )
                is_merged = by_two[number, first] - by_one[number, there] >= _MERGED
                pairs.append(
                    (number, slice(first, first + 2) if is_merged else slice(there, there + 1))
                )
        return pairs


def find_passages(grid: Grid, odds: np.ndarray, leniency: float) -> list[Passage]:
    """The runs of sentences whose odds, less the cost of their ends, add up to the most."""
    # A short sentence says little either way.
    gains = (odds + leniency).clip(-_SUREST, _SUREST) * np.sqrt(grid.here.masses.clip(max=6) / 4)
    outside, inside = 0.0, -_END_COST / 2
    switched = []
    for gain in gains.tolist():
        switched.append((inside - _END_COST > outside, outside - _END_COST > inside))
        outside, inside = max(outside, inside - _END_COST), max(inside, outside - _END_COST) + gain
    state = inside - _END_COST / 2 > outside
    within = []
    for came_from_other in reversed(switched):
        within.append(state)
        state ^= came_from_other[state]
    edges = np.flatnonzero(np.diff([False, *within[::-1], False])).reshape(-1, 2).tolist()
    runs = (_trimmed(grid, first, last) for first, last in edges)
    return [Passage(grid, run, odds) for run in runs if run.stop - run.start > 1]


def _trimmed(grid: Grid, first: int, last: int) -> slice:
    """Its neighbours' odds can draw in a sentence that is nothing like them, even in language."""
    fits, languages = grid.counterpart_fits[first:last], grid.here.languages[first:last]
    own = languages == np.bincount(languages, fits + 1e-6).argmax()
    fitting = np.flatnonzero(own & (fits >= _LIKE_THE_REST * np.median(fits[own])))
    return slice(first + int(fitting[0]), first + int(fitting[-1]) + 1)
