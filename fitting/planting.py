"""Documents with known reuse planted in them, to learn from and to choose thresholds on.

They share no article, pair or translation with the planted set that the benchmarks measure on.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fitting.data import PLANTED_FOLDS, records, rewordings, translations
from fitting.hosts import Host, Part
from milaan_engine.text.language import language_of
from milaan_engine.text.sentences import split_sentences

_HOSTS = {"hi": 170, "en": 50}
_HOST_SENTENCES = 30
_EDITED = 250


@dataclass(frozen=True)
class Plant:
    """`text` goes into a host of its language and `source` into the corpus."""

    kind: str
    language: str
    text: str
    source: str


def plant(data: Path, seed: int = 0) -> tuple[list[str], list[Host]]:
    """The corpus, whose positions are its keys, and the hosts."""
    chance = random.Random(seed)
    measured = {row["id"] for row in records(data / "planted/corpus.jsonl")}
    corpus: list[str] = []
    hosts: dict[str, list[list[Part]]] = {}
    spare: list[str] = []
    for language, name in (("hi", "wikipedia-hi"), ("en", "books-en")):
        rows = records(data / f"corpora/{name}.jsonl.xz")
        texts = [row["text"] for row in rows if row["id"] not in measured]
        chance.shuffle(texts)
        count = _HOSTS[language]
        long = [text for text in texts[: 20 * count] if len(text) > 2_000]
        hosts[language] = [
            [Part(sentence, "original", None) for sentence in _sentences(text)[:_HOST_SENTENCES]]
            for text in long[:count]
        ]
        spare += long[count : count + _EDITED * count // _HOSTS["hi"]]
        taken = {*long[:count], *spare}
        corpus += [text for text in texts if text not in taken]

    for item in (*_from_pairs(data, chance), *_edited(spare, chance)):
        host = chance.choice(hosts[item.language])
        host.insert(chance.randrange(len(host) + 1), Part(item.text, item.kind, len(corpus)))
        corpus.append(item.source)
    return corpus, [Host.of("planted", parts) for own in hosts.values() for parts in own]


def _language(text: str) -> str:
    return "hi" if language_of(text) == "hindi" else "en"


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def _from_pairs(data: Path, chance: random.Random) -> Iterator[Plant]:
    kinds = {"P": "paraphrased", "SP": "shortened", "NP": "same-story"}
    for row in records(data / "pairs/dpil-hi.jsonl"):
        if row["fold"] not in PLANTED_FOLDS:
            text, source = sorted((row["a"], row["b"]), key=len)
            if row["label"] != "SP" and chance.random() < 0.5:
                text, source = source, text
            yield Plant(kinds[row["label"]], "hi", text, source)
    for row in records(data / "pairs/stsb-en-train.jsonl"):
        # The short pairs are captions, which repeat throughout the set.
        if row["score"] >= 4 and len(row["a"].split()) > 14 and chance.random() < 0.5:
            yield Plant("paraphrased", "en", row["a"], row["b"])
    for source, reworded, independent in rewordings():
        language = _language(reworded)
        kind = "reworded" if language == _language(source) else "retold"
        yield Plant(kind, language, reworded, source)
        yield Plant("same-story", language, independent, source)
    rows = [row for row in translations(data) if row["from"] != "tatoeba"]
    while rows:
        length = chance.choice([1, 1, 2, 3])
        passage, rows = rows[:length], rows[length:]
        language, other = ("hi", "en") if chance.random() < 0.7 else ("en", "hi")
        text, source = (" ".join(row[side] for row in passage) for side in (language, other))
        yield Plant("translated", language, text, source)


def _edited(texts: list[str], chance: random.Random) -> Iterator[Plant]:
    for source in texts:
        sentences = _sentences(source)
        at = chance.randrange(len(sentences))
        taken = sentences[at : at + chance.choice([1, 2, 3])]
        text = " ".join(edit(sentence, source, chance) for sentence in taken)
        yield Plant("edited", _language(source), text, source)


def edit(sentence: str, source: str, chance: random.Random) -> str:
    """With words dropped or replaced by others of the source, and phrases swapped."""
    *words, last = sentence.split()
    rate, vocabulary = chance.uniform(0.05, 0.3), source.split()
    words = [chance.choice(vocabulary) if chance.random() < rate else word for word in words]
    words = [word.strip("।.") for word in words if chance.random() > 0.08]
    cut = chance.randrange(len(words) + 1)
    return " ".join([*words[cut:], *words[:cut], last])
