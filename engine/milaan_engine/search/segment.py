"""A segment: the searchable arrays of some documents. It holds hashes and vectors, no text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from milaan_engine.search import postings
from milaan_engine.search.analysis import Analysis
from milaan_engine.search.vector_lists import VectorLists


@dataclass(frozen=True, eq=False)
class Segment:
    # A document each; the bounds have one more entry.
    keys: np.ndarray
    alive: np.ndarray
    sentence_bounds: np.ndarray
    window_bounds: np.ndarray
    run_bounds: np.ndarray
    # A sentence each.
    spans: np.ndarray
    sentence_windows: np.ndarray
    sentences: VectorLists
    windows: VectorLists
    # Postings.
    terms: np.ndarray
    runs: np.ndarray

    @classmethod
    def build(cls, documents: Sequence[tuple[int, Analysis]]) -> "Segment":
        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(analysis, name) for _, analysis in documents])

        def bounds(name: str) -> np.ndarray:
            return np.cumsum([0, *(len(getattr(analysis, name)) for _, analysis in documents)])

        def numbered(name: str) -> np.ndarray:
            counts = joined(name)
            return np.repeat(np.arange(len(counts), dtype=np.uint32), counts)

        run_bounds = bounds("runs")
        return cls(
            keys=np.array([key for key, _ in documents], np.int64),
            alive=np.ones(len(documents), bool),
            sentence_bounds=bounds("spans"),
            window_bounds=bounds("window_sizes"),
            run_bounds=run_bounds,
            spans=joined("spans"),
            sentence_windows=numbered("window_sizes"),
            sentences=VectorLists.build(joined("vectors"), joined("languages")),
            windows=VectorLists.build(joined("window_vectors"), joined("window_languages")),
            terms=postings.build(joined("terms"), numbered("term_counts")),
            runs=postings.build(joined("runs"), np.arange(run_bounds[-1], dtype=np.uint32)),
        )

    @classmethod
    def load(cls, folder: Path, mode: Literal["r", "r+"] = "r") -> "Segment":
        def load(kind: Any, name: str) -> Any:
            if is_dataclass(kind) and isinstance(kind, type):
                return kind(*(load(part.type, f"{name}{part.name}.") for part in fields(kind)))
            return np.asarray(np.load(folder / f"{name}npy", mode))

        return load(cls, "")

    def save(self, folder: Path) -> None:
        def save(value: Any, name: str) -> None:
            if is_dataclass(value):
                for part in fields(value):
                    save(getattr(value, part.name), f"{name}{part.name}.")
                return
            with (folder / f"{name}npy").open("wb") as file:
                np.save(file, value)
                file.flush()
                os.fsync(file.fileno())

        folder.mkdir()
        save(self, "")

    @cached_property
    def window_starts(self) -> np.ndarray:
        """Window w has the sentences `window_starts[w]` to `window_starts[w + 1]`."""
        return np.flatnonzero(np.diff(self.sentence_windows, prepend=-1, append=-1))

    def per_sentence(self, per_document: np.ndarray) -> np.ndarray:
        return np.repeat(per_document, np.diff(self.sentence_bounds))

    def per_window(self, per_document: np.ndarray) -> np.ndarray:
        return np.repeat(per_document, np.diff(self.window_bounds))

    def live_sentences(self) -> int:
        return int(np.diff(self.sentence_bounds)[self.alive].sum())

    def erase(self, doomed: np.ndarray) -> None:
        """Overwrite all that was derived from the marked documents' words."""
        sentences = self.per_sentence(doomed)
        self.alive[doomed] = False
        self.spans[sentences] = 0
        self.sentences.erase(sentences)
        self.windows.erase(self.per_window(doomed))
        postings.erase(self.terms, sentences)
        postings.erase(self.runs, np.repeat(doomed, np.diff(self.run_bounds)))

    def documents(self) -> Iterator[tuple[int, Analysis]]:
        """The live documents as they were added, for merging."""
        vectors, languages = self.sentences.by_row()
        window_vectors, window_languages = self.windows.by_row()
        terms, term_rows = postings.invert(self.terms)
        term_bounds = np.searchsorted(term_rows, np.arange(len(vectors) + 1, dtype=np.uint64))
        runs, run_rows = postings.invert(self.runs)
        run_bounds = np.searchsorted(run_rows, self.run_bounds.astype(np.uint64))
        for document in np.flatnonzero(self.alive):
            first, last = self.sentence_bounds[document : document + 2]
            windows = slice(*self.window_bounds[document : document + 2])
            analysis = Analysis(
                spans=self.spans[first:last],
                vectors=vectors[first:last],
                languages=languages[first:last],
                term_counts=np.diff(term_bounds[first : last + 1]),
                window_sizes=np.diff(self.window_starts[windows.start : windows.stop + 1]),
                window_vectors=window_vectors[windows],
                window_languages=window_languages[windows],
                terms=terms[term_bounds[first] : term_bounds[last]],
                runs=runs[run_bounds[document] : run_bounds[document + 1]],
            )
            yield int(self.keys[document]), analysis
