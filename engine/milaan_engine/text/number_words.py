"""The number words of all languages, by fold."""

from collections.abc import Iterable, Mapping

from milaan_engine.languages import LANGUAGES
from milaan_engine.languages.language import NumberWords
from milaan_engine.text.folds import fold
from milaan_engine.text.word_lists import folded, numbered

_ALL = [language.numbers for language in LANGUAGES]


def _by_fold(tables: Iterable[Mapping[str, float]]) -> dict[str, float]:
    return {
        fold(word): value
        for table in tables
        for words, value in table.items()
        for word in words.split()
    }


def _tens(numbers: NumberWords) -> dict[str, float]:
    return {word: 10 * position for word, position in numbered(numbers.tens, start=2).items()}


def _values(numbers: NumberWords) -> dict[str, float]:
    cardinals = numbered(numbers.cardinals)
    regular_ordinals = {
        fold(word + ending): value
        for word, value in cardinals.items()
        for ending in numbers.ordinal_endings.split()
        if value >= numbers.first_regular_ordinal
    }
    return {
        **numbered(numbers.ordinals, start=1),
        **regular_ordinals,
        **cardinals,
        **_tens(numbers),
        **_by_fold([numbers.fractions]),
    }


VALUES = {word: value for numbers in _ALL for word, value in _values(numbers).items()}
TENS = {word: value for numbers in _ALL for word, value in _tens(numbers).items()}
SHIFTS = _by_fold(numbers.shifts for numbers in _ALL)
SCALES = _by_fold(numbers.scales for numbers in _ALL)
BOUND_SCALES = SCALES | _by_fold(numbers.bound_scales for numbers in _ALL)
UNITS = {
    word: unit
    for numbers in _ALL
    for unit, words in numbers.units.items()
    for word in folded(words)
}
DOUBTFUL = folded(" ".join(numbers.doubtful for numbers in _ALL))
VERBS = {
    fold(word): (folded(before), folded(after))
    for numbers in _ALL
    for word, (before, after) in numbers.verbs.items()
}
