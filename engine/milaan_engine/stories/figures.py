"""A number that gave way to another in a retold story, wherever the retelling has moved it.

Sentences pair off too loosely for that. But a faithful rewrite has no number that its source lacks.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from milaan_engine.align.words import above_chance, word_similarities
from milaan_engine.document import Document
from milaan_engine.facts.numbers import Figure, figures_of, is_year, may_be_retold
from milaan_engine.facts.sides import Side as Wording
from milaan_engine.model.lexicon import Entries
from milaan_engine.results import Span
from milaan_engine.stories.kinds import ChangedFact
from milaan_engine.stories.sides import Side

# In words on either side of a number, each of which counts this much of the one before.
_REACH = 12
_FADING = 0.85
# How alike the words around two numbers must be, if the retelling has lost the source's number,
# and if it still has it elsewhere. Chosen on `fitting/subjects` and the benchmark's events.
_ALIKE_IF_LOST = 0.1
_ALIKE_IF_KEPT = 1.0
# Two words for the thing that is counted.
_SAME_THING = 0.5
# A table's rows have more, and are compared as sentences are.
_MOST = 200
# Of each story's numbers in digits, how many and which share the other lacks, in two days' tallies.
_TALLY = 3
_TALLY_SHARE = 0.75


@dataclass(eq=False)
class _Told:
    story: Document
    number: int
    sentence: Wording
    figure: Figure

    @property
    def span(self) -> Span:
        words, start = self.sentence.words, self.story.spans[self.number].start
        return Span(words[self.figure.first].start, words[self.figure.last].end).moved(start)

    @property
    def words(self) -> range:
        """Its places in the story."""
        first = self.story.bounds[self.number]
        return range(first + self.figure.first, first + self.figure.last + 1)

    @cached_property
    def surroundings(self) -> tuple[Entries, np.ndarray]:
        """The content words near it, and how much each counts."""
        story, first, last = self.story, self.words[0], self.words[-1]
        places = np.arange(max(0, first - _REACH), min(len(story.words), last + 1 + _REACH))
        distances = np.maximum(first - places, places - last)
        chosen = (distances > 0) & ~story.traits["stop"][places]
        return story.entries[places[chosen]], _FADING ** (distances[chosen] - 1)

    @property
    def is_in_digits(self) -> bool:
        return self.sentence.folds[self.figure.first][0].isdigit()


def have_other_numbers(one: Document, other: Document) -> bool:
    """Like wording around other numbers is another day's tally. A retelling keeps the numbers."""
    both = [set(story.typed[story.traits["number"]].tolist()) for story in (one, other)]
    shared = len(both[0] & both[1])
    return all(len(own) - shared >= max(_TALLY, _TALLY_SHARE * len(own)) for own in both)


def changed_numbers(earlier: Side, later: Side, *, is_whole: bool) -> list[ChangedFact]:
    """One for each sentence. In partial reuse, only those that are shared can change a number."""
    facts: dict[Span, ChangedFact] = {}
    for x, y in _replacements(earlier, later, is_whole):
        here, there = later.story.spans[x.number], earlier.story.spans[y.number]
        fact = facts.setdefault(here, ChangedFact(["number"], there, here, [], []))
        if fact.earlier == there:
            fact.earlier_words.append(y.span)
            fact.later_words.append(x.span)
    return list(facts.values())


def _replacements(earlier: Side, later: Side, is_whole: bool) -> Iterator[tuple[_Told, _Told]]:
    """The later story's new numbers, each with the earlier's that it stands for."""
    read = later.counted if is_whole else later.shared
    ours = _figures(later.story, read & ~later.verbatim)
    theirs = _figures(earlier.story, earlier.counted) if ours else []
    if max(len(ours), len(theirs)) > _MOST:
        return
    new = [
        x
        for x in ours
        if not any(may_be_retold(y.sentence, y.figure, x.sentence, x.figure) for y in theirs)
    ]
    if not new:
        return
    kept = {told.figure.value for told in _figures(later.story, read)}
    theirs = [y for y in theirs if is_whole or earlier.shared[y.words.start]]
    for x in new:
        leads = {
            _likeness(x, y) - (_ALIKE_IF_KEPT if y.figure.value in kept else _ALIKE_IF_LOST): y
            for y in theirs
            if _are_comparable(x, y, y.figure.value in kept)
        }
        if leads and max(leads) >= 0:
            yield x, leads[max(leads)]


def _figures(story: Document, words: np.ndarray) -> list[_Told]:
    """Those of the sentences that have one of these words."""
    found = []
    for number in np.flatnonzero(story.per_sentence(words)).tolist():
        if story.sentence(number).has_numbers:
            sentence, figures = _read(story.sentence(number).text)
            found += [_Told(story, number, sentence, figure) for figure in figures]
    return found


@lru_cache(maxsize=1 << 10)
def _read(text: str) -> tuple[Wording, list[Figure]]:
    """A story is compared with several others."""
    sentence = Wording(text)
    return sentence, figures_of(sentence)


def _are_comparable(x: _Told, y: _Told, is_kept: bool) -> bool:
    """A reteller works out numbers of her own, such as "two decades", and writes them in words."""
    if not (x.figure.sure and y.figure.sure) or is_year(x.figure) != is_year(y.figure):
        return False
    if x.is_in_digits:
        return True
    ours, theirs = (told.story.entries[told.words.stop : told.words.stop + 1] for told in (x, y))
    alike = word_similarities(ours, theirs)[~ours.traits["stop"]]
    return not is_kept and alike.max(initial=0) >= _SAME_THING


def _likeness(x: _Told, y: _Told) -> float:
    (ours, pulls), (theirs, their_pulls) = x.surroundings, y.surroundings
    alike = above_chance(word_similarities(ours, theirs))
    return float(pulls @ (alike * their_pulls).max(axis=1, initial=0))
