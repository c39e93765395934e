"""Model-written honest and derived texts on one subject each, alone and mixed, with the truth."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.news_stories import news_stories

from fitting.data import records
from fitting.hosts import Host, Part
from milaan_engine.results import Span
from milaan_engine.text.sentences import split_sentences

Subject = dict[str, Any]


def read_subjects() -> list[Subject]:
    paths = sorted((Path(__file__).parent / "subjects").glob("*.jsonl"))
    return [subject for path in paths for subject in records(path)]


def source_texts(data: Path) -> dict[str, str]:
    """Wikipedia, the English texts and the news stories, by id."""
    corpora = (records(data / f"corpora/{name}.jsonl.xz") for name in ("wikipedia-hi", "books-en"))
    return {row["id"]: row["text"] for rows in (*corpora, news_stories(data)) for row in rows}


def mixtures(subject: Subject, key: int, chance: random.Random) -> Iterator[Host]:
    """Each derived text beside or inside an honest one of its language: whole, and a part."""
    for derived in subject["derived"]:
        hosts = [own for own in subject["honest"] if own["language"] == derived["language"]]
        taken = derived_parts(derived, key)
        # A few sentences of a summary are no more than an honest writer's facts.
        lengths = [
            len(taken),
            len(taken) if derived["style"] == "summary" else chance.randint(3, 7),
        ]
        for length in lengths if hosts else ():
            own = parts(chance.choice(hosts)["text"], "honest", None)
            first = chance.randint(0, max(0, len(taken) - length))
            breaks = [at for at, part in enumerate(own, 1) if "\n" in part.gap]
            cut = chance.choice([0, len(own), chance.choice(breaks), chance.randrange(len(own))])
            before, inside, after = own[:cut], taken[first : first + length], own[cut:]
            # A cheat may or may not begin a new paragraph.
            for some in filter(None, (before, inside, after)):
                some[-1] = some[-1]._replace(gap=chance.choice([" ", "\n\n", "\n\n"]))
            yield Host.of("mixed", before + inside + after)


def scattered(subject: Subject, key: int, count: int, chance: random.Random) -> Host:
    """An honest text with single derived sentences in it, no two of them together."""
    own = parts(subject["honest"][0]["text"], "honest", None)
    retold = [d for d in subject["derived"] if d["language"] == subject["language"]]
    taken = [part for d in retold for part in derived_parts(d, key)]
    count = min(count, len(taken), len(own))
    places = sorted(chance.sample(range(len(own)), count), reverse=True)
    for place, part in zip(places, chance.sample(taken, count), strict=True):
        own.insert(place, part._replace(gap=" "))
    return Host.of("scattered", own)


def derived_parts(derived: dict[str, Any], key: int) -> list[Part]:
    span = Span(derived["start"], derived["end"])
    return [
        part._replace(source_span=span) for part in parts(derived["text"], derived["style"], key)
    ]


def parts(text: str, kind: str, source: int | None) -> list[Part]:
    spans = split_sentences(text)
    nexts = [start for start, _ in spans[1:]] + [len(text)]
    return [
        Part(text[start:end], kind, source, text[end:following] or "\n\n")
        for (start, end), following in zip(spans, nexts, strict=True)
    ]
