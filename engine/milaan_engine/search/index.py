"""The search index: a cache of segments that can always be rebuilt from stored analyses."""

import json
import math
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
from filelock import FileLock

from milaan_engine.search.analysis import Analysis, analysis_version
from milaan_engine.search.segment import Segment

# Bounds the memory that building a segment takes.
_SEGMENT_SENTENCES = 600_000
# This many segments of one size become one, so a sentence is rewritten only a few times.
_MERGE_FACTOR = 6
_SMALLEST_TIER = 350


class Index:
    """A key names one immutable text. Processes may share the folder; with none, it is in memory.

    A segment counts only while its files are as its seal describes them. One that was damaged,
    half written or made by another version is dropped, and its keys go missing from `keys()`.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._segments: dict[str, Segment] = {}
        with self._current():
            pass

    @property
    def segments(self) -> list[Segment]:
        return list(self._segments.values())

    def keys(self) -> np.ndarray:
        with self._current():
            return self._keys()

    def add(self, documents: Iterable[tuple[int, Analysis]]) -> None:
        for batch in _batches(documents):
            if not (new := _lacking(batch, self.keys())):
                continue
            # Built without the lock, which other processes' searches wait for.
            segment = Segment.build(new)
            with self._current():
                if still_new := _lacking(dict(new), self._keys()):
                    self._keep(segment if len(still_new) == len(new) else Segment.build(still_new))
                    self._merge()

    def remove(self, keys: Iterable[int]) -> None:
        gone = np.fromiter(keys, np.int64)
        with self._current():
            for name, segment in list(self._segments.items()):
                doomed = segment.alive & np.isin(segment.keys, gone)
                if np.array_equal(doomed, segment.alive):
                    self._drop(name)
                elif doomed.any():
                    self._erase(name, doomed)

    def _keys(self) -> np.ndarray:
        live = [segment.keys[segment.alive] for segment in self._segments.values()]
        return np.sort(np.concatenate([np.empty(0, np.int64), *live]))

    @contextmanager
    def _current(self) -> Iterator[None]:
        """Hold the folder's lock, having caught up with what other processes did."""
        if self._folder is None:
            yield
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self._folder / "lock"):
            segments = {}
            for path in sorted(filter(Path.is_dir, self._folder.iterdir())):
                if _is_sealed(path):
                    segments[path.name] = self._segments.get(path.name) or Segment.load(path)
                else:
                    shutil.rmtree(path, ignore_errors=True)
            self._segments = segments
            yield

    def _keep(self, segment: Segment, replacing: Iterable[str] = ()) -> None:
        name = uuid4().hex
        if self._folder:
            segment.save(self._folder / name)
            segment = Segment.load(self._folder / name)
        # Dropped before the seal: a crash here loses cache, but never doubles a document.
        for old in replacing:
            self._drop(old)
        if self._folder:
            _seal(self._folder / name)
        self._segments[name] = segment

    def _drop(self, name: str) -> None:
        del self._segments[name]
        if self._folder:
            shutil.rmtree(self._folder / name, ignore_errors=True)

    def _erase(self, name: str, doomed: np.ndarray) -> None:
        if self._folder is None:
            self._segments[name].erase(doomed)
            return
        folder = self._folder / name
        (folder / "seal").unlink()
        Segment.load(folder, "r+").erase(doomed)
        for path in folder.glob("*.npy"):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        _seal(folder)

    def _merge(self) -> None:
        tiers = defaultdict(list)
        for name, segment in self._segments.items():
            size = segment.live_sentences()
            if size * _MERGE_FACTOR <= _SEGMENT_SENTENCES:
                tiers[int(math.log(max(1, size / _SMALLEST_TIER), _MERGE_FACTOR))].append(name)
        for names in tiers.values():
            if len(names) >= _MERGE_FACTOR:
                documents = [item for name in names for item in self._segments[name].documents()]
                self._keep(Segment.build(documents), replacing=names)
                self._merge()
                return


def _batches(documents: Iterable[tuple[int, Analysis]]) -> Iterator[dict[int, Analysis]]:
    batch: dict[int, Analysis] = {}
    sentences = 0
    for key, analysis in documents:
        batch[key] = analysis
        sentences += len(analysis.spans)
        if sentences >= _SEGMENT_SENTENCES:
            yield batch
            batch, sentences = {}, 0
    if batch:
        yield batch


def _lacking(batch: dict[int, Analysis], keys: np.ndarray) -> list[tuple[int, Analysis]]:
    known = np.isin(list(batch), keys)
    return [item for item, old in zip(batch.items(), known, strict=True) if not old]


def _describe(folder: Path) -> str:
    stats = {path.name: path.stat() for path in sorted(folder.glob("*.npy"))}
    files = {name: [stat.st_size, stat.st_mtime_ns] for name, stat in stats.items()}
    return json.dumps({"version": analysis_version(), "files": files})


def _seal(folder: Path) -> None:
    (folder / "seal").write_text(_describe(folder))


def _is_sealed(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / "seal").read_bytes() == _describe(folder).encode()
    return False
