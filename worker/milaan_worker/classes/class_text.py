"""Finds the wording that most of a class has, such as a dictated definition."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from milaan_engine.document import RUN_WORDS, run_hashes
from milaan_engine.report import Layout
from milaan_engine.report.similarity import GIVEN_TEXT
from milaan_engine.results import Span
from milaan_engine.search.postings import are_among
from milaan_engine.text.words import split_words
from milaan_store.checks.groups import MAX_DOCUMENTS
from milaan_store.classes.summaries import long_runs
from milaan_store.corpus.documents import texts_by_key
from milaan_store.db import transaction

# Fewer students than this are a group, however small the class.
LEAST_STUDENTS = 5
_NO_RUNS = np.empty(0, np.uint32)

# A match's start, its end, and why it is excluded.
Matched = tuple[int, int, str | None]


class ClassText:
    """The runs of words that over half of the students have. A student's drafts count once.

    Students whose text is mostly such runs have one essay, and are a group. They have no say.
    """

    def __init__(self, students: Mapping[int, int], given: Iterable[int] = ()) -> None:
        """`students` are by key. `given` are the keys of the question paper."""
        self._runs = {key: _runs_of(key) for key in students}
        by_student = defaultdict(list)
        for key, runs in self._runs.items():
            by_student[students[key]].append(runs)
        asked = np.sort(np.concatenate([_NO_RUNS, *map(_runs_of, given)]))
        each = [_distinct(np.concatenate(own)) for own in by_student.values()]
        each = [own[~are_among(own, asked)] for own in each]
        common = _held_by_most(each)
        few = [own for own in each if 2 * are_among(common, own).sum() <= len(own)]
        self._common = common if len(few) == len(each) else _held_by_most(few)

    def passages(self, key: int, matches: Sequence[Matched]) -> list[Span]:
        """Of one text. Only what counts as a match is marked, so never the question paper."""
        if key not in self._runs or not (starts := np.isin(self._runs[key], self._common)).any():
            return []
        if not (text := _text_of(key)):
            return []
        layout = Layout(text)
        words = np.convolve(starts, np.ones(RUN_WORDS)) > 0
        words &= layout.mask([(start, end) for start, end, why in matches if why is None])
        words &= ~layout.mask([(start, end) for start, end, why in matches if why in GIVEN_TEXT])
        return [Span(int(layout.starts[a]), int(layout.ends[b - 1])) for a, b in long_runs(words)]


def _distinct(runs: np.ndarray) -> np.ndarray:
    """Sorted. `np.unique` takes several times as long."""
    runs = np.sort(runs)
    return runs[np.diff(runs, prepend=runs[:1] + 1) != 0]


def _held_by_most(each: Sequence[np.ndarray]) -> np.ndarray:
    hashes, counts = np.unique(np.concatenate([_NO_RUNS, *each]), return_counts=True)
    return hashes[counts >= max(LEAST_STUDENTS, len(each) // 2 + 1)]


def _text_of(key: int) -> str:
    """Empty if it has been deleted meanwhile, which has the class summed up again."""
    with transaction() as session:
        return texts_by_key(session, [key]).get(key, "")


# A class is summed up after each hand-in, and a key's text never changes.
@lru_cache(maxsize=MAX_DOCUMENTS)
def _runs_of(key: int) -> np.ndarray:
    folds = [hash(word.fold) for word in split_words(_text_of(key))]
    return run_hashes(np.array(folds).astype(np.uint64))
