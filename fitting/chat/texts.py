"""Sentences that ask for nothing, from the public sets and the model-written essays."""

from collections.abc import Iterable, Sequence, Set
from itertools import islice
from pathlib import Path
from random import Random

import regex

from fitting.data import records, rewordings, translations
from fitting.subjects import read_subjects
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.skeletons import folds

LEAST_WORDS, MOST_WORDS = 4, 40
ARTICLES = 12_000
# From each set: so many at random, and so many of those that are most like a request.
AT_RANDOM, NEAREST = 4000, 6000
_TALK = regex.compile(r"(?i)\?|\b(?:you|your|me|it|this|that|please)\b")


def sentence_sets(data: Path) -> list[list[str]]:
    def of_corpus(name: str, characters: int) -> list[str]:
        return _split(row["text"][:characters] for row in islice(records(data / name), ARTICLES))

    # Small talk is nearer to a request than to anything that is sent to be checked.
    pairs = [row for row in translations(data) if not _TALK.search(row["en"])]
    sets = [
        of_corpus("corpora/wikipedia-hi.jsonl.xz", 1500),
        of_corpus("corpora/books-en.jsonl.xz", 8000),
        of_corpus("corpora/news-hi.jsonl.xz", 50_000),
        [row[side] for row in records(data / "pairs/stsb-en-train.jsonl") for side in "ab"],
        [row[side] for row in records(data / "pairs/dpil-hi.jsonl") for side in "ab"],
        [row[side] for row in pairs for side in ("hi", "en")],
        [line for block in rewordings() for line in block],
        _split(essay["text"] for subject in read_subjects() for essay in subject["honest"]),
    ]
    return [
        [text for text in dict.fromkeys(one) if LEAST_WORDS <= len(text.split()) <= MOST_WORDS]
        for one in sets
    ]


def _split(texts: Iterable[str]) -> list[str]:
    return [text[start:end] for text in texts for start, end in split_sentences(text)[:-1]]


def chosen_texts(sets: Sequence[list[str]], ordinary: Set[str], random: Random) -> list[str]:
    def strange_words(text: str) -> int:
        return sum(word not in ordinary for word in folds(text))

    chosen = []
    for one in sets:
        shuffled = random.sample(one, len(one))
        chosen += shuffled[:AT_RANDOM] + sorted(shuffled[AT_RANDOM:], key=strange_words)[:NEAREST]
    return chosen
