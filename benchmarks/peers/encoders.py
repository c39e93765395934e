"""sentence-transformers encoders. Their vectors are kept on disk, their speed never."""

import hashlib
import random
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

LABSE = "sentence-transformers/LaBSE"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SAMPLE = 512
_BLOCK = 1_024


class KeptEncoder:
    def __init__(self, name: str, folder: Path) -> None:
        self._name, self._folder = name, folder
        self._vectors: dict[str, np.ndarray] = {}

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        return SentenceTransformer(self._name, device="cpu")

    def encode(self, inputs: Sequence[str], **_: Any) -> np.ndarray:
        # Sorted by length, as sentence-transformers does for a whole corpus.
        new = sorted(set(inputs) - self._vectors.keys(), key=lambda text: (len(text), text))
        for at in range(0, len(new), _BLOCK):
            block = new[at : at + _BLOCK]
            digest = hashlib.sha256(repr((self._name, block)).encode()).hexdigest()
            path = self._folder / f"{digest}.npy"
            if not path.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                np.save(path, self._model.encode(block, normalize_embeddings=True))
            self._vectors.update(zip(block, np.load(path), strict=True))
        return np.array([self._vectors[text] for text in inputs])

    def seconds_for(self, sentences: list[str]) -> float:
        """The time to encode them all, from a random sample, with the model already loaded."""
        sample = random.Random(0).sample(sentences, SAMPLE)
        self._model.encode(sample[:8])
        started = time.perf_counter()
        self._model.encode(sample)
        return (time.perf_counter() - started) * len(sentences) / SAMPLE
