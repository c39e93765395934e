"""Finds the wording that most of a class has, such as a dictated definition."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from milaan_engine.report import Layout
from milaan_engine.report.similarity import GIVEN_TEXT
from milaan_engine.results import Span
from milaan_engine.search.analysis import RUN_WORDS, run_hashes
from milaan_engine.text.words import split_words
from milaan_store.classes.summaries import long_runs

# Fewer students than this are a group, however small the class.
LEAST_STUDENTS = 5

# A match's start, its end, and why it is excluded.
Matched = tuple[int, int, str | None]


class ClassText:
    """The runs of words that over half of the students have. A student's drafts count once."""

    def __init__(self, texts: Mapping[int, str], students: Mapping[int, int]) -> None:
        self._texts = texts
        self._runs = {key: _runs_of(text) for key, text in texts.items()}
        by_student = defaultdict(list)
        for key, runs in self._runs.items():
            by_student[students[key]].append(runs)
        each = [np.unique(np.concatenate(own)) for own in by_student.values()]
        hashes, counts = np.unique(np.concatenate(each or [np.empty(0)]), return_counts=True)
        self._common = hashes[counts >= max(LEAST_STUDENTS, len(by_student) // 2 + 1)]

    def passages(self, key: int, matches: Sequence[Matched]) -> list[Span]:
        """Of one text. Only what counts as a match is marked, so never the question paper."""
        if key not in self._runs or not (starts := np.isin(self._runs[key], self._common)).any():
            return []
        layout = Layout(self._texts[key])
        words = np.convolve(starts, np.ones(RUN_WORDS)) > 0
        words &= layout.mask([(start, end) for start, end, why in matches if why is None])
        words &= ~layout.mask([(start, end) for start, end, why in matches if why in GIVEN_TEXT])
        return [Span(int(layout.starts[a]), int(layout.ends[b - 1])) for a, b in long_runs(words)]


def _runs_of(text: str) -> np.ndarray:
    return run_hashes(np.array([hash(word.fold) for word in split_words(text)]).astype(np.uint64))
