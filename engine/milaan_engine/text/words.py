"""Words, with offsets into the original text."""

from typing import NamedTuple

import regex

from milaan_engine.text.folds import INVISIBLE, fold

_LETTER = r"[\p{L}\p{M}\p{Nd}]"
# Unicode calls these letters, but they show nothing.
_FILLER = r"[\u115f\u1160\u3164\uffa0]"
# Keyboards without a danda make people type l or I for it.
LATIN_DANDA = r"[lI](?<=[\u0900-\u0963] ?.)(?![\p{L}\p{Nd}'’])"
# A hyphen at a line's end, between small letters, lies inside a word.
_WRAP = r"[-\xad](?<=[a-z].) ?\r?\n *+(?=[a-z])"
WORD = regex.compile(
    rf"(?!{LATIN_DANDA}|{_FILLER})[\p{{L}}\p{{Nd}}]{_LETTER}*+"
    rf"(?:(?:{_WRAP}|[{INVISIBLE}]++|[.,](?<=\d.)(?=\d)|['’](?<=[a-zA-Z].)(?=[a-z])){_LETTER}++)*+"
)


class Word(NamedTuple):
    start: int
    end: int
    fold: str


def split_words(text: str) -> list[Word]:
    return [Word(*word.span(), fold(word[0])) for word in WORD.finditer(text)]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Plain pairs: a corpus has millions, and a `Span` is slower to make and to put in an array."""
    return [word.span() for word in WORD.finditer(text)]


def count_words(text: str) -> int:
    return len(WORD.findall(text))
