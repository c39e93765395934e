"""The sentence pairs that the judge learns from, and their features."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.progress import track

from fitting.data import records, rewordings, translations
from milaan_engine.model.sentence import look_up_sentences
from milaan_engine.scorers.default.features import word_features
from milaan_engine.scorers.default.judge import align, encode
from milaan_engine.text.words import count_words

SEMREL_FOLDS = 6
_BATCH = 400


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    origin: str
    label: str | None = None
    score: float | None = None
    fold: int | None = None


def read_pairs(data: Path) -> list[Pair]:
    dpil = records(data / "pairs/dpil-hi.jsonl")
    pairs = [Pair(r["a"], r["b"], "dpil", r["label"], fold=r["fold"]) for r in dpil]
    for number, row in enumerate(records(data / "pairs/semrel-hi.jsonl")):
        pairs.append(Pair(row["a"], row["b"], "semrel", None, row["score"], number % SEMREL_FOLDS))
    for row in list(records(data / "pairs/stsb-en-train.jsonl"))[::2]:
        # Between these, the score does not say whether one sentence holds the other.
        label = "P" if row["score"] >= 4.2 else "NP" if row["score"] <= 2.4 else None
        pairs.append(Pair(row["a"], row["b"], "stsb", label, row["score"]))
    # DPIL's paraphrases keep most of their words; a careful plagiarist keeps few.
    for source, reworded, independent in rewordings():
        pairs += [
            Pair(source, reworded, "written", "P"),
            Pair(source, independent, "written", "NP"),
        ]
    pairs += _translation_pairs(translations(data))
    return [pair for pair in pairs if count_words(pair.a) and count_words(pair.b)]


def _translation_pairs(rows: list[dict[str, str]]) -> Iterator[Pair]:
    """Translations are P, and SP with a sentence added; the nearest wrong sentence is NP."""
    chance = random.Random(0)
    rows = [row for at, row in enumerate(rows) if row["from"] != "tatoeba" or at % 3 == 0]
    hindi, english = (_vectors([row[side] for row in rows]) for side in ("hi", "en"))
    nearness = hindi @ english.T
    # Tatoeba has several translations of one sentence.
    nearness[(hindi @ hindi.T > 0.8) | (english @ english.T > 0.8)] = -1
    for at, row in enumerate(rows):
        yield Pair(row["hi"], row["en"], "parallel", "P", 4.8)
        nearest = rows[nearness[at].argmax()]
        yield Pair(row["hi"], nearest["en"], "parallel", "NP", 1.2)
        if at % 5 == 0:
            one, other = chance.sample(["hi", "en"], 2)
            longer = " ".join(chance.sample([row[other], rows[at - 1][other]], 2))
            yield Pair(row[one], longer, "parallel", "SP", 3.2)


def _vectors(sentences: list[str]) -> np.ndarray:
    return np.array([sentence.vector for sentence in look_up_sentences(sentences)])


def pair_features(pairs: list[Pair]) -> tuple[np.ndarray, np.ndarray]:
    """The word features and the encoder features."""
    words, encoded = [], []
    for at in track(range(0, len(pairs), _BATCH), "Encoding pairs"):
        sentences = look_up_sentences([s for p in pairs[at : at + _BATCH] for s in (p.a, p.b)])
        alignments = list(map(align, sentences[::2], sentences[1::2]))
        words += map(word_features, alignments)
        encoded.append(encode(alignments))
    return np.array(words), np.vstack(encoded)
