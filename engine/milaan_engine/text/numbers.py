"""Numbers in digits or words, with their values: 20, २०, बीस and twenty are one number."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from milaan_engine.languages import language_of_word
from milaan_engine.text.folds import clean
from milaan_engine.text.number_words import (
    BOUND_SCALES,
    DOUBTFUL,
    SCALES,
    SHIFTS,
    TENS,
    UNITS,
    VALUES,
    VERBS,
)
from milaan_engine.text.words import Word

_NUMERAL = regex.compile(r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d+)?")
_DIGITS = regex.compile(r"[\d.,]*")
_DIGITS_FIRST = regex.compile(r"([\d.]+)(.*)")
_JOINER = regex.compile(r"\s+|-")


class Number(NamedTuple):
    start: int
    end: int
    value: float


def read_numbers(text: str, words: Sequence[Word], *, doubtful: bool = False) -> Iterator[Number]:
    """With `doubtful`, a lone एक, one, first and the like count wherever they stand."""
    stop = 0
    for at, word in enumerate(words):
        if at < stop or not may_begin_number(word.fold):
            continue
        if word.fold[0].isdigit() and not _is_one_numeral(text[word.start : word.end]):
            yield from _listed(text, word)
            continue
        value, stop = _read(text, words, at)
        if stop > at + 1 or (stop > at and _counts_alone(text, words, at, doubtful)):
            # 1.1 lakh must equal 110000, whatever binary fractions make of it.
            yield Number(word.start, words[stop - 1].end, float(f"{value:.15g}"))


def may_begin_number(word: str) -> bool:
    return word in VALUES or word in SCALES or word in SHIFTS or word[0].isdecimal()


def _is_one_numeral(written: str) -> bool:
    digits = _DIGITS.match(clean(written))
    return bool(digits and _NUMERAL.fullmatch(digits[0]))


def _listed(text: str, word: Word) -> Iterator[Number]:
    """The parts of a date or of a list without spaces: 15.8.1947, 1,2,3."""
    for part in regex.finditer(r"\d+", text, pos=word.start, endpos=word.end):
        yield Number(*part.span(), float(part[0]))


def _following(text: str, words: Sequence[Word], at: int) -> str:
    """The next word, unless punctuation comes first."""
    if at + 1 < len(words) and _JOINER.fullmatch(text, words[at].end, words[at + 1].start):
        return words[at + 1].fold
    return ""


def _value(word: str) -> float | None:
    if not word[:1].isdecimal():
        return VALUES.get(word)
    numeral = _DIGITS_FIRST.fullmatch(word)
    if not numeral or not _NUMERAL.fullmatch(numeral[1]):
        return None
    return float(numeral[1]) * BOUND_SCALES.get(numeral[2], 1)


def _read_count(text: str, words: Sequence[Word], at: int) -> tuple[float, int]:
    """A count with no scale word, and the position after it; `at` itself if there is none."""
    word, following = words[at].fold, _following(text, words, at)
    if word in SHIFTS:
        if (value := _value(following)) is not None:
            return value + SHIFTS[word], at + 2
        return 1 + SHIFTS[word], at + 1
    ends_tens = word in TENS and 1 <= VALUES.get(following, 0) <= 9
    if ends_tens and language_of_word(following) is language_of_word(word):
        return TENS[word] + VALUES[following], at + 2
    value = _value(word)
    return (1, at) if value is None else (value, at + 1)


def _read(text: str, words: Sequence[Word], at: int) -> tuple[float, int]:
    """A whole number, such as दो लाख पचास हज़ार, and the position after it."""
    count, stop = _read_count(text, words, at)
    parts = [count]
    scale = BOUND_SCALES.get(words[at].fold if stop == at else _following(text, words, stop - 1))
    while scale:
        count = parts.pop()
        while parts and parts[-1] < scale:
            count += parts.pop()
        parts.append(count * scale)
        stop += 1
        if rest := _read_rest(text, words, stop, scale):
            parts.append(rest[0])
            stop = rest[1]
        following = BOUND_SCALES.get(_following(text, words, stop - 1))
        scale = following if following != scale else None
    return sum(parts), stop


def _read_rest(text: str, words: Sequence[Word], at: int, scale: float) -> tuple[float, int] | None:
    """The smaller count that goes on from a scale word: the पचास of दो सौ पचास."""
    following = _following(text, words, at - 1)
    if following == "and" and _following(text, words, at) in VALUES:
        at += 1
    elif not following:
        return None
    count, stop = _read_count(text, words, at)
    next_scale = BOUND_SCALES.get(_following(text, words, stop - 1))
    # In 10 लाख-20 लाख the second count begins a number of its own.
    if stop == at or count >= min(scale, 1000) or next_scale == scale:
        return None
    return count, stop


def _counts_alone(text: str, words: Sequence[Word], at: int, doubtful: bool) -> bool:
    word, following = words[at].fold, _following(text, words, at)
    if word in DOUBTFUL:
        return doubtful or following in UNITS or len(words) == 1
    if word in VERBS and len(words) > 1 and following not in UNITS:
        before, after = VERBS[word]
        after_verb = at > 0 and words[at - 1].fold in before
        return bool(following) and following not in after and not after_verb
    return True
