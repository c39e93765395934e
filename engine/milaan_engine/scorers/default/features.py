"""What the judge sees of a pair. `a` is always the sentence that says less."""

from itertools import pairwise
from math import log

import numpy as np
from rapidfuzz.distance import LCSseq

from milaan_engine.model.encoder import Encoding
from milaan_engine.model.pieces import unit
from milaan_engine.model.sentence import Sentence
from milaan_engine.scorers.default.alignment import Alignment


def word_features(alignment: Alignment) -> list[float]:
    """Features that need no transformer."""
    a, b = alignment.a, alignment.b
    linked_a, linked_b = np.zeros(len(a.words)), np.zeros(len(b.words))
    for i, j in alignment.pairs:
        linked_a[i] = linked_b[j] = alignment.similarities[i, j]
    in_order = LCSseq.similarity(a.traits["stem"].tolist(), b.traits["stem"].tolist())
    features = [
        float(alignment.translated),
        float(a.devanagari and b.devanagari),
        log(a.mass / b.mass),
        log(len(a.words) / len(b.words)),
        float(unit(a.weights @ a.entries.vectors) @ unit(b.weights @ b.entries.vectors)),
    ]
    shares = zip(
        _overlap(set(pairwise(a.folds)), set(pairwise(b.folds))),
        _overlap(_letter_triples(a), _letter_triples(b)),
        _overlap(set(a.folds), set(b.folds)),
        strict=True,
    )
    sides = ((a, linked_a, 1), (b, linked_b, 0))
    for (sentence, linked, axis), shared in zip(sides, shares, strict=True):
        weights, unlinked = sentence.weights, linked == 0
        first, last = densest_stretch(weights, ~unlinked)
        features += [
            *shared,
            log(1 + sentence.mass),
            in_order / len(sentence.words),
            _mean(sentence, alignment.spellings.max(axis=axis)),
            _mean(sentence, alignment.similarities.max(axis=axis)),
            _mean(sentence, linked),
            log(1 + weights @ unlinked),
            log(1 + _longest_gap(weights, unlinked)),
            weights[first:last].sum() / sentence.mass,
            float((sentence.traits["number"] & unlinked).any()),
        ]
    return features


def encoder_features(alignment: Alignment, a: Encoding, b: Encoding) -> list[float]:
    in_context = a.words.astype(np.float32) @ b.words.astype(np.float32).T
    features = [float(a.sentence @ b.sentence)]
    for sentence, axis in ((alignment.a, 1), (alignment.b, 0)):
        best = in_context.max(axis=axis)
        features += [_mean(sentence, best), best.mean(), _mean(sentence, best < 0.5), best.std()]
    return features


def densest_stretch(weights: np.ndarray, linked: np.ndarray) -> tuple[int, int]:
    """The stretch of words in which the linked ones outweigh the others by the most."""
    running = np.concatenate([[0], np.cumsum(np.where(linked, weights, -0.7 * weights))])
    last = int(np.argmax(running - np.minimum.accumulate(running)))
    return int(np.argmin(running[: last + 1])), last


def _mean(sentence: Sentence, per_word: np.ndarray) -> float:
    return float(sentence.weights @ per_word) / sentence.mass


def _overlap(a: set, b: set) -> tuple[float, float]:
    shared = len(a & b)
    return shared / max(1, len(a)), shared / max(1, len(b))


def _letter_triples(sentence: Sentence) -> set[str]:
    letters = f" {' '.join(sentence.folds)} "
    return {letters[at : at + 3] for at in range(len(letters) - 2)}


def _longest_gap(weights: np.ndarray, unlinked: np.ndarray) -> float:
    gaps = np.cumsum(~unlinked)
    return float(np.bincount(gaps, weights * unlinked).max())
