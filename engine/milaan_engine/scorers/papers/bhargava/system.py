"""The classifiers. They fit in a second, so the cache holds features and no pickled model."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from milaan_engine.results import Comparison
from milaan_engine.scorers.papers.bhargava.features import COLUMNS, feature_table
from milaan_engine.scorers.papers.scorer import TreePair, stem_links

_SCORES = {"P": 5.0, "SP": 3.0, "NP": 0.0}


def _classifier(name: str) -> ClassifierMixin:
    classifiers = {
        "logistic": LogisticRegression(),
        "bayes": GaussianNB(),
        "forest": RandomForestClassifier(min_samples_leaf=5, random_state=0),
        "svm": CalibratedClassifierCV(SVC(), cv=3, ensemble=False),
        "tree": DecisionTreeClassifier(min_samples_leaf=20, random_state=0),
    }
    if name == "ensemble":
        return VotingClassifier(list(classifiers.items()), voting="soft")
    return classifiers[name]


def task_rows(labels: np.ndarray, task: str) -> np.ndarray:
    """Which pairs belong to a task: task 1 has no SP."""
    return labels != "SP" if task == "task1" else np.ones(len(labels), bool)


class BitsSystem:
    def __init__(
        self, table: np.ndarray, labels: np.ndarray, classifier: str, features: str, task: str
    ) -> None:
        rows = task_rows(labels, task)
        self._columns = COLUMNS[features]
        self._model = make_pipeline(StandardScaler(), _classifier(classifier))
        self._model.fit(table[rows][:, self._columns], labels[rows])

    def classify(self, table: np.ndarray) -> list[Comparison]:
        """The likeliest label, and as the score the mean of 5, 3 and 0 by their probabilities."""
        comparisons = []
        for row in self._model.predict_proba(table[:, self._columns]).tolist():
            chances = dict(zip(self._model.classes_.tolist(), row, strict=True))
            score = sum(_SCORES[label] * chance for label, chance in chances.items())
            label = max(chances, key=chances.__getitem__)
            comparisons.append(Comparison(score, label, []))
        return comparisons

    def judge(self, pairs: Sequence[TreePair]) -> list[Comparison]:
        comparisons = self.classify(feature_table(pairs))
        for comparison, pair in zip(comparisons, pairs, strict=True):
            comparison.links = stem_links(*pair)
        return comparisons
