"""A segment: the searchable arrays of some documents. It holds hashes and vectors, no text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

import numpy as np

from milaan_engine.search import postings
from milaan_engine.search.analysis import Analysis
from milaan_engine.search.clusters import cluster


@dataclass(frozen=True, eq=False)
class Segment:
    # A document each; the bounds have one more entry.
    keys: np.ndarray
    alive: np.ndarray
    sentence_bounds: np.ndarray
    run_bounds: np.ndarray
    # A sentence each.
    spans: np.ndarray
    # A sentence each, in the order of the clusters; `vector_rows` says which sentence.
    vectors: np.ndarray
    vector_rows: np.ndarray
    # A cluster each. No cluster mixes scripts.
    centroids: np.ndarray
    cluster_devanagari: np.ndarray
    cluster_bounds: np.ndarray
    # Postings.
    terms: np.ndarray
    runs: np.ndarray

    @classmethod
    def build(cls, documents: Sequence[tuple[int, Analysis]]) -> "Segment":
        def joined(name: str) -> np.ndarray:
            return np.concatenate([getattr(analysis, name) for _, analysis in documents])

        vectors, devanagari, runs = joined("vectors"), joined("devanagari"), joined("runs")
        latin_centroids, latin_clusters = cluster(vectors[~devanagari])
        hindi_centroids, hindi_clusters = cluster(vectors[devanagari])
        clusters = np.empty(len(vectors), np.int64)
        clusters[~devanagari] = latin_clusters
        clusters[devanagari] = hindi_clusters + len(latin_centroids)
        order = np.argsort(clusters, kind="stable")
        count = len(latin_centroids) + len(hindi_centroids)
        term_rows = np.repeat(np.arange(len(vectors), dtype=np.uint32), joined("term_counts"))
        return cls(
            keys=np.array([key for key, _ in documents], np.int64),
            alive=np.ones(len(documents), bool),
            sentence_bounds=np.cumsum([0, *(len(analysis.spans) for _, analysis in documents)]),
            run_bounds=np.cumsum([0, *(len(analysis.runs) for _, analysis in documents)]),
            spans=joined("spans"),
            vectors=vectors[order],
            vector_rows=order.astype(np.int32),
            centroids=np.concatenate([latin_centroids, hindi_centroids]),
            cluster_devanagari=np.arange(count) >= len(latin_centroids),
            cluster_bounds=np.searchsorted(clusters[order], np.arange(count + 1)),
            terms=postings.build(joined("terms"), term_rows),
            runs=postings.build(runs, np.arange(len(runs), dtype=np.uint32)),
        )

    @classmethod
    def load(cls, folder: Path, mode: Literal["r", "r+"] = "r") -> "Segment":
        paths = {field.name: folder / f"{field.name}.npy" for field in fields(cls)}
        return cls(**{name: np.asarray(np.load(path, mode)) for name, path in paths.items()})

    def save(self, folder: Path) -> None:
        folder.mkdir()
        for field in fields(self):
            with (folder / f"{field.name}.npy").open("wb") as file:
                np.save(file, getattr(self, field.name))
                file.flush()
                os.fsync(file.fileno())

    def per_sentence(self, per_document: np.ndarray) -> np.ndarray:
        return np.repeat(per_document, np.diff(self.sentence_bounds))

    def live_sentences(self) -> int:
        return int(np.diff(self.sentence_bounds)[self.alive].sum())

    def erase(self, doomed: np.ndarray) -> None:
        """Overwrite all that was derived from the marked documents."""
        sentences = self.per_sentence(doomed)
        self.alive[doomed] = False
        self.spans[sentences] = 0
        self.vectors[sentences[self.vector_rows]] = 0
        postings.erase(self.terms, sentences)
        postings.erase(self.runs, np.repeat(doomed, np.diff(self.run_bounds)))

    def documents(self) -> Iterator[tuple[int, Analysis]]:
        """The live documents as they were added, for merging."""
        places = np.argsort(self.vector_rows)
        devanagari = np.repeat(self.cluster_devanagari, np.diff(self.cluster_bounds))
        terms, term_rows = postings.invert(self.terms)
        term_bounds = np.searchsorted(term_rows, np.arange(len(places) + 1, dtype=np.uint64))
        runs, run_rows = postings.invert(self.runs)
        run_bounds = np.searchsorted(run_rows, self.run_bounds.astype(np.uint64))
        for document in np.flatnonzero(self.alive):
            first, last = self.sentence_bounds[document : document + 2]
            analysis = Analysis(
                spans=self.spans[first:last],
                vectors=self.vectors[places[first:last]],
                devanagari=devanagari[places[first:last]],
                term_counts=np.diff(term_bounds[first : last + 1]).astype(np.uint32),
                terms=terms[term_bounds[first] : term_bounds[last]],
                runs=runs[run_bounds[document] : run_bounds[document + 1]],
            )
            yield int(self.keys[document]), analysis
