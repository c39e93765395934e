"""A transformer: a vector for a sentence, and one for each of its words in context."""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from milaan_engine import settings
from milaan_engine.model.pieces import Pieces, Unigrams, unit
from milaan_engine.model.setup import MINILM, ensure_model

Words = tuple[str, ...]

_MOST_PIECES = 254
_BATCH_PIECES = 400
CACHED_SENTENCES = 2_000


@dataclass(frozen=True, slots=True)
class Encoding:
    sentence: np.ndarray
    words: np.ndarray


class Encoder(ABC):
    def __init__(self, folder: Path, first: int, last: int) -> None:
        """`first` and `last` are the pieces that open and close a sentence."""
        import ctranslate2

        self._model = ctranslate2.Encoder(
            str(folder),
            compute_type="int8",
            intra_threads=settings.threads(),
        )
        self._ends = first, last
        self._cache: OrderedDict[Words, Encoding] = OrderedDict()

    def encode(self, sentences: Sequence[Words]) -> list[Encoding]:
        known = {words: self._cache[words] for words in sentences if words in self._cache}
        split = {words: list(map(self._split, words)) for words in sentences if words not in known}
        sizes = {words: sum(map(len, pieces)) + 2 for words, pieces in split.items()}
        # Sentences of one length go together, so that little time is spent on padding.
        waiting = sorted(split, key=sizes.__getitem__, reverse=True)
        done = 0
        while done < len(waiting):
            batch = waiting[done : done + max(1, _BATCH_PIECES // sizes[waiting[done]])]
            known |= zip(batch, self._run([split[words] for words in batch]), strict=True)
            done += len(batch)
        self._cache |= known
        while len(self._cache) > CACHED_SENTENCES:
            self._cache.popitem(last=False)
        return [known[words] for words in sentences]

    def _run(self, sentences: list[list[list[int]]]) -> list[Encoding]:
        first, last = self._ends
        flat = [[piece for word in words for piece in word][:_MOST_PIECES] for words in sentences]
        output = self._model.forward_batch([[first, *pieces, last] for pieces in flat])
        states = np.asarray(output.last_hidden_state)
        encodings = []
        for words, pieces, state in zip(sentences, flat, states, strict=True):
            starts = np.cumsum([0, *map(len, words)])[:-1]
            starts = starts[starts < len(pieces)]
            # Words past the transformer's reach keep a zero vector.
            in_context = np.zeros((len(words), state.shape[1]), np.float16)
            in_context[: len(starts)] = unit(np.add.reduceat(state[1 : len(pieces) + 1], starts))
            encodings.append(Encoding(unit(self._pool(state[: len(pieces) + 2])), in_context))
        return encodings

    @abstractmethod
    def _split(self, word: str) -> list[int]: ...

    @abstractmethod
    def _pool(self, states: np.ndarray) -> np.ndarray: ...


class Labse(Encoder):
    def __init__(self, folder: Path) -> None:
        self._pieces = Pieces(folder / "pieces.txt")
        self._pooler = dict(np.load(folder / "pooler.npz"))
        super().__init__(folder, self._pieces.ids["[CLS]"], self._pieces.ids["[SEP]"])

    def _split(self, word: str) -> list[int]:
        return self._pieces.split(word)

    def _pool(self, states: np.ndarray) -> np.ndarray:
        return np.tanh(self._pooler["weight"] @ states[0] + self._pooler["bias"])


class MiniLm(Encoder):
    def __init__(self, folder: Path) -> None:
        self._pieces = Unigrams(folder / "unigrams.json")
        super().__init__(folder, self._pieces.ids["<s>"], self._pieces.ids["</s>"])

    def _split(self, word: str) -> list[int]:
        return self._pieces.split(word)

    def _pool(self, states: np.ndarray) -> np.ndarray:
        return states.mean(axis=0)


@cache
def load_labse() -> Labse:
    return Labse(ensure_model())


@cache
def load_minilm() -> MiniLm:
    return MiniLm(ensure_model() / MINILM.folder)
