"""Splits the newspapers' daily records into stories. Nothing marks where one ends."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path

import regex

from milaan_engine.text.words import count_words

# Subheadings are shorter than headlines, and teasers point to other stories.
_HEADLINE_CHARACTERS = range(60, 200)
_SENTENCE_END = regex.compile(r"[।|.][\s\"'”’)]*$")
_TEASER = regex.compile(r"(?:\S+ ){0,2}(?:पढ़ें|पढें|देखें|Read)")
_LEAST_WORDS = 40


def news_stories(data: Path) -> list[dict[str, str]]:
    """Each has the record's id and its number in the record, as in AU-2020-APR-01#3."""
    with lzma.open(data / "corpora" / "news-hi.jsonl.xz", "rt", encoding="utf-8") as file:
        return [
            record | {"id": f"{record['id']}#{number}", "text": text}
            for record in map(json.loads, file)
            for number, text in enumerate(_split(record["text"]), 1)
        ]


def _split(text: str) -> Iterator[str]:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    story: list[str] = []
    for number, line in enumerate(lines):
        opens = _is_headline(line) and any(map(_is_prose, lines[number + 1 : number + 3]))
        if opens and count_words(" ".join(story)) >= _LEAST_WORDS:
            yield "\n\n".join(story)
            story = []
        story.append(line)
    if count_words(" ".join(story)) >= _LEAST_WORDS:
        yield "\n\n".join(story)


def _is_headline(line: str) -> bool:
    fits = len(line) in _HEADLINE_CHARACTERS and "।" not in line and line.count(",") < 3
    return fits and not (_SENTENCE_END.search(line) or _TEASER.match(line))


def _is_prose(line: str) -> bool:
    return len(line) > 100 and bool(_SENTENCE_END.search(line))
