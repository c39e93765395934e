"""A sound key shared by Devanagari and Latin, for names, loanwords and romanised Hindi."""

from functools import lru_cache

import regex

from milaan_engine.text.words import is_devanagari

_DEVANAGARI = str.maketrans(
    "कखगघङचछजझञटठडढणतथदधनपफबभमरलळवशषसंृऋ", "kkggnccjjnttddnttddnppbbnrllvsssnrr"
)
_LATIN_SOUNDS = {
    "tion": "sn", "sion": "sn", "chr": "kr", "sch": "sk", "ch": "c", "ck": "k", "ce": "s",
    "ci": "s", "cy": "s", "c": "k", "q": "k", "x": "ks", "z": "j", "f": "p", "w": "v",
    "ow": "", "aw": "v", "ight": "t", "m": "n",
}  # fmt: skip
_LATIN = regex.compile("|".join(_LATIN_SOUNDS))
# Vowels, aspiration and glides are what transliterations disagree on.
_UNSTABLE = regex.compile(r"[^bcdgjklnprstv]+")
_REPEATED = regex.compile(r"(.)\1+")


@lru_cache(maxsize=1 << 17)
def sound_key(folded: str) -> str:
    """The word's consonant classes: दिल्ली, Delhi and dilli all give `dl`."""
    if is_devanagari(folded):
        sounds = folded.replace("ज्ञ", "ग").translate(_DEVANAGARI)
    else:
        sounds = _LATIN.sub(lambda letters: _LATIN_SOUNDS[letters[0]], folded)
    return _REPEATED.sub(r"\1", _UNSTABLE.sub("", sounds))
