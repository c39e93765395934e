"""Finds the wording that most of a class has, such as a dictated definition."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from milaan_engine.results import Span
from milaan_engine.search.analysis import RUN_WORDS, run_hashes
from milaan_engine.text.words import split_words

# Fewer students than this are a group, however small the class.
LEAST_STUDENTS = 5
LEAST_WORDS = 8


def find_class_text(texts: Mapping[int, str], students: Mapping[int, int]) -> dict[int, list[Span]]:
    """For each text, the passages that over half of the students have. Drafts count once."""
    least = max(LEAST_STUDENTS, len(set(students.values())) // 2 + 1)
    if len(set(students.values())) < least:
        return {}
    runs, places = {}, {}
    by_student = defaultdict(list)
    for key, text in texts.items():
        words = split_words(text)
        runs[key] = run_hashes(np.array([hash(word.fold) for word in words]).astype(np.uint64))
        places[key] = np.array([word[:2] for word in words], np.int32)
        by_student[students[key]].append(runs[key])
    each = np.concatenate([np.unique(np.concatenate(own)) for own in by_student.values()])
    hashes, counts = np.unique(each, return_counts=True)
    common = hashes[counts >= least]
    return {key: _passages(np.isin(runs[key], common), places[key]) for key in texts}


def _passages(starts_run: np.ndarray, places: np.ndarray) -> list[Span]:
    if not starts_run.any():
        return []
    covered = np.convolve(starts_run, np.ones(RUN_WORDS)) > 0
    edges = np.flatnonzero(np.diff(covered, prepend=False, append=False)).reshape(-1, 2)
    return [
        (int(places[first, 0]), int(places[last - 1, 1]))
        for first, last in edges
        if last - first >= LEAST_WORDS
    ]
