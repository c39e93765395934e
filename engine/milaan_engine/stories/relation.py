"""Comparing two stories."""

from collections import Counter
from itertools import groupby

import numpy as np

from milaan_engine.results import Span
from milaan_engine.scorers.default.features import densest_stretch
from milaan_engine.stories.differences import changed_in, says_more
from milaan_engine.stories.kinds import Coverage, Relation, kind_of
from milaan_engine.stories.matching import (
    SentencePair,
    Side,
    judge_sentences,
    nearest_sentences,
    side_of,
)
from milaan_engine.stories.profile import Profile

# The judge's probability from which a pair of sentences is reuse.
_REUSED = 0.6
# A changed fact lowers that probability. Between whole stories, this share of linked words will do.
_COUNTERPART = 0.5
_COUNTERPART_IN_STEP = 0.35
# Shorter sentences are alike by chance.
_LEAST_WORDS = 7
# With this many changed sentences, and fewer unchanged, two stories fill in one form with other
# facts, as two days' market reports do.
_FORM_LINES = 4
# An outlet may also end story after story on one short tally, with the day's numbers.
_TALLY_LINES = 2
_STEP = 8


def relate(
    earlier: Profile,
    later: Profile,
    boilerplate: tuple[np.ndarray, np.ndarray],
    *,
    same_outlet: bool,
) -> Relation | None:
    """None for independent stories. `boilerplate` marks sentences of the one and the other."""
    if not (earlier.words and later.words):
        return None
    a = side_of(earlier, _either(earlier, later, *boilerplate), later)
    b = side_of(later, _either(later, earlier, *boilerplate[::-1]), earlier)
    translated = earlier.devanagari != later.devanagari
    judged = _judged_while_possible(a, b, translated)
    if judged is None:
        return None
    shared_a, shared_b = _shared_words(a, b, _reused(judged))
    coverage = _coverage(a, shared_a), _coverage(b, shared_b)
    kind = kind_of(*coverage, translated=translated)
    if kind is None:
        return None
    counterparts = _counterparts(a, b, judged, kind != "partial")
    changed = [fact for pair in counterparts if (fact := changed_in(earlier, later, pair))]
    unchanged = len(counterparts) - len(changed) + int(b.twinned.sum())
    lines = _TALLY_LINES if kind == "partial" and same_outlet else _FORM_LINES
    if kind != "duplicate" and len(changed) >= lines and len(changed) > unchanged:
        return None
    adds = kind != "duplicate" or says_more(a, b, judged, same_outlet=same_outlet)
    return Relation(kind, *coverage, changed, adds, _spans(a, shared_a), _spans(b, shared_b))


