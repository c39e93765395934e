"""Finds where an essay says who wrote it."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from milaan_engine.reading.authors import names_nobody
from milaan_engine.results import Span
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import Word, split_words
from milaan_store.classes.students import name_key

_LABEL = (
    r"(?:name|roll(?:[ .]*(?:no|number))?"
    r"|(?:admission|enrol+ment|reg(?:istration)?)[ .]*(?:no|number)"
    r"|student[ ]id|(?:submitted|written)[ ]by|e-?mail|नाम|अनुक्रमांक|क्रमांक|रोल[ ]?(?:नंबर|नं)?"
    r"|प्रस्तुतकर्ता|प्रेषक)"
)
_NEXT_FIELD = r"[,;|।\t\n]|\b(?:class|section|subject|date|कक्षा|वर्ग|विषय|दिनांक)\b"
_INTRODUCTIONS = (
    # "Name: Asha Verma", and "Roll no. 17".
    regex.compile(
        rf"(?i)\b{_LABEL}\b[ .]*(?:[:：=–—-][ -]*|(?=\S*\d))(?P<who>[^\n]{{1,60}}?)"
        rf"(?={_NEXT_FIELD}|\b{_LABEL}\b|\.\s|$)"
    ),
    regex.compile(r"मेरा नाम (?P<who>\S+(?: \S+){0,2}?) है"),
    regex.compile(r"(?i:my name is) (?P<who>\p{L}+(?: \p{Lu}\p{L}+){0,2})"),
)
_LINE = regex.compile(r"[^\n]*\S[^\n]*")
# A heading or a signature is a short line near either end.
_LINES_AT_AN_END = 8
_SHORT_LINE_WORDS = 12


class Names:
    """A class's names. A copied essay may still carry its first writer's."""

    def __init__(self, names: Iterable[str]) -> None:
        self._words: set[str] = set()
        self._pairs: set[tuple[str, str]] = set()
        for words in map(_words_of, set(names)):
            self._words.update(words)
            self._pairs.update(pairwise(words))
        self._sounds = {_sound(word, across=True) for word in self._words}
        self._pair_sounds = {
            (_sound(a, across=True), _sound(b, across=True)) for a, b in self._pairs
        }

    def spans_in(self, text: str, own_names: Iterable[str], own_number: str = "") -> list[Span]:
        """The words to hide, in order."""
        words = split_words(text)
        own = {word for name in own_names for word in _words_of(name)}
        own_sounds = {_sound(word, across=True) for word in own}
        said = [Span(*m.span("who")) for pattern in _INTRODUCTIONS for m in pattern.finditer(text)]
        ends = list(_short_lines(text))
        found = set()
        for at, word in enumerate(words):
            if word.fold in own or _is_in(word, said):
                found.add(at)
            elif _is_in(word, ends):
                sound = _sound(word.fold)
                is_name = sound in own_sounds or (len(sound) > 2 and sound in self._sounds)
                if is_name or word.fold in self._words or word.fold == name_key(own_number):
                    found.add(at)
            if at and self._is_full_name(
                words[at - 1].fold, word.fold, own_sounds, _is_in(word, ends)
            ):
                found.update((at - 1, at))
        return [Span(words[at].start, words[at].end) for at in sorted(found)]

    def _is_full_name(
        self, first: str, second: str, own_sounds: set[str], is_at_an_end: bool
    ) -> bool:
        """In prose and the other script, only the writer's own: many words sound like names."""
        sounds = _sound(first), _sound(second)
        is_likely = is_at_an_end or sounds[0] in own_sounds
        return (is_likely and sounds in self._pair_sounds) or (first, second) in self._pairs


def _words_of(name: str) -> list[str]:
    return [word for word in name_key(name).split() if len(word) > 1 and not names_nobody(word)]


def _sound(word: str, *, across: bool = False) -> str:
    """With its script, or with the other one."""
    return f"{int(word.isascii() != across)}{sound_key(word) or word}"


def _short_lines(text: str) -> Iterator[Span]:
    lines = list(_LINE.finditer(text))
    for line in lines[:_LINES_AT_AN_END] + lines[-_LINES_AT_AN_END:]:
        if len(line[0].split()) <= _SHORT_LINE_WORDS:
            yield Span(*line.span())


def _is_in(word: Word, spans: list[Span]) -> bool:
    return any(start <= word.start < end for start, end in spans)
