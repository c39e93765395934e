"""Finds text typed in legacy Hindi fonts, by font name or, without one, by its look."""

import re
from functools import lru_cache

from milaan_engine.reading.garbling import impossible_share
from milaan_engine.reading.kruti_dev import to_unicode
from milaan_engine.text.language import english_share, kruti_dev_share

_CONVERTIBLE = re.compile(r"kruti[\W_]*dev|dev[\W_]*lys", re.IGNORECASE)
_UNCONVERTIBLE = re.compile(
    r"chanakya(?!.*uni)|s[h]?usha|shivaji\d|shree[\W_]*dev(?!.*ot)|dvb?w?[\W_]*tt|aps[\W_]*dv"
    r"|preeti|amarujala|4cgandhi",
    re.IGNORECASE,
)
# है, में, और and था: no Kruti Dev prose goes far without one, and no other text has them.
_COMMONEST = re.compile(" (gS|esa |vkSj |Fk)")
_DEVANAGARI = re.compile("[ऀ-ॿ]")
_TOKEN = re.compile(r"\S+\s*|\s+")
# Letters that are several times as frequent in English as in Kruti Dev's keys, and the reverse.
_LEAN = dict.fromkeys("aeotnimcpw", 1) | dict.fromkeys("jfS;[]{}=|¡Z", -2) | {"k": -3}
_COST_OF_SWITCHING = 3


@lru_cache(256)
def is_convertible(font: str) -> bool:
    return bool(_CONVERTIBLE.search(font))


@lru_cache(256)
def is_unconvertible(font: str) -> bool:
    return bool(_UNCONVERTIBLE.search(font))


def is_legacy_font(font: str) -> bool:
    return is_convertible(font) or is_unconvertible(font)


def convert_run(text: str) -> str:
    """Convert text whose font is Kruti Dev, unless it is English or Unicode given that font."""
    is_english = len(text.split()) >= 8 and english_share(text) >= 0.15 > kruti_dev_share(text)
    is_unicode = 2 * len(_DEVANAGARI.findall(text)) > len("".join(text.split()))
    return text if is_english or is_unicode else to_unicode(text)


def convert_unmarked(text: str) -> str:
    """Convert Kruti Dev that came without a font name, if the result is certainly Hindi."""
    if not _COMMONEST.search(text):
        return text
    stretches = _stretches(text)
    keys = " ".join(stretch for stretch, is_keys in stretches if is_keys)
    if kruti_dev_share(keys) < 0.12 or impossible_share(to_unicode(keys)) > 0.03:
        return text
    # Beside much English or romanised Hindi, a stretch must prove itself.
    mostly_keys = len(keys) > len(text) / 2
    return "".join(
        to_unicode(stretch)
        if is_keys and (mostly_keys or kruti_dev_share(stretch) >= 0.12)
        else stretch
        for stretch, is_keys in stretches
    )


def _stretches(text: str) -> list[tuple[str, bool]]:
    """Cut text into Kruti Dev and other stretches: the best path through two states (Viterbi)."""
    tokens = _TOKEN.findall(text)
    as_keys = as_other = 0
    switched: list[tuple[bool, bool]] = []
    cost = 0
    for token in tokens:
        switched.append((as_keys - cost > as_other, as_other - cost > as_keys))
        as_keys, as_other = max(as_keys, as_other - cost), max(as_other, as_keys - cost)
        as_other += _lean(token.strip())
        cost = _COST_OF_SWITCHING - ("\n" in token)
    is_keys = as_keys > as_other
    backwards: list[tuple[list[str], bool]] = []
    for token, came_from_the_other in zip(reversed(tokens), reversed(switched), strict=True):
        if not backwards or backwards[-1][1] != is_keys:
            backwards.append(([], is_keys))
        backwards[-1][0].append(token)
        is_keys ^= came_from_the_other[is_keys]
    return [("".join(reversed(part)), is_keys) for part, is_keys in reversed(backwards)]


def _lean(token: str) -> int:
    """Above zero if the token looks like English or Unicode Hindi, below if like Kruti Dev."""
    if _DEVANAGARI.search(token) or token.startswith(("http", "www.")):
        return 4 * _COST_OF_SWITCHING
    if kruti_dev_share(token, kinds=1):
        return -4
    return sum(_LEAN.get(letter, 0) for letter in token) + round(2 * english_share(token)) - 1
