"""A sound key shared by all scripts, for names, loanwords and romanised Hindi."""

import re
from functools import lru_cache

from milaan_engine.languages import language_of_word

# Vowels, aspiration and glides are what transliterations disagree on.
_UNSTABLE = re.compile(r"[^bcdgjklnprstv]+")
_REPEATED = re.compile(r"(.)(?=\1)")


@lru_cache(maxsize=1 << 17)
def sound_key(folded: str) -> str:
    """The word's consonant classes: दिल्ली, Delhi and dilli all give `dl`."""
    return _REPEATED.sub("", _UNSTABLE.sub("", language_of_word(folded).sounds(folded)))
