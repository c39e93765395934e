"""What the judge sees of a pair. `a` is always the sentence that says less.

A sentence has too few words for numpy to pay, so most of this works on lists.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import log, log1p
from operator import mul

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Postfix, Prefix

from milaan_engine.align.words import Alignment
from milaan_engine.languages import HINDI
from milaan_engine.model.encoder import Encoding
from milaan_engine.model.sentence import Sentence
from milaan_engine.text.word_lists import folded

# One of these closes most clauses.
_AUXILIARIES = folded("है हैं था थे थी थीं is are was were has have had will")
# The place among the word features of whether both sentences are in Hindi.
IN_HINDI = 1
_RARE = 0.8
# The best window is searched in quadratic time, so only this many letters are.
_WINDOW_LETTERS = 400


def word_features(alignment: Alignment) -> list[float]:
    """Features that need no transformer."""
    a, b = alignment.a, alignment.b
    linked_a, linked_b = [0.0] * len(a.words), [0.0] * len(b.words)
    for i, j in alignment.pairs:
        linked_a[i] = linked_b[j] = alignment.similarities.item(i, j)
    features = [
        float(alignment.translated),
        float(a.language == b.language == HINDI),
        log(a.mass / b.mass),
        log(len(a.words) / len(b.words)),
        log1p(sum(map(mul, a.weights.tolist(), linked_a))),
        float(a.vector @ b.vector),
        Prefix.similarity(a.folds, b.folds) / len(a.words),
        Postfix.similarity(a.folds, b.folds) / len(a.words),
        *_order(alignment),
        *_letters(" ".join(a.folds), " ".join(b.folds)),
        *_added_sentences(a, b, linked_b),
    ]
    in_order = LCSseq.similarity(a.traits["stem"].tolist(), b.traits["stem"].tolist())
    shares = zip(
        _overlap(set(pairwise(a.folds)), set(pairwise(b.folds))),
        _overlap(set(a.folds), set(b.folds)),
        strict=True,
    )
    sides = ((a, linked_a, 1), (b, linked_b, 0))
    for (sentence, linked, axis), shared in zip(sides, shares, strict=True):
        features += [
            *shared,
            in_order / len(sentence.words),
            _mean(sentence, alignment.spellings.max(axis=axis)),
            _mean(sentence, alignment.similarities.max(axis=axis)),
            *_left_over(sentence, linked),
        ]
    return features


def _order(alignment: Alignment) -> list[float]:
    """How far the links keep their order, and how they fall into unbroken runs."""
    longest = length = runs = min(1, len(alignment.pairs))
    forward = 0
    for (i, j), (next_i, next_j) in pairwise(alignment.pairs):
        goes_on = next_i == i + 1 and next_j == j + 1
        length = length + 1 if goes_on else 1
        longest, runs, forward = max(longest, length), runs + (not goes_on), forward + (j < next_j)
    return [
        forward / max(1, len(alignment.pairs) - 1),
        longest / len(alignment.a.words),
        longest / len(alignment.b.words),
        log1p(longest),
        log1p(runs),
    ]


def _letters(a: str, b: str) -> list[float]:
    return [
        float(a in b and a != b),
        log(len(a)),
        log(len(b)),
        fuzz.partial_ratio(a[:_WINDOW_LETTERS], b[:_WINDOW_LETTERS]) / 100,
        fuzz.ratio(a, b) / 100,
        fuzz.token_set_ratio(a, b) / 100,
        fuzz.token_sort_ratio(a, b) / 100,
    ]


def _added_sentences(a: Sentence, b: Sentence, linked: list[float]) -> tuple[float, float]:
    """How many more sentences `b` has, and the linked share of the least linked one."""
    weights = b.weights.tolist()
    shared = [weight if link else 0.0 for weight, link in zip(weights, linked, strict=True)]
    least = min(sum(shared[part]) / (sum(weights[part]) + 1e-6) for part in b.parts)
    return min(2, max(0, len(b.parts) - len(a.parts))), least


def _left_over(sentence: Sentence, linked: list[float]) -> list[float]:
    """The sentence's make-up, and where it says what the other does not."""
    weights, stop = sentence.weights.tolist(), sentence.traits["stop"].tolist()
    unlinked = gap = longest_gap = rare = number = 0.0
    for weight, link, word in zip(weights, linked, sentence.folds, strict=True):
        if link:
            gap = 0
        else:
            unlinked, gap, rare = unlinked + weight, gap + weight, rare + (weight > _RARE)
            longest_gap, number = max(longest_gap, gap), number or word[0].isdigit()
    first, last = densest_stretch(weights, linked)
    auxiliaries = sum(map(_AUXILIARIES.__contains__, sentence.folds))
    ends = sum(weights[:first]), sum(weights[last:])
    content = [link for link, is_stop in zip(linked, stop, strict=True) if not is_stop]
    return [
        sum(map(mul, weights, linked)) / sentence.mass,
        *map(log1p, (sentence.mass, unlinked, longest_gap, *ends, rare, auxiliaries)),
        sum(weights[first:last]) / sentence.mass,
        sum(stop) / len(stop),
        # Hindi ends on its verb.
        content[-2:].count(0),
        number,
    ]


def encoder_features(alignment: Alignment, a: Encoding, b: Encoding) -> list[float]:
    in_context = a.words.astype(np.float32) @ b.words.astype(np.float32).T
    features = [float(a.sentence @ b.sentence)]
    for sentence, axis in ((alignment.a, 1), (alignment.b, 0)):
        best = in_context.max(axis=axis)
        features += [_mean(sentence, best), best.mean(), _mean(sentence, best < 0.5), best.std()]
    return features


def densest_stretch(weights: Sequence[float], linked: Sequence[float]) -> tuple[int, int]:
    """The stretch of words in which the linked ones outweigh the others by the most."""
    stretch, best, first, lead = (0, 0), 0.0, 0, 0.0
    for end, (weight, link) in enumerate(zip(weights, linked, strict=True), 1):
        lead += weight if link else -0.7 * weight
        if lead < 0:
            first, lead = end, 0.0
        elif lead > best:
            stretch, best = (first, end), lead
    return stretch


def _mean(sentence: Sentence, per_word: np.ndarray) -> float:
    return float(sentence.weights @ per_word) / sentence.mass


def _overlap(a: set, b: set) -> tuple[float, float]:
    shared = len(a & b)
    return shared / max(1, len(a)), shared / max(1, len(b))
