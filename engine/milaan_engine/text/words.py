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
_JOINT = rf"{_WRAP}|[{INVISIBLE}]++|[.,](?<=\d.)(?=\d)|['’](?<=[a-zA-Z].)(?=[a-z])"
WORD = regex.compile(
    rf"(?!{LATIN_DANDA}|{_FILLER})[\p{{L}}\p{{Nd}}]{_LETTER}*+"
    # Most words end at a space, and looking for that first saves trying each joint.
    rf"(?:(?= )|(?:(?:{_JOINT}){_LETTER}++)*+)"
)


class Word(NamedTuple):
    start: int
    end: int
    fold: str


def written_words(text: str) -> list[str]:
    # Unless told not to, `regex` gives up the GIL and takes it back for every word.
    return WORD.findall(text, concurrent=False)


def split_words(text: str) -> list[Word]:
    found = WORD.finditer(text, concurrent=False)
    return [Word(word.start(), word.end(), fold(word[0])) for word in found]


def word_spans(text: str) -> list[tuple[int, int]]:
    """Plain pairs: a corpus has millions, and a `Span` is slower to make and to put in an array."""
    return [word.span() for word in WORD.finditer(text, concurrent=False)]


def count_words(text: str) -> int:
    return len(written_words(text))
