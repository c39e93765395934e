"""Which shared words tell a reader something: numbers, names and rare words."""

from collections.abc import Sequence

from milaan_engine.facts.known_names import KNOWN_NAMES
from milaan_engine.model.frequencies import hashes, rarity
from milaan_engine.text.folds import fold
from milaan_engine.text.numbers import may_begin_number
from milaan_engine.text.stop_words import is_stop_word

# In bits, as `rarity` gives them. A detail is rarer than one word in 16,000.
DETAIL = 14.0
FUNCTION_WORD = 0.0
_NUMERAL = 20.0


def weights(words: Sequence[str]) -> list[float]:
    """How much each of these words, as it is written, tells."""
    folds = {word: fold(word) for word in set(words)}
    rarities = rarity(hashes(folds.values())).tolist()
    known = {word: _weight(folds[word], bits) for word, bits in zip(folds, rarities, strict=True)}
    return [known[word] for word in words]


def _weight(folded: str, bits: float) -> float:
    if not folded or is_stop_word(folded):
        return FUNCTION_WORD
    if folded[0].isdecimal():
        return _NUMERAL
    return max(bits, DETAIL) if folded in KNOWN_NAMES or may_begin_number(folded) else bits
