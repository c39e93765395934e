"""The languages that Milaan judges: one package each, which gives one `Language`."""

from milaan_engine.languages.english import ENGLISH
from milaan_engine.languages.hindi import HINDI
from milaan_engine.languages.language import Language

__all__ = ["ENGLISH", "HINDI", "LANGUAGES", "Language", "language_of_word"]

# Fitted tables have a row for each, in this order, so a new one goes last.
LANGUAGES = (ENGLISH, HINDI)

_OTHERS = tuple(language for language in LANGUAGES if language is not ENGLISH)


def language_of_word(folded: str) -> Language:
    """By its script. English takes what no other language claims, such as digits."""
    for language in _OTHERS:
        if language.in_script(folded):
            return language
    return ENGLISH
