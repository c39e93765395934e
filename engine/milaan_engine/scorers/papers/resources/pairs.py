"""Sentence pairs to fit to: JSON Lines with `a`, `b`, and a `label` or a `score`."""

import json
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from milaan_engine.errors import MilaanError
from milaan_engine.scorers.papers.scorer import MOST_WORDS
from milaan_engine.text.words import count_words

LABELS = ("P", "SP", "NP")
_FEWEST = 3


class GoldPairs(NamedTuple):
    texts: list[tuple[str, str]]
    answers: list[Any]
    folds: list[int | None]


def read_pairs(path: Path, key: str) -> GoldPairs:
    """`key` is "label" or "score"."""
    pairs = GoldPairs([], [], [])
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            texts, answer = (record["a"], record["b"]), record[key]
            valid = answer in LABELS if key == "label" else 0 <= answer <= 5
            valid = valid and max(map(count_words, texts)) <= MOST_WORDS
        except (ValueError, KeyError, TypeError, RecursionError):
            valid = False
        if not valid:
            wanted = "P, SP or NP" if key == "label" else "0 to 5"
            raise MilaanError(
                f'{path}, line {number}: expected JSON with sentences "a" and "b" '
                f'and a "{key}" of {wanted}.',
                "bad-pairs",
            )
        pairs.texts.append(texts)
        pairs.answers.append(answer)
        pairs.folds.append(record.get("fold"))
    counts = Counter(pairs.answers)
    fewest = min(counts[label] for label in LABELS) if key == "label" else len(counts)
    if fewest < _FEWEST:
        wanted = "pairs of each label" if key == "label" else "different scores"
        raise MilaanError(f"{path} must hold {_FEWEST} {wanted} at least.", "bad-pairs")
    return pairs
