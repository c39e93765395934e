"""Word similarity (4.1.1): the same lemma, else Hindi WordNet, else word2vec."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from milaan_engine.scorers.papers.agarwal.paninian import Sentence, Word
from milaan_engine.scorers.papers.resources.vectors import Vectors
from milaan_engine.scorers.papers.resources.wordnet import WordNet
from milaan_engine.text.stems import stem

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
        if a.lemma == b.lemma or stem(a.form) == stem(b.form):
            return SAME
        # Light verbs are related to nearly every verb, and each number is near all the others.
        if a.is_light or b.is_light or a.form[0].isdigit() or b.form[0].isdigit():
            return 0.0
        if self.wordnet.related(a.lemma, b.lemma):
            return BY_WORDNET
        near = self.near(lemma_key(self.vectors, a), lemma_key(self.vectors, b))
        return BY_VECTORS if near else 0.0

    def near(self, a: str, b: str) -> bool:
        if self.method == "top20":
            return self.vectors.in_top(a, b) or self.vectors.in_top(b, a)
        return bool(self.vectors[a] @ self.vectors[b] > COSINE_THRESHOLD)
