"""The supervised aligner (4.3): a linear SVM that learns from the links of `clusters`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.agarwal.equivalence import Clusters
from milaan_engine.scorers.papers.agarwal.paninian import RELATIONS, Sentence, Word
from milaan_engine.scorers.papers.agarwal.score import Alignment
from milaan_engine.scorers.papers.agarwal.similarity import lemma_key
from milaan_engine.scorers.papers.agarwal.system import Aligned, Aligner, Pair, score_events
from milaan_engine.scorers.papers.resources.vectors import Vectors

GOLD_TOLERANCE = 0.9


class FeatureSet(NamedTuple):
    parents: bool = False
    relations: bool = False
    distance: bool = False
    lemmas: bool = True


# The rows of Table 2.
FEATURE_SETS = {
    "words": FeatureSet(),
    "parents": FeatureSet(parents=True),
    "relations": FeatureSet(parents=True, relations=True),
    "distance": FeatureSet(parents=True, relations=True, distance=True),
    "forms": FeatureSet(parents=True, relations=True, distance=True, lemmas=False),
}

Lesson = tuple[Pair, Alignment]


def lessons_from(teacher: Aligner, pairs: Sequence[Pair], gold: Sequence[float]) -> list[Lesson]:
    """The teacher's links in those pairs that it scored about right."""
    return [
        (pair, aligned.alignment)
        for pair, aligned, score in zip(pairs, map(teacher, pairs), gold, strict=True)
        if abs(aligned.score - score) <= GOLD_TOLERANCE
    ]


@dataclass(frozen=True)
class LinkFeatures:
    """A link's features: one word's, the other's, and perhaps the distance between them.

    With `similar_only`, the SVM is asked only about words that are similar by 4.1.1.
    """

    vectors: Vectors
    clusters: Clusters
    chosen: FeatureSet
    similar_only: bool

    def candidates(self, pair: Pair) -> np.ndarray:
        return pair.similarity > 0 if self.similar_only else np.ones(pair.similarity.shape, bool)

    def of_words(self, sentence: Sentence) -> np.ndarray:
        rows = []
        for word in sentence:
            parts = [self._vector(word)]
            if self.chosen.parents:
                parts.append(self._parent_vector(sentence, word))
            if self.chosen.relations:
                parts.append(np.array([RELATIONS.index(word.relation) / len(RELATIONS)]))
            rows.append(np.concatenate(parts))
        return np.array(rows)

    def distances(self, pair: Pair) -> np.ndarray:
        """Between the words' parent clusters; the last axis is empty if the set has none."""
        if not self.chosen.distance:
            return np.zeros((*pair.similarity.shape, 0))
        return cdist(self._parent_means(pair.first), self._parent_means(pair.second))[..., None]

    def examples(self, lessons: Sequence[Lesson]) -> tuple[np.ndarray, np.ndarray]:
        """Rows and answers: every linked candidate, and at most as many unlinked ones a pair."""
        random = np.random.default_rng(0)
        rows, answers = [], []
        for pair, alignment in lessons:
            cells = [(i, j) for i, j in np.argwhere(self.candidates(pair)).tolist()]
            linked = [cell for cell in cells if cell in alignment]
            unlinked = [cell for cell in cells if cell not in alignment]
            sample = [unlinked[k] for k in random.permutation(len(unlinked))[: len(linked)]]
            if linked:
                first, second = self.of_words(pair.first), self.of_words(pair.second)
                distances = self.distances(pair)
                for i, j in linked + sample:
                    rows.append(np.concatenate([first[i], second[j], distances[i, j]]))
                    answers.append((i, j) in alignment)
        return np.array(rows), np.array(answers)

    def _vector(self, word: Word) -> np.ndarray:
        return self.vectors[lemma_key(self.vectors, word) if self.chosen.lemmas else word.form]

    def _parent_vector(self, sentence: Sentence, word: Word) -> np.ndarray:
        return self.vectors[""] if word.parent is None else self._vector(sentence[word.parent])

    def _parent_means(self, sentence: Sentence) -> list[np.ndarray]:
        """A word that the treebank lacks has a cluster of one: its parent here."""
        means = [self.clusters.mean("parent", word.lemma, word.relation) for word in sentence]
        return [
            self._parent_vector(sentence, word) if mean is None else mean
            for word, mean in zip(sentence, means, strict=True)
        ]


def fit_weights(rows: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """A weight a feature, then the intercept."""
    from sklearn.svm import LinearSVC

    if len(set(answers)) < 2:
        raise MilaanError(
            "The scored pairs give the SVM nothing to learn from. Give a few hundred.", "bad-pairs"
        )
    model = LinearSVC(random_state=0, max_iter=10_000).fit(rows, answers)
    return np.append(model.coef_[0], model.intercept_)


@dataclass(frozen=True)
class SvmAligner:
    features: LinkFeatures
    weights: np.ndarray

    def __call__(self, pair: Pair) -> Aligned:
        if not pair.similarity.size:
            return Aligned(set(), 0.0)
        first, second = self.features.of_words(pair.first), self.features.of_words(pair.second)
        # The model is linear, so each word's part is summed once and not once a link.
        size = first.shape[1]
        decisions = (
            np.add.outer(first @ self.weights[:size], second @ self.weights[size : 2 * size])
            + self.features.distances(pair) @ self.weights[2 * size : -1]
            + self.weights[-1]
        )
        linked = np.argwhere((decisions > 0) & self.features.candidates(pair))
        return score_events(pair, {(i, j) for i, j in linked.tolist()})
