"""What two stories share, as a check's matcher finds it: copies, then derived passages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from milaan_engine.align.passages import Passage
from milaan_engine.align.regions import Region
from milaan_engine.align.words import Alignment
from milaan_engine.document import WINDOW_WORDS, Document
from milaan_engine.judge.passages import load_passage_judge
from milaan_engine.model.pieces import unit
from milaan_engine.model.sentence import main_languages
from milaan_engine.report.quotations import find_quotations
from milaan_engine.search.scope import SourceRun
from milaan_engine.stories.agencies import credit_spans

# In words. A longer story is aligned part by part, so that its cost follows its length.
_PART = 500
_SOURCE_PART = 1_000
# In log odds, by the words alone. Chosen on the subjects that the judge is fitted on.
_DERIVED = 0.0


class Side:
    """One story of a pair. The arrays have an entry for each word, unless they say otherwise."""

    def __init__(self, story: Document, boilerplate: np.ndarray, other: Document) -> None:
        self.story = story
        # For each sentence: whether it is boilerplate, and whether the other story has just it.
        self.boilerplate = boilerplate
        self.twinned = np.isin(story.prints, other.prints)
        self.copied = np.zeros(len(story.words), bool)
        self.derived = np.zeros(len(story.words), bool)

    @cached_property
    def credits(self) -> np.ndarray:
        return self.story.within(credit_spans(self.story.text))

    @cached_property
    def quoted(self) -> np.ndarray:
        return self.story.within(find_quotations(self.story.text))

    @cached_property
    def counted(self) -> np.ndarray:
        return ~self.boilerplate[self.story.owners] & ~self.credits

    @property
    def shared(self) -> np.ndarray:
        return (self.copied | self.derived) & self.counted

    @property
    def body(self) -> range:
        """Its sentences, less the boilerplate at its head and its foot."""
        own = np.flatnonzero(~self.boilerplate)
        return range(own[0], own[-1] + 1)


@dataclass(eq=False)
class Counterparts:
    """One or two sentences of the earlier story, aligned with one of the later."""

    earlier: range
    later: int
    alignment: Alignment

    @cached_property
    def likeness(self) -> float:
        a, b = self.alignment.a, self.alignment.b
        linked = sum(a.weights[i] + b.weights[j] for i, j in self.alignment.pairs)
        return float(linked) / (a.mass + b.mass)


def language_of(story: Document) -> int:
    return int(main_languages(story.traits, story.bounds[[0, -1]])[0])


def mark_copies(a: Side, b: Side, copies: list[SourceRun]) -> None:
    for _, first, last, shift in copies:
        b.copied[first:last] = a.copied[first + shift : last + shift] = True


def derived_passages(a: Side, b: Side) -> list[Passage]:
    """The stretches of the later story that retell the earlier. No transformer runs."""
    proposals = (p for region in _regions(a, b) for p in load_passage_judge().propose(region))
    return [passage for passage in proposals if passage.odds > _DERIVED]


def mark_passages(a: Side, b: Side, passages: list[Passage]) -> None:
    for region in (passage.region() for passage in passages):
        for side, sentences in ((a, region.source_sentences), (b, region.sentences)):
            side.derived[side.story.part(sentences.start, sentences.stop)] = True


def _regions(a: Side, b: Side) -> Iterator[Region]:
    later, body = b.story, b.body
    cuts = later.cut(_PART).clip(body.start, body.stop).tolist()
    for part in map(range, cuts[:-1], cuts[1:]):
        if (b.counted & ~b.copied)[later.part(part.start, part.stop)].any():
            yield Region(later, part, 0, a.story, _nearest_part(a, later, part))


def _nearest_part(source: Side, later: Document, part: range) -> range:
    story, width = source.story, _SOURCE_PART // WINDOW_WORDS
    if len(story.windows) - 1 <= width:
        return source.body
    sums = np.add.reduceat(story.sums, story.windows[:-1])
    alike = later.vectors[part.start : part.stop] @ unit(sums).T
    votes = np.bincount(alike.argmax(axis=1), alike.max(axis=1), len(sums))
    first = np.convolve(votes, np.ones(width), "valid").argmax()
    return range(story.windows[first], story.windows[first + width])


def counterparts(
    a: Side, b: Side, copies: list[SourceRun], passages: list[Passage]
) -> list[Counterparts]:
    """The sentences that the copies and passages set side by side, unless both have twins."""
    places = {(range(i, i + 1), j) for i, j in _along(a.story, b.story, copies)}
    places |= {(there, j) for passage in passages for j, there in passage.pairs()}
    return [
        Counterparts(i, j, Alignment(a.story.sentence(i.start, len(i)), b.story.sentence(j)))
        for i, j in sorted(places, key=lambda place: (place[1], place[0].start, place[0].stop))
        if not (a.twinned[i].all() and b.twinned[j])
        if not (a.boilerplate[i].all() or b.boilerplate[j])
    ]


def _along(earlier: Document, later: Document, copies: list[SourceRun]) -> set[tuple[int, int]]:
    """Each sentence of either story, with the one that has the most of its copied words."""
    words: Counter[tuple[int, int]] = Counter()
    for _, first, last, shift in copies:
        theirs = earlier.owners[first + shift : last + shift].tolist()
        words.update(zip(theirs, later.owners[first:last].tolist(), strict=True))
    fewest_first = [pair for pair, _ in reversed(words.most_common())]
    return {pair for n in (0, 1) for pair in {pair[n]: pair for pair in fewest_first}.values()}
