"""Which shared words tell a reader something: numbers, names and rare words."""

import re
from collections.abc import Iterable, Sequence

from milaan_engine.facts.known_names import KNOWN_NAMES
from milaan_engine.model.frequencies import hashes, rarity
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.numbers import may_begin_number
from milaan_engine.text.stop_words import is_stop_word

# In bits, as `rarity` gives them. A detail is rarer than one word in 16,000.
DETAIL = 14.0
FUNCTION_WORD = 0.0
_NUMERAL = 20.0
_NAMED = 4
_LONGEST_NAMED = 40
# What may stand inside one detail: "31 July 1880", "Luna-2", "Soz-e-Watan".
_JOINT = re.compile(r" |-(\S+-)?")


def weights(words: Sequence[str]) -> list[float]:
    """How much each of these words, as it is written, tells."""
    folds = {word: fold(word) for word in set(words)}
    rarities = rarity(hashes(folds.values())).tolist()
    known = {word: _weight(folds[word], bits) for word, bits in zip(folds, rarities, strict=True)}
    return [known[word] for word in words]


def most_telling(text: str, words: Iterable[tuple[Span, float]]) -> list[str]:
    """A few details among these weighed words, in the text's order. Neighbours are one detail."""
    runs: list[tuple[int, int, float]] = []
    for (start, end), weight in words:
        if weight < DETAIL:
            continue
        joins = runs and _JOINT.fullmatch(text, runs[-1][1], start)
        if joins and end - runs[-1][0] <= _LONGEST_NAMED:
            first, _, so_far = runs.pop()
            runs.append((first, end, so_far + weight))
        else:
            runs.append((start, end, weight))
    # One digit, quoted alone, tells a reader nothing.
    found = {text[start:end]: weight for start, end, weight in runs if end - start > 1}
    best = sorted(found, key=lambda detail: -found[detail])[:_NAMED]
    return [detail for detail in found if detail in best]


def _weight(folded: str, bits: float) -> float:
    if not folded or is_stop_word(folded):
        return FUNCTION_WORD
    if folded[0].isdecimal():
        return _NUMERAL
    return max(bits, DETAIL) if folded in KNOWN_NAMES or may_begin_number(folded) else bits
