"""What every peer offers: add a corpus, then check submissions against it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from milaan_engine.text.sentences import split_sentences

Texts = dict[str, str]
PEERS = {
    "copydetect": "fingerprints:Copydetect",
    "minhash": "minhash:SentenceMinHash",
    "semhash": "semantic_hashing:Semhash",
    "labse": "labse:Labse",
    "labse-runs": "labse:LabseWithRuns",
}


class Setting(NamedTuple):
    size: int
    threshold: float


class Hit(NamedTuple):
    """Where hits overlap, the one with the highest score names the source."""

    document: str
    start: int
    end: int
    source: str
    source_start: int
    source_end: int
    score: float


class Sentence(NamedTuple):
    document: str
    start: int
    end: int
    text: str

    def hit(self, source: "Sentence", score: float) -> Hit:
        there = source.document, source.start, source.end
        return Hit(self.document, self.start, self.end, *there, score)


def sentences_of(texts: Texts) -> list[Sentence]:
    return [
        Sentence(name, start, end, text[start:end])
        for name, text in texts.items()
        for start, end in split_sentences(text)
    ]


def hundredths(first: int, last: int) -> list[float]:
    return [number / 100 for number in range(first, last + 1)]


class Peer(ABC):
    name: str
    # Formatted with the fields of the best `Setting`.
    setting: str
    # The settings to choose from. Thresholds rise.
    sizes: Sequence[int] = (0,)
    thresholds: Sequence[float] = (0,)
    # The encoder whose vectors it reads from the cache, so that their time has to be added.
    model: str | None = None
    # Whether a check goes through the whole corpus, and so grows in step with it.
    scans = False

    def to_encode(self, sentences: list[str]) -> list[str]:
        return sentences

    @abstractmethod
    def add(self, corpus: Texts, setting: Setting) -> Any:
        """Returns the index that `check` takes."""

    @abstractmethod
    def check(self, index: Any, submissions: Texts, setting: Setting) -> list[Hit]: ...
