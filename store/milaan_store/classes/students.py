"""Students' names, numbers and codes, and when two are alike."""

import secrets
import unicodedata
from functools import lru_cache

import regex

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import split_words
from milaan_store.base import storable

MAX_NAME_LENGTH = 200

_PART = regex.compile(r"\d+|[\p{L}\p{M}]+")


def valid_student(name: str) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise MilaanError(
            Worded("A student's name has 1 to {most} characters.", most=MAX_NAME_LENGTH), "invalid"
        )
    return name


@lru_cache(maxsize=1 << 15)
def name_key(name: str) -> str:
    return " ".join(word.fold for word in split_words(name.replace("_", " "))) or name


def number_key(number: str) -> str:
    """07, 7, 7.0 and ७ are one number, and so are "9-A" and "9a"."""
    return " ".join(
        "".join(str(unicodedata.digit(c)) for c in part).lstrip("0") or "0"
        if part.isdecimal()
        else part.casefold()
        for part in _PART.findall(number.removesuffix(".0"))
    )


@lru_cache(maxsize=1 << 15)
def name_sounds(name: str) -> frozenset[str]:
    """The same for "Ravi Das", "Das, Ravi" and "रवि दास"."""
    # राव is written Rao.
    words = name_key(name).replace("ao", "av").split()
    return frozenset(sound_key(word) or word for word in words)


def run_together(name: str) -> frozenset[str]:
    """The sounds of a name as Canvas writes it: one word, with the surname first."""
    words = name.split()
    return name_sounds("".join(words[-1:] + words[:-1])) | name_sounds("".join(words))


def are_same_name(first: str, second: str) -> bool:
    """Within one script the spelling decides, since Rani and Renu sound alike."""
    if first.isascii() == second.isascii():
        return sorted(name_key(first).split()) == sorted(name_key(second).split())
    return name_sounds(first) == name_sounds(second)


def may_be_same_name(first: str, second: str) -> bool:
    """Also where one is part of the other: "asha", "Asha Verma", Canvas's "vermaasha"."""
    short, long = sorted((first, second), key=lambda name: len(name_key(name)))
    if name_sounds(short) == name_sounds(long):
        return True
    if first.isascii() != second.isascii():
        return any(
            name_sounds(a) <= name_sounds(b) | run_together(b)
            for a, b in ((short, long), (long, short))
        )
    words, others = name_key(short).split(), name_key(long).split()
    return set(words) <= set(others) or any(
        len(run) == 1 and len("".join(parts)) > 3 and all(part in run[0] for part in parts)
        for parts, run in ((words, others), (others, words))
    )


def new_code(taken: set[int]) -> int:
    """Adds it to `taken`."""
    while (code := 10_000 + secrets.randbelow(90_000)) in taken:
        pass
    taken.add(code)
    return code