def _either(story: Profile, other: Profile, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """A footer is boilerplate also where it was copied along with the story."""
    marks = ours | np.isin(story.prints, other.prints[theirs])
    return ours if marks.all() else marks


def _judged_while_possible(a: Side, b: Side, translated: bool) -> list[SentencePair] | None:
    """None as soon as the sentences that may still be reused are too few for any kind.

    Most stories are told apart before any sentence is aligned, and most others halfway.
    """
    places = nearest_sentences(a, b)
    hopeful = {(i, j) for i, j in places if _are_long_enough(a.story, i, b.story, j)}
    judged: list[SentencePair] = []
    step = max(_STEP, len(places) // _STEP)
    for at in range(0, len(places) + 1, step):
        at_most = [_at_most(side, [place[n] for place in hopeful]) for n, side in enumerate((a, b))]
        if kind_of(*at_most, translated=translated) is None:
            return None
        pairs = judge_sentences(a, b, places[at : at + step])
        hopeful -= {(pair.i, pair.j) for pair in pairs if pair.reuse < _REUSED}
        judged += pairs
    return judged


def _are_long_enough(a: Profile, i: int, b: Profile, j: int) -> bool:
    return bool(min(a.lengths[i], b.lengths[j]) >= _LEAST_WORDS)


def _at_most(side: Side, sentences: list[int]) -> Coverage:
    near = np.zeros(len(side.story.spans), bool)
    near[sentences] = True
    shared = int(((side.copied | near[side.story.owners]) & side.counted).sum())
    return Coverage(int(side.counted.sum()), int(side.copied.sum()), shared, shared, len(near))


def _reused(judged: list[SentencePair]) -> list[SentencePair]:
    """A sentence may have been split in two, but it is not the source of a whole list."""
    uses_a: Counter[int] = Counter()
    uses_b: Counter[int] = Counter()
    pairs = []
    for pair in sorted(judged, key=lambda pair: -pair.reuse):
        words = min(len(pair.alignment.a.words), len(pair.alignment.b.words))
        is_free = uses_a[pair.i] < 2 and uses_b[pair.j] < 2
        if pair.reuse >= _REUSED and words >= _LEAST_WORDS and is_free:
            uses_a[pair.i] += 1
            uses_b[pair.j] += 1
            pairs.append(pair)
    return pairs


def _shared_words(a: Side, b: Side, pairs: list[SentencePair]) -> tuple[np.ndarray, np.ndarray]:
    """Whole sentences if they mean the same, and otherwise the stretch that they share."""
    shared = a.copied.copy(), b.copied.copy()
    for pair in pairs:
        for n, (story, number) in enumerate(((a.story, pair.i), (b.story, pair.j))):
            words = shared[n][story.part(number)]
            if 2 * pair.same > pair.reuse:
                words[:] = True
            else:
                linked = np.zeros(len(words), bool)
                linked[[link[n] for link in pair.links]] = True
                weights = story.traits["weight"][story.part(number)]
                words[slice(*densest_stretch(weights.tolist(), linked.tolist()))] = True
    return shared[0] & a.counted, shared[1] & b.counted


def _coverage(side: Side, shared: np.ndarray) -> Coverage:
    counts = side.counted, side.copied, shared, shared & ~side.story.quoted
    sentences = np.count_nonzero(side.story.per_sentence(shared))
    words, copied, in_common, unquoted = (int(chosen.sum()) for chosen in counts)
    return Coverage(words, copied, in_common, unquoted, int(sentences))


def _counterparts(
    a: Side, b: Side, judged: list[SentencePair], lenient: bool
) -> list[SentencePair]:
    """Each sentence with at most one other, the surest first.

    Two lines of a list may be alike but for a number, and neither is a change of the other.
    """
    taken_a, taken_b = a.twinned.copy(), b.twinned.copy()
    sure = {(pair.i, pair.j) for pair in judged if pair.reuse >= _REUSED}
    chosen = []
    for pair in sorted(judged, key=lambda pair: -_likeness(pair)):
        in_step = not sure.isdisjoint([(pair.i - 1, pair.j - 1), (pair.i + 1, pair.j + 1)])
        least = _COUNTERPART_IN_STEP if in_step else _COUNTERPART
        is_reuse = pair.reuse >= _REUSED or (lenient and _likeness(pair) >= least)
        if is_reuse and not (taken_a[pair.i] or taken_b[pair.j]):
            taken_a[pair.i] = taken_b[pair.j] = True
            chosen.append(pair)
    return sorted(chosen, key=lambda pair: pair.j)


def _likeness(pair: SentencePair) -> float:
    alignment = pair.alignment
    a, b = alignment.a, alignment.b
    return float(sum(a.weights[i] + b.weights[j] for i, j in alignment.pairs)) / (a.mass + b.mass)


def _spans(side: Side, shared: np.ndarray) -> list[Span]:
    spans, at = [], 0
    for is_shared, words in groupby(shared.tolist()):
        count = sum(1 for _ in words)
        if is_shared:
            first, last = side.story.word_spans[[at, at + count - 1]].tolist()
            spans.append(Span(first[0], last[1]))
        at += count
    return spans
