"""Finds the collections and documents that a message names, in either script."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import regex

from milaan_engine.text.sounds import sound_key
from milaan_web.chat.vocabulary import MIN_SOUNDS, folds, vocabulary

_GIVEN_NAME = regex.compile(
    r"""["“«](?P<name>[^"”»]{1,150})["”»]|\b(?:called|named)\s+(?P<name>.{1,150}?)[.\s]*$""",
    regex.IGNORECASE,
)


def name_key(word: str) -> str:
    sounds = sound_key(word)
    has_digits = any(letter.isdigit() for letter in word)
    return word if has_digits or len(sounds) < MIN_SOUNDS else sounds


def name_keys(name: str) -> set[str]:
    return set(map(name_key, folds(name)))


def _unusual_keys(message: str) -> set[str]:
    return {name_key(word) for word in folds(message) if vocabulary().ideas(word) is None}


def named_in(message: str, names: Iterable[str]) -> str | None:
    """The name of which the message holds most words. None if that leaves a doubt."""
    said, unusual = name_keys(message), _unusual_keys(message)
    held: dict[tuple[int, bool], list[str]] = defaultdict(list)
    for name in names:
        keys = name_keys(name)
        # "Essays" names a collection only in full; "Wikipedia" may stand for "Hindi Wikipedia".
        if keys and (keys <= said or keys & unusual):
            held[len(keys & said), keys <= said].append(name)
    best = held[max(held)] if held else []
    return best[0] if len(best) == 1 else None


def all_named_in(message: str, names: Sequence[str]) -> list[int]:
    """The positions of the names that are said in full, or by a word that only they have."""
    said, keys = name_keys(message), [name_keys(name) for name in names]
    uses = Counter(key for name in keys for key in name)
    telling = {key for key in _unusual_keys(message) if uses[key] == 1}
    return [
        at for at, name in enumerate(keys) if name & telling or (len(name) > 1 and name <= said)
    ]


def given_name(message: str) -> str | None:
    """What follows "called", or stands in quotation marks."""
    given = _GIVEN_NAME.search(message)
    return given["name"].strip() if given else None


def without_given_name(message: str) -> str:
    return _GIVEN_NAME.sub(" ", message, count=1)


def is_named_in_full(message: str, name: str) -> bool:
    return name_keys(name) <= name_keys(message)


def ideas_beside_names(message: str, names: Iterable[str] = ()) -> set[str]:
    """To speak of an assignment called "New poems" is not to ask for a new one."""
    rest = without_given_name(message)
    naming = {key for name in names if is_named_in_full(rest, name) for key in name_keys(name)}
    words = (word for word in folds(rest) if name_key(word) not in naming)
    return {idea for word in words for idea in vocabulary().ideas(word) or ()}
