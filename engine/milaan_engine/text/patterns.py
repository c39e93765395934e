"""A phrase as a regular expression that finds its other spellings. PostgreSQL can run it too."""

import re
from collections import defaultdict
from functools import cache

from milaan_engine.languages import LANGUAGES
from milaan_engine.text.folds import fold, fold_letters

# Latin and Devanagari.
_LETTERS = (*range(0x21, 0x250), *range(0x900, 0x980), 0x2019)
# What the folds drop: a nukta, an avagraha, accents, commas and invisible characters.
_DROPPED = "[\u093c\u093d\u0300-\u036f,\xad\u200b-\u200d]*"
_FINAL_MARKS = "".join(language.folds.final_marks for language in LANGUAGES)
_WRITTEN_OUT = {
    letter: form for language in LANGUAGES for letter, form in language.folds.written_out.items()
}


def pattern_of(phrase: str) -> str:
    """In any case, and with any white space between its words."""
    words = [_DROPPED.join(map(_spellings, fold(word))) for word in phrase.split()]
    ending = "".join(_spellings(mark) + "?" for mark in _FINAL_MARKS)
    pattern = f"{_DROPPED}{ending}{_DROPPED}[\\s\xa0]+".join(words)
    # A few folds, such as a ligature's, cannot be undone letter by letter.
    return pattern if re.search(pattern, phrase) else f"{pattern}|{re.escape(phrase)}"


def _spellings(letter: str) -> str:
    forms = f"[{re.escape(letter + _folded_into().get(letter, ''))}]"
    return f"(?:{forms}|{_WRITTEN_OUT[letter]})" if letter in _WRITTEN_OUT else forms


@cache
def _folded_into() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, _LETTERS):
        forms[fold_letters(letter)] += letter
    return dict(forms)
