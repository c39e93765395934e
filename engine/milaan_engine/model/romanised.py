"""Hindi typed in Latin letters, read as the common Devanagari words that it sounds like."""

from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz.distance import Indel

from milaan_engine.languages import HINDI
from milaan_engine.languages.hindi.romanised import IRREGULAR, in_latin, plain_spellings
from milaan_engine.model.frequencies import hashes, rarity
from milaan_engine.model.setup import ensure_model
from milaan_engine.text.sounds import sound_key

_LEAST_LIKENESS = 0.72
_DROPPED = 0.05
_PER_BIT_OF_RARITY = 0.012


@lru_cache(maxsize=1 << 15)
def in_devanagari(word: str) -> str:
    """The word itself where no common word is near: its sound may still link it."""
    typed = word.lower()
    if typed in IRREGULAR or not typed.isalpha():
        return IRREGULAR.get(typed, word)
    best, best_score = word, 0.0
    for dropped, spelt in enumerate(plain_spellings(typed)):
        for candidate, latin, rare in _by_sound().get(sound_key(spelt), ()):
            likeness = Indel.normalized_similarity(spelt, latin) - _DROPPED * dropped
            score = likeness - _PER_BIT_OF_RARITY * rare
            if likeness >= _LEAST_LIKENESS and score > best_score:
                best, best_score = candidate, score
    return best


@cache
def _by_sound() -> dict[str, list[tuple[str, str, float]]]:
    pieces = (ensure_model() / "folded-pieces.txt").read_text("utf-8").split("\n")
    words = list(filter(HINDI.in_script, pieces))
    groups = defaultdict(list)
    for word, rare in zip(words, rarity(hashes(words)).tolist(), strict=True):
        groups[sound_key(word)].append((word, in_latin(word), rare))
    return groups
