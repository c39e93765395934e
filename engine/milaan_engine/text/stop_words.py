"""Function words, which carry grammar rather than content. Negations are content."""

from milaan_engine.languages import LANGUAGES
from milaan_engine.text.word_lists import folded

_ALL = folded(" ".join(language.stop_words for language in LANGUAGES))


def is_stop_word(folded: str) -> bool:
    return folded in _ALL
