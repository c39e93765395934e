"""word2vec vectors (Agarwal et al. 4.1.1)."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.tokens import plain_form
from milaan_engine.text.folds import fold
from milaan_engine.text.words import word_spans

DIMENSIONS = 400
TOP = 20
_MINIMUM_COUNT = 5
# Among fewer words, the 20 nearest would be a sizeable share of the language.
_MINIMUM_VOCABULARY = 200
_WORDS_TO_SEE = 20_000_000
_MOST_EPOCHS = 30
_LARGEST_TYPICAL_COSINE = 0.5
_NEIGHBOUR_BATCH = 256
_TOO_LITTLE = "Too little text for word2vec. Give a million words of Hindi or more."


def train_vectors(texts: Iterable[str], path: Path) -> None:
    """Train with gensim's defaults but more epochs on little text; one thread, so runs repeat."""
    from gensim.models import Word2Vec

    model = Word2Vec(vector_size=DIMENSIONS, min_count=_MINIMUM_COUNT, workers=1, seed=1)
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch, "corpus.txt")
        with corpus.open("w", encoding="utf-8") as file:
            for text in texts:
                for line in text.splitlines():
                    print(*(plain_form(line[a:b]) for a, b in word_spans(line)), file=file)
        model.build_vocab(corpus_file=str(corpus))
        if len(model.wv) < _MINIMUM_VOCABULARY:
            raise MilaanError(_TOO_LITTLE, "too-little-text")
        total = model.corpus_total_words
        epochs = min(max(model.epochs, _WORDS_TO_SEE // total), _MOST_EPOCHS)
        model.train(corpus_file=str(corpus), total_words=total, epochs=epochs)
    table = model.wv.get_normed_vectors()
    frequent = table[:_MINIMUM_VOCABULARY]
    # Undertrained vectors all point one way, and would make every word similar to every other.
    if np.median(frequent @ frequent.T) > _LARGEST_TYPICAL_COSINE:
        raise MilaanError(_TOO_LITTLE, "too-little-text")
    with path.open("wb") as output:
        words = np.frombuffer("\n".join(model.wv.index_to_key).encode(), np.uint8)
        np.savez(output, words=words, vectors=table.astype(np.float16))


def read_vectors(path: Path) -> tuple[list[str], np.ndarray]:
    """Words as they are spelt, the most frequent first, and their unit vectors."""
    with np.load(path) as saved:
        return saved["words"].tobytes().decode().split("\n"), saved["vectors"].astype(np.float32)


class Vectors:
    """Unit vectors by folded word. Of several spellings, the most frequent stands for all."""

    def __init__(self, words: list[str], table: np.ndarray) -> None:
        first: dict[str, int] = {}
        for row, word in enumerate(words):
            first.setdefault(fold(word), row)
        self._rows = {word: row for row, word in enumerate(first)}
        self._table = table[list(first.values())]
        self._zero = np.zeros(table.shape[1], np.float32)
        self._nearest: dict[int, frozenset[int]] = {}

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def __getitem__(self, word: str) -> np.ndarray:
        """The word's vector, or zeros for an unknown word."""
        return self._table[self._rows[word]] if word in self._rows else self._zero

    def find_nearest(self, words: Iterable[str]) -> None:
        """Work out many words' top 20 ahead of `in_top`: in bulk it is far faster."""
        rows = sorted({self._rows[word] for word in words if word in self} - self._nearest.keys())
        keep = min(TOP + 1, len(self._table))  # A word is its own nearest.
        for start in range(0, len(rows), _NEIGHBOUR_BATCH):
            batch = rows[start : start + _NEIGHBOUR_BATCH]
            for row, cosines in zip(batch, self._table[batch] @ self._table.T, strict=True):
                self._nearest[row] = frozenset(np.argpartition(cosines, -keep)[-keep:].tolist())

    def in_top(self, word: str, other: str) -> bool:
        """Whether `other` is among the 20 words nearest to `word`."""
        if word not in self._rows or other not in self._rows:
            return False
        if self._rows[word] not in self._nearest:
            self.find_nearest([word])
        return self._rows[other] in self._nearest[self._rows[word]]
