"""Light suffix stripping of folded words: inflections of one word share a stem."""

from functools import lru_cache

import regex

from milaan_engine.text.words import is_devanagari

# The noun and verb endings that Ramanathan and Rao (2003) strip, as they look once folded.
_HINDI_ENDING = regex.compile(
    r"(?<=..)(?:(?:ा|ाइ|ि|इ)(?:या|यो|ए|ई|ओ)"
    r"|ा?(?:ऊंग|एंग|एग|ओग|ूंग|ेंग|ेग|ोग)[ाीे]"
    r"|ा?[तन](?:ा|ी|े|ाए|ाओ)|ा?कर|ु[एओ]|[ाीेोूुिएईओ])$"
)
_ENGLISH_ENDING = regex.compile(r"(?<=...)(?:'s|ies|ied|ings?|ed|es|(?<![su])s|ly|e|y)$")
_DOUBLED = regex.compile(r"(?<=..([^aeiouls\d]))\1$")


@lru_cache(maxsize=1 << 17)
def stem(folded: str) -> str:
    if is_devanagari(folded):
        return _HINDI_ENDING.sub("", folded, count=1)
    return _DOUBLED.sub("", _ENGLISH_ENDING.sub("", folded, count=1))
