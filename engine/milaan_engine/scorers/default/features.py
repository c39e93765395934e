"""What the judge sees of a pair. `a` is always the sentence that says less."""

from itertools import pairwise
from math import log

import numpy as np
from rapidfuzz.distance import LCSseq, Postfix, Prefix

from milaan_engine.model.encoder import Encoding
from milaan_engine.model.sentence import Sentence
from milaan_engine.scorers.default.alignment import Alignment
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.word_lists import folded

# One of these closes most clauses.
_AUXILIARIES = folded("है हैं था थे थी थीं is are was were has have had will")
_RARE = 0.8


def word_features(alignment: Alignment) -> list[float]:
    """Features that need no transformer."""
    a, b = alignment.a, alignment.b
    linked_a, linked_b = np.zeros(len(a.words)), np.zeros(len(b.words))
    for i, j in alignment.pairs:
        linked_a[i] = linked_b[j] = alignment.similarities[i, j]
    features = [
        float(alignment.translated),
        float(a.devanagari and b.devanagari),
        log(a.mass / b.mass),
        log(len(a.words) / len(b.words)),
        log(1 + a.weights @ linked_a),
        float(a.vector @ b.vector),
        Prefix.similarity(a.folds, b.folds) / len(a.words),
        Postfix.similarity(a.folds, b.folds) / len(a.words),
        sum(p[1] < q[1] for p, q in pairwise(alignment.pairs)) / max(1, len(alignment.pairs) - 1),
        *_added_sentences(a, b, linked_b > 0),
    ]
    in_order = LCSseq.similarity(a.traits["stem"].tolist(), b.traits["stem"].tolist())
    shares = zip(
        _overlap(set(pairwise(a.folds)), set(pairwise(b.folds))),
        _overlap(_letter_triples(a), _letter_triples(b)),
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
            _mean(sentence, linked),
            *_left_over(sentence, linked == 0),
        ]
    return features


def _added_sentences(a: Sentence, b: Sentence, linked: np.ndarray) -> tuple[float, float]:
    """How many more sentences `b` has, and the linked share of the least linked one."""
    ends = [end for _, end in split_sentences(b.text)]
    owners = np.searchsorted(ends, [start for start, _ in b.spans], side="right")
    shares = np.bincount(owners, b.weights * linked) / (np.bincount(owners, b.weights) + 1e-6)
    return min(2, max(0, len(ends) - len(split_sentences(a.text)))), shares.min()


def _left_over(sentence: Sentence, unlinked: np.ndarray) -> list[float]:
    """The sentence's make-up, and where it says what the other does not."""
    weights, stop = sentence.weights, sentence.traits["stop"]
    first, last = densest_stretch(weights, ~unlinked)
    amounts = [
        sentence.mass,
        weights @ unlinked,
        _longest_gap(weights, unlinked),
        weights[:first].sum(),
        weights[last:].sum(),
        np.count_nonzero(unlinked & (weights > _RARE)),
        sum(word in _AUXILIARIES for word in sentence.folds),
    ]
    return [
        *(log(1 + amount) for amount in amounts),
        weights[first:last].sum() / sentence.mass,
        np.count_nonzero(stop) / len(stop),
        # Hindi ends on its verb.
        float(unlinked[~stop][-2:].sum()),
        float((sentence.traits["number"] & unlinked).any()),
    ]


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
