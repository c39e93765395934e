"""Hindi typed in Latin letters, read as the common Devanagari words that it sounds like."""

from collections import defaultdict
from functools import cache, lru_cache

import regex
from rapidfuzz.distance import Indel

from milaan_engine.model.frequencies import hashes, rarity
from milaan_engine.model.setup import ensure_model
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import is_devanagari

_SPELLINGS = """
    कk खkh गg घgh ङn चch छch जj झjh ञn टt ठth डd ढdh णn तt थth दd धdh नn पp फf बb भbh मm यy रr लl
    ळl वv शsh षsh सs हh अa आa इi ईi उu ऊu ऋri एe ऐai ओo औau ाa िi ीi ुu ूu ृri ेe ैai ोo ौau ंn ्
"""
_LETTERS = str.maketrans({entry[0]: entry[1:] for entry in _SPELLINGS.split()})
_INHERENT_VOWEL = regex.compile("(?<=[क-ह])(?=[क-हं])")
_HABITS = {"aa": "a", "ee": "i", "oo": "u", "w": "v", "ph": "f", "z": "j", "q": "k", "chh": "ch"}
_HABIT = regex.compile("|".join(_HABITS))
# Spellings that the sounds do not predict.
_TYPED = """
    mein:में me:में m:में hum:हम ki:की the:थे ye:ये to:तो h:है k:के kr:कर pr:पर pe:पर or:और na:न wo:वह
    nhi:नहीं gya:गया gaye:गए gayi:गई gyi:गई aaye:आए rha:रहा rhi:रही rhe:रहे kai:कई
"""
_IRREGULAR = dict(entry.split(":") for entry in _TYPED.split())
_LEAST_LIKENESS = 0.72
_DROPPED = 0.05
_PER_BIT_OF_RARITY = 0.012


@lru_cache(maxsize=1 << 15)
def in_devanagari(word: str) -> str:
    """The word itself where no common word is near: its sound may still link it."""
    typed = word.lower()
    if typed in _IRREGULAR or not typed.isalpha():
        return _IRREGULAR.get(typed, word)
    plain = _HABIT.sub(lambda habit: _HABITS[habit[0]], typed)
    best, best_score = word, 0.0
    # Folded words have lost a final nasal.
    for spelt in dict.fromkeys([plain, regex.sub("(?<=[aeio])n$", "", plain)]):
        for candidate, latin, rare in _by_sound().get(sound_key(spelt), ()):
            likeness = Indel.normalized_similarity(spelt, latin) - _DROPPED * (spelt != plain)
            score = likeness - _PER_BIT_OF_RARITY * rare
            if likeness >= _LEAST_LIKENESS and score > best_score:
                best, best_score = candidate, score
    return best


@cache
def _by_sound() -> dict[str, list[tuple[str, str, float]]]:
    pieces = (ensure_model() / "folded-pieces.txt").read_text("utf-8").split("\n")
    words = list(filter(is_devanagari, pieces))
    groups = defaultdict(list)
    for word, rare in zip(words, rarity(hashes(words)).tolist(), strict=True):
        latin = _INHERENT_VOWEL.sub("a", word).translate(_LETTERS)
        groups[sound_key(word)].append((word, latin, rare))
    return groups
