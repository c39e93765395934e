"""Flags for characters that are put into words to defeat matching.

The text keeps them: the spelling folds see through them, so they cannot lower a score.
"""

import re
from collections.abc import Iterable, Iterator

import regex

from milaan_engine.reading.results import Flag
from milaan_engine.results import Span
from milaan_engine.text.folds import INVISIBLE, LOOK_ALIKES

# Bengali, Gurmukhi and Gujarati share many shapes with Devanagari.
_SISTERS = "\u0981-\u0aef"
# Full-width and mathematical letters too, but not those of NF-κB, TNFα or Turkish.
_TWINS = "".join(sorted(set(map(chr, LOOK_ALIKES)) - set("ακρυıɑɡ")))
_TWINS += "\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3"
_LOOK_ALIKE = regex.compile(
    rf"(?<=[A-Za-z])[{_TWINS}]+|[{_TWINS}]++(?=[A-Za-zऀ-ॣ])"
    rf"|(?<=[ऀ-ॣ])[{_SISTERS}]+|[{_SISTERS}]++(?=[ऀ-ॣ])"
)

_LETTER = r"[\p{Latin}ऀ-ॣ]"
# Beside a halant, joiners choose a conjunct's shape; font converters leave them beside ि.
_SPELLING = rf"(?<=[्ि])[\u200c\u200d]+{_LETTER}|[\u200c\u200d]+[्ि]"
_INVISIBLE = regex.compile(rf"(?<={_LETTER})(?!{_SPELLING})[{INVISIBLE}]++(?={_LETTER})")
# Hyphenation and phonetic keyboards leave these in honest text now and then.
_STRAY = re.compile("[\u200c\u200d\xad]+.|\u200b[अ-औ]")

# One fast scan finds the few places where the slower patterns could match.
_OTHER = "[^\0-\xac\xae-\xffऀ-ॿ‐-‧]"
_UNUSUAL = re.compile(f"{_OTHER}{_OTHER}*")

_SAME_PASSAGE = 200


def trick_flags(text: str) -> list[Flag]:
    unusual = [stretch.start() for stretch in _UNUSUAL.finditer(text)]
    flags = []
    for group in nearby(_found(_INVISIBLE, text, unusual)):
        if _is_deliberate(text, group):
            reason = f"Invisible characters inside words, in {_count(group)}."
            flags.append(Flag(*_whole_words(text, group), "invisible-characters", reason))
    for group in nearby(_found(_LOOK_ALIKE, text, unusual)):
        reason = f"Look-alike letters of another alphabet inside words, in {_count(group)}."
        flags.append(Flag(*_whole_words(text, group), "look-alike-letters", reason))
    return flags


def nearby(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Group spans, given in order, that lie close enough to make one flag."""
    group: list[Span] = []
    for span in spans:
        if group and span[0] - group[-1][1] > _SAME_PASSAGE:
            yield group
            group = []
        group.append(span)
    if group:
        yield group


def _found(pattern: regex.Pattern[str], text: str, starts: list[int]) -> Iterator[Span]:
    return (Span(*match.span()) for start in starts if (match := pattern.match(text, start)))


def _is_deliberate(text: str, group: list[Span]) -> bool:
    if any(not _STRAY.fullmatch(text, start, end + 1) for start, end in group):
        return True
    words = len(text[group[0][0] : group[-1][1]].split())
    return len(group) >= 5 and len(group) >= words / 5


def _whole_words(text: str, group: list[Span]) -> Span:
    start, end = group[0][0], group[-1][1]
    before = text[max(start - 30, 0) : start]
    after = text[end : end + 30]
    return Span(start - len(re.split(r"\s", before)[-1]), end + len(re.split(r"\s", after)[0]))


def _count(group: list[Span]) -> str:
    return "1 place" if len(group) == 1 else f"{len(group)} places"
