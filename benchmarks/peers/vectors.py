"""The peers' sentence vectors. They are kept on disk, so their cost is timed on a fresh sample."""

import sqlite3
import sys
import time
from contextlib import closing
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import regex
from platformdirs import user_cache_path

from milaan_engine.model.encoder import load_labse, load_minilm
from milaan_engine.model.setup import MINILM

_CHUNK = 256
# The default of sentence-transformers.
_BATCH = 32
SAMPLE_BATCHES = 12
# Each model's loader, and the words that its own tokenizer would cut a sentence into.
_CONVERTED = {
    "sentence-transformers/LaBSE": (load_labse, regex.compile(r"\w+|\S")),
    MINILM.repository: (load_minilm, regex.compile(r"\S+")),
}


@cache
def _model(name: str) -> Any:
    # The converted models need no torch.
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(name, device="cpu")
    model.encode(["warm"])
    return model


class CachedEncoder:
    """Unit vectors. Each chunk is stored as it ends, so an interrupted run resumes."""

    def __init__(self, name: str) -> None:
        self._name = name
        folder = user_cache_path("milaan-peers", ensure_exists=True)
        self._path = folder / f"{name.replace('/', '--')}.sqlite"
        with closing(sqlite3.connect(self._path)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (sentence TEXT PRIMARY KEY, vector)")
            self._known = dict(store.execute("SELECT sentence, vector FROM vectors"))

    def encode(self, sentences: list[str]) -> np.ndarray:
        # Sentences of like length waste the least on padding.
        missing = sorted(set(sentences) - self._known.keys(), key=len)
        for start in range(0, len(missing), _CHUNK):
            print(f"  {len(missing) - start:,} sentences left to encode", file=sys.stderr)
            self._store(missing[start : start + _CHUNK])
        return np.stack([np.frombuffer(self._known[text], np.float32) for text in sentences])

    def _store(self, sentences: list[str]) -> None:
        vectors = self._vectors(sentences)
        rows = {text: vector.tobytes() for text, vector in zip(sentences, vectors, strict=True)}
        with closing(sqlite3.connect(self._path)) as store, store:
            store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows.items())
        self._known |= rows

    def _vectors(self, sentences: list[str]) -> np.ndarray:
        return _model(self._name).encode(sentences, normalize_embeddings=True)


class ConvertedEncoder(CachedEncoder):
    """Milaan's 8-bit conversion of the same model, which takes less time."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name}-int8")
        self._load, self._word = _CONVERTED[name]

    def _vectors(self, sentences: list[str]) -> np.ndarray:
        encodings = self._load().encode([tuple(self._word.findall(text)) for text in sentences])
        return np.stack([encoding.sentence for encoding in encodings]).astype(np.float32)


def seconds_to_encode(name: str, sentences: list[str]) -> float:
    """Times some of the batches that one call would make, spread evenly over the lengths.

    A sample of single sentences would be padded far more than the whole, sorted set is.
    """
    model = _model(name)
    ordered = sorted(sentences, key=len)
    step = len(ordered) // SAMPLE_BATCHES
    middles = range((step - _BATCH) // 2, step * SAMPLE_BATCHES, step)
    sample = list(chain.from_iterable(ordered[at : at + _BATCH] for at in middles))
    started = time.perf_counter()
    model.encode(sample, batch_size=_BATCH)
    seconds = time.perf_counter() - started
    print(f"  {len(sentences):,} sentences, encoded at {len(sample) / seconds:.1f} a second")
    return seconds * len(sentences) / len(sample)
