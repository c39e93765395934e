"""The default scorer: align the words, then judge the alignment with small fitted networks."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from milaan_engine.align.words import Alignment
from milaan_engine.errors import MilaanError, Worded
from milaan_engine.facts import changed_facts
from milaan_engine.model.sentence import Sentence, look_up_sentences
from milaan_engine.results import Comparison, Link
from milaan_engine.scorers.default.features import word_features
from milaan_engine.scorers.default.judge import LABELS, Judge, align, encode, load_judge

MOST_WORDS = 1_000
_BATCH = 500
# With a negation or swapped roles, at best a part of the meaning is shared.
_CONTRADICTION = 3.0


class DefaultScorer:
    def __init__(self, judge: Judge | None = None) -> None:
        self._judge = judge or load_judge()

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Comparison]:
        comparisons = []
        for at in range(0, len(pairs), _BATCH):
            sentences = look_up_sentences([s for pair in pairs[at : at + _BATCH] for s in pair])
            for sentence in sentences:
                _require_sentence(sentence)
            comparisons += _compare(self._judge, sentences[::2], sentences[1::2])
        return comparisons


def _require_sentence(sentence: Sentence) -> None:
    if not sentence.words:
        raise MilaanError("a sentence has no words", "empty")
    if len(sentence.words) > MOST_WORDS:
        raise MilaanError(
            Worded(
                "a sentence has over {most:,} words; compare documents with a check",
                most=MOST_WORDS,
            ),
            "too-large",
        )


def _compare(judge: Judge, firsts: list[Sentence], seconds: list[Sentence]) -> list[Comparison]:
    alignments = list(map(align, firsts, seconds))
    words = np.array([word_features(alignment) for alignment in alignments])
    encoded = encode(list(compress(alignments, judge.doubts(words))))
    return list(map(_comparison, firsts, alignments, *judge.decide(words, encoded)))


def _comparison(
    first: Sentence, alignment: Alignment, probabilities: np.ndarray, score: float
) -> Comparison:
    a, b = alignment.a, alignment.b
    links = alignment.links()
    changes = changed_facts(a.text, b.text, links)
    label = LABELS[probabilities[:2].argmax() if probabilities[2] <= 0.5 else 2]
    if "negation" in changes or "roles" in changes:
        label, score = "SP" if label == "P" else label, min(score, _CONTRADICTION)
    elif sorted(a.folds) == sorted(b.folds):
        label = "P"
        score = 5.0 if a.folds == b.folds else score
    if first is not a:
        links = sorted((Link(link.b, link.a, link.kind) for link in links), key=lambda x: x.a)
    return Comparison(round(float(score), 2), label, links, changes)
