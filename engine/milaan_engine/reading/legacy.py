"""Finds text typed in legacy Hindi fonts, by font name or, without one, by its look."""

import re
from functools import lru_cache

from milaan_engine.reading.garbling import impossible_share
from milaan_engine.reading.kruti_dev import to_unicode
from milaan_engine.text import spelling
from milaan_engine.text.language import kruti_dev_share

_CONVERTIBLE = re.compile(r"(?<!a)kruti[\W_]*dev|dev[\W_]*lys", re.IGNORECASE)
_UNCONVERTIBLE = re.compile(
    r"chanakya(?!.*uni)|s[h]?usha|shivaji\d|shree[\W_]*dev(?!.*ot)|dvb?w?[\W_]*tt|aps[\W_]*dv"
    r"|preeti|amarujala|4cgandhi|walkman|shree[\W_]*lipi|shree\d|akruti(?!.*uni)",
    re.IGNORECASE,
)
# है, में, और and था: no Kruti Dev prose goes far without one, and no other text has them.
_COMMONEST = re.compile(" (gS|esa |vkSj |Fk)")
_DEVANAGARI = re.compile("[ऀ-ॿ]")
_TOKEN = re.compile(r"\S+\s*|\s+")
# Walkman shares most keys, but builds क and फ with a hook, and has a whole ध where Kruti Dev has
# a half. के, फिर and अधिक would come out as वेफ, पिफर and अध्कि.
_WALKMAN = re.compile(r"(?<!\S)(?:o[sqw]Q|fiQj|l?iQy|vf/d)")
_ENGLISH_WORD = re.compile(r"""[("'‘“]?([A-Z]?[a-z]+(?:[-'’][A-Za-z]+)*|[A-Z]{2,})[)"'’”.,:;?!]*""")
# In bits, like the evidence of each word.
_COST_OF_SWITCHING, _SURE = 6, 40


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
    if 2 * len(_DEVANAGARI.findall(text)) > len("".join(text.split())):
        return text
    # The font draws any key as Hindi, so it takes a phrase to show that English was meant.
    return "".join(
        stretch if not is_keys and _is_english(stretch) else to_unicode(stretch)
        for stretch, is_keys in _stretches(text)
    )


def _is_english(text: str) -> bool:
    return len(text.split()) >= 2 and spelling.bits(text, spelling.ENGLISH) + _SURE / 2 < (
        spelling.bits(to_unicode(text), spelling.HINDI)
    )


def convert_unmarked(text: str) -> str:
    """Convert Kruti Dev that came without a font name, if the result is certainly Hindi."""
    if not _COMMONEST.search(text) or _WALKMAN.search(text):
        return text
    stretches = _stretches(text)
    keys = " ".join(stretch for stretch, is_keys in stretches if is_keys)
    if kruti_dev_share(keys) < 0.12 or impossible_share(to_unicode(keys)) > 0.03:
        return text
    # Beside much English or romanised Hindi, a stretch must prove itself.
    mostly_keys = len(keys) > len(text) / 2
    return "".join(
        to_unicode(stretch)
        if is_keys and (mostly_keys or kruti_dev_share(stretch, kinds=1) >= 0.12)
        else stretch
        for stretch, is_keys in stretches
    )


def _stretches(text: str) -> list[tuple[str, bool]]:
    """Cut text into Kruti Dev and other stretches: the best path through two states (Viterbi)."""
    tokens = _TOKEN.findall(text)
    as_keys = as_other = 0.0
    switched: list[tuple[bool, bool]] = []
    cost = 0.0
    for token in tokens:
        switched.append((as_keys - cost > as_other, as_other - cost > as_keys))
        as_keys, as_other = max(as_keys, as_other - cost), max(as_other, as_keys - cost)
        as_other += _lean(token.strip())
        cost = _COST_OF_SWITCHING / (2 if "\n" in token else 1)
    is_keys = as_keys > as_other
    backwards: list[tuple[list[str], bool]] = []
    for token, came_from_the_other in zip(reversed(tokens), reversed(switched), strict=True):
        if not backwards or backwards[-1][1] != is_keys:
            backwards.append(([], is_keys))
        backwards[-1][0].append(token)
        is_keys ^= came_from_the_other[is_keys]
    return [("".join(reversed(part)), is_keys) for part, is_keys in reversed(backwards)]


@lru_cache(1 << 14)
def _lean(token: str) -> float:
    """By how many bits the token is likelier as it stands than as Kruti Dev's keys."""
    if _DEVANAGARI.search(token) or token.startswith(("http", "www.")):
        return _SURE
    if not re.search("[A-Za-z]", token):
        return 0 if re.search(r"\d", token) else -1
    if kruti_dev_share(token, kinds=1):
        return -_SURE / 2
    converted = to_unicode(token)
    lean = spelling.bits(converted, spelling.HINDI) - spelling.bits(token, spelling.ENGLISH)
    if not _ENGLISH_WORD.fullmatch(token):
        return lean - _SURE / 2
    return lean + _SURE / 2 * bool(impossible_share(converted))
