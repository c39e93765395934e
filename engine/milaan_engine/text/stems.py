"""Light suffix stripping of folded words: inflections of one word share a stem."""

from functools import lru_cache

from milaan_engine.languages import language_of_word


@lru_cache(maxsize=1 << 17)
def stem(folded: str) -> str:
    return language_of_word(folded).stem(folded)
