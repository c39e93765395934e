"""From an alignment to label probabilities and a score. Only doubtful pairs are encoded."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import get_type_hints

import numpy as np

from milaan_engine.align.words import Alignment
from milaan_engine.fitted.network import KernelMachine, Network, softmax
from milaan_engine.model.encoder import Encoder, load_labse, load_minilm
from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Label
from milaan_engine.scorers.default.features import IN_HINDI, encoder_features
from milaan_engine.text.folds import clean

LABELS: tuple[Label, ...] = ("P", "SP", "NP")
# Where the words alone are this sure, the transformers have little to add.
_SURE_OF_REUSE = 0.95
_SURE_OF_LABEL = 0.7


@dataclass(frozen=True)
class Judge:
    word_label: Network
    word_score: Network
    encoder_label: Network
    encoder_score: Network
    # Fitted on Hindi alone, and heard beside the networks, which have learnt from all languages.
    hindi_label: KernelMachine
    hindi_score: KernelMachine

    def doubts(self, words: np.ndarray) -> np.ndarray:
        same, part, _ = self.word_label.probabilities(words).T
        return (same + part < _SURE_OF_REUSE) | (np.maximum(same, part) < _SURE_OF_LABEL)

    def decide(self, words: np.ndarray, encoded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Label probabilities and scores. `encoded` has a row for each doubtful pair."""
        probabilities, scores = self.word_label.probabilities(words), self.word_score(words)
        doubtful = self.doubts(words)
        if doubtful.any():
            both = np.hstack([words[doubtful], encoded])
            probabilities[doubtful] = self.encoder_label.probabilities(both)
            scores[doubtful] = self.encoder_score(both)
            is_hindi = words[:, IN_HINDI] > 0
            heard, both = doubtful & is_hindi, both[is_hindi[doubtful]]
            probabilities[heard] = (probabilities[heard] + softmax(self.hindi_label(both))) / 2
            scores[heard] = (scores[heard] + self.hindi_score(both)) / 2
        return probabilities, np.clip(scores[:, 0], 0, 5)


@cache
def load_judge() -> Judge:
    return Judge(*(kind.load(name) for name, kind in get_type_hints(Judge).items()))


def align(a: Sentence, b: Sentence) -> Alignment:
    """The pair in one fixed order, so that swapping its sentences changes nothing."""
    return Alignment(*sorted((a, b), key=lambda sentence: (sentence.mass, sentence.folds)))


def encode(alignments: Sequence[Alignment]) -> np.ndarray:
    """LaBSE learnt from translations, and MiniLM from paraphrases. They err on different pairs."""
    if not alignments:
        return np.empty((0, 0))
    return np.hstack([encode_with(model, alignments) for model in (load_labse(), load_minilm())])


def encode_with(encoder: Encoder, alignments: Sequence[Alignment]) -> np.ndarray:
    sentences = [s for alignment in alignments for s in (alignment.a, alignment.b)]
    encodings = encoder.encode([tuple(map(clean, s.words)) for s in sentences])
    return np.array(list(map(encoder_features, alignments, encodings[::2], encodings[1::2])))
