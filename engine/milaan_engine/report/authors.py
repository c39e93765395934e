"""The people in a source's line of authors, however it writes their names."""

import regex

from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import split_words

_BETWEEN = regex.compile(r"\s*(?:[;&/|]|(?<!\w)(?:and|और|एवं|तथा|व)(?!\w))\s*")
_TITLES = folded("dr prof professor mr mrs ms shri smt डॉ डा प्रो श्री श्रीमती सुश्री")


def people_in(authors: str | None) -> list[str]:
    """A comma parts two whole names, but not a surname from its given names."""
    people = []
    for some in _BETWEEN.split(authors or ""):
        parts = [part.strip() for part in some.split(",")]
        people += parts if all(len(_name(part)) > 1 for part in parts) else [some.strip()]
    return [person for person in people if _name(person)]


def is_among(person: str, authors: str | None) -> bool:
    """In any order, with or without a title. An initial is not taken for a name."""
    return _name(person) in map(_name, people_in(authors))


def _name(person: str) -> frozenset[str]:
    return frozenset(word.fold for word in split_words(person)) - _TITLES
