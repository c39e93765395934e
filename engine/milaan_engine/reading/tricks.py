"""Flags for characters that are put into words to defeat matching.

The text keeps them: the spelling folds see through them, so they cannot lower a score.
"""

import re
from collections.abc import Iterable, Iterator

import regex

from milaan_engine.reading.results import Flag
from milaan_engine.results import Span

# A scan with `re` for the characters themselves spares most texts the slower patterns.
_ANY_INVISIBLE = re.compile(
    "[\xad\u034f\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\U000e0000-\U000e01ef]"
)
_ANY_LOOK_ALIKE = re.compile("[\u0370-\u052f\uff21-\uff5a\U0001d400-\U0001d6a3]")

_LETTER = r"[\p{Latin}ऀ-ॣ]"
# Joiners choose a conjunct's shape, so beside a halant they are spelling.
_SPELLING = rf"(?<=्)[\u200c\u200d]+{_LETTER}|[\u200c\u200d]+्"
_INVISIBLE = regex.compile(
    rf"(?<={_LETTER})(?!{_SPELLING})\p{{Default_Ignorable_Code_Point}}++(?={_LETTER})"
)
# Keyboards and hyphenation leave these in honest text now and then.
_STRAY = frozenset("\u200c\u200d\xad")
_TWIN = "[аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЈЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧ\uff21-\uff5a\U0001d400-\U0001d6a3]"
_LOOK_ALIKE = regex.compile(rf"(?<=[A-Za-zऀ-ॣ]){_TWIN}+|{_TWIN}+(?=[A-Za-zऀ-ॣ])")

_SAME_PASSAGE = 200


def trick_flags(text: str) -> list[Flag]:
    flags = []
    if _ANY_INVISIBLE.search(text):
        for group in nearby(m.span() for m in _INVISIBLE.finditer(text)):
            if _is_deliberate(text, group):
                reason = f"Invisible characters inside words, in {_places(group)}."
                flags.append(Flag(*_whole_words(text, group), "invisible-characters", reason))
    if _ANY_LOOK_ALIKE.search(text):
        for group in nearby(m.span() for m in _LOOK_ALIKE.finditer(text)):
            reason = f"Look-alike letters of another alphabet inside words, in {_places(group)}."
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


def _is_deliberate(text: str, group: list[Span]) -> bool:
    if any(not _STRAY.issuperset(text[start:end]) for start, end in group):
        return True
    words = len(text[group[0][0] : group[-1][1]].split())
    return len(group) >= 5 and len(group) >= words / 5


def _whole_words(text: str, group: list[Span]) -> Span:
    start, end = group[0][0], group[-1][1]
    before = text[max(start - 30, 0) : start]
    after = text[end : end + 30]
    return start - len(re.split(r"\s", before)[-1]), end + len(re.split(r"\s", after)[0])


def _places(group: list[Span]) -> str:
    return "1 place" if len(group) == 1 else f"{len(group)} places"
