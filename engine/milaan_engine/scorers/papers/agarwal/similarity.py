"""Word similarity (4.1.1): the same lemma, else Hindi WordNet, else word2vec."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from milaan_engine.scorers.papers.agarwal.paninian import Sentence, Word
from milaan_engine.scorers.papers.resources.vectors import Vectors
from milaan_engine.scorers.papers.resources.wordnet import WordNet

SAME, BY_WORDNET, BY_VECTORS = 1.0, 0.9, 0.8
COSINE_THRESHOLD = 0.8


def lemma_key(vectors: Vectors, word: Word) -> str:
    """word2vec knows running words, and a lemma such as a verb's root may not be one."""
    return word.lemma if word.lemma in vectors else word.form


@dataclass(frozen=True)
class WordSimilarity:
    """`method` is "top20" or "threshold"."""

    wordnet: WordNet
    vectors: Vectors
    method: str

    def prepare(self, sentences: Iterable[Sentence]) -> None:
        if self.method == "top20":
            words = (word for sentence in sentences for word in sentence)
            self.vectors.find_nearest(lemma_key(self.vectors, word) for word in words)

    def matrix(self, first: Sentence, second: Sentence) -> np.ndarray:
        """Similarity of each word of `first` (rows) to each of `second`; 0 if not similar."""
        table = np.array([[self.between(a, b) for b in second] for a in first], float)
        table = table.reshape(len(first), len(second))
        # When राम and श्याम are both in both sentences, neither stands in for the other.
        same = table == SAME
        table[np.outer(same.any(axis=1), same.any(axis=0)) & ~same] = 0
        return table

    def between(self, a: Word, b: Word) -> float:
        if a.lemma == b.lemma or a.form == b.form:
            return SAME
        if self.wordnet.related(a.lemma, b.lemma):
            return BY_WORDNET
        x, y = lemma_key(self.vectors, a), lemma_key(self.vectors, b)
        if self.method == "top20":
            near = self.vectors.in_top(x, y) or self.vectors.in_top(y, x)
        else:
            near = self.vectors[x] @ self.vectors[y] > COSINE_THRESHOLD
        return BY_VECTORS if near else 0.0
