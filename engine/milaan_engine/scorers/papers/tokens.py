"""Sentences as stanza and word2vec see them: words and punctuation, each with its place."""

from dataclasses import dataclass
from functools import lru_cache

import regex

from milaan_engine.results import Span
from milaan_engine.text.folds import clean, fold
from milaan_engine.text.words import word_spans

_PUNCTUATION = regex.compile(r"[\p{P}|]+")
_FULL_STOPS = {"|": "।", "॥": "।"}


@dataclass(frozen=True, slots=True)
class Token:
    """A word of a UD tree. `head` is the index of its head in the sentence, or -1 at the root."""

    span: Span
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int
    deprel: str

    @property
    def fold(self) -> str:
        return fold(self.form)

    @property
    def is_word(self) -> bool:
        return any(character.isalnum() for character in self.form)


Tree = list[Token]


@lru_cache(maxsize=200_000)
def plain_form(word: str) -> str:
    """Not a fold: a published tagger knows words only as they are really spelt."""
    return clean(word).lower() or word


def tokenise(text: str) -> list[tuple[Span, str]]:
    """Milaan's words, and one token for each run of punctuation between them."""
    tokens = []
    position = 0
    for start, end in [*word_spans(text), (len(text), len(text))]:
        for mark in _PUNCTUATION.finditer(text, position, start):
            tokens.append((Span(*mark.span()), _FULL_STOPS.get(mark[0][0], mark[0][0])))
        if end > start:
            tokens.append((Span(start, end), plain_form(text[start:end])))
        position = end
    return tokens
