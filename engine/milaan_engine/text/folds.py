"""Spelling folds: one form for all the ways in which a word is typed or disguised."""

import unicodedata
from functools import lru_cache

import regex

from milaan_engine.languages import ENGLISH, LANGUAGES, language_of_word

INVISIBLE = r"\p{Cf}\p{Default_Ignorable_Code_Point}"

# Cyrillic and Greek letters that are drawn like Latin ones.
LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХУІЈЅοανικρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɑɡ",
    "aeopcyxijsdhqwlABEKMHOPCTXYIJSoavikpuABEZHIKMNOPTYXiag",
)

_FOLDS = [language.folds for language in LANGUAGES]
# A script that has a language of its own is no disguise.
_CLEAN = LOOK_ALIKES | {
    letter: plain
    for folds in _FOLDS
    for letter, plain in folds.look_alikes.items()
    if language_of_word(chr(letter)) is ENGLISH
}
_INVISIBLE = regex.compile(f"[{INVISIBLE}]")

_LETTERS = {
    **str.maketrans("’", "'", "," + "".join(map(chr, range(0x300, 0x370)))),
    **{letter: plain for folds in _FOLDS for letter, plain in folds.letters.items()},
}
_RESPELLINGS = [folds.respell for folds in _FOLDS if folds.respell]
_FINAL_MARKS = "".join(folds.final_marks for folds in _FOLDS)


def clean(word: str) -> str:
    """The word as it looks on the page: no invisible characters, no look-alike letters."""
    if "\n" in word:
        word = "".join(word.replace("-", "").split())
    if word.isascii():
        return word
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)).translate(_CLEAN)


def fold_letters(word: str) -> str:
    """The folds that also hold for a part of a word."""
    if word.isascii():
        return clean(word).lower().replace(",", "")
    folded = unicodedata.normalize("NFD", clean(word)).lower().translate(_LETTERS)
    for respell in _RESPELLINGS:
        folded = respell(folded)
    return folded


@lru_cache(maxsize=1 << 17)
def fold(word: str) -> str:
    return fold_letters(word).rstrip(_FINAL_MARKS) or word
