"""Finds where an essay says who wrote it."""

from collections.abc import Iterable, Iterator, Sequence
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
# These are everyday words too, and so introduce a name only at the start of a line.
_WRITER = r"(?:student|author|writer|by|from|विद्यार्थी|छात्रा?|लेखक|लेखिका|द्वारा)"
_NAME = r"(?P<who>[\p{L}\p{M}.]+(?: [\p{L}\p{M}.]+){0,2})"
_FIELD_END = r" ?(?:[,;(|\t]|$)"
_NEXT_FIELD = r"[,;|।\t\n]|\b(?:class|section|subject|date|कक्षा|वर्ग|विषय|दिनांक)\b"
_INTRODUCTIONS = (
    # "Name: Asha Verma", and "Roll no. 17".
    regex.compile(
        rf"(?i)\b{_LABEL}\b[ .]*(?:[:：=–—-][ -]*|(?=\S*\d))(?P<who>[^\n]{{1,60}}?)"
        rf"(?={_NEXT_FIELD}|\b{_LABEL}\b|\.\s|$)"
    ),
    regex.compile(rf"(?im)^\W{{0,3}}{_WRITER} ?[:：–—-][ -]{{0,3}}{_NAME}{_FIELD_END}"),
    # The name in the next cell or line, or after no sign at all.
    regex.compile(
        rf"(?im)(?:^|\t)(?:\w+(?:'s| का) )?(?:name|नाम)[ :：-]{{0,3}}\s{{1,3}}{_NAME}{_FIELD_END}"
    ),
    # Before the class or the roll number.
    regex.compile(
        rf"(?im)^{_NAME} ?[,(|–\n-]\s{{0,3}}(?:class|roll|कक्षा|रोल|अनुक्रमांक)\D{{0,9}}\d.{{0,30}}$"
    ),
    # Under a letter's closing.
    regex.compile(
        r"(?im)^(?:yours \w+|आपक[ाी] .{0,20}(?:शिष्या?|छात्रा?)|भवदीया?|प्रार्थी)[ ,]{0,2}\n\s{0,3}"
        rf"{_NAME}{_FIELD_END}"
    ),
    # An e-mail address.
    regex.compile(r"(?<![\w.+-])(?P<who>[\w.+-]{1,64})@\w"),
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

    def spans_in(self, text: str, own_names: Sequence[str], own_number: str = "") -> list[Span]:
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
        for at in (at for at in range(1, len(words)) if _is_in(words[at], ends)):
            first, second = words[at - 1], words[at]
            # Canvas runs a name together, and one half of a name may be spelt past recognition.
            joined = {second.fold + first.fold, first.fold + second.fold}
            is_joined = joined & own or {_sound(name) for name in joined} & own_sounds
            if is_joined or _begin_alike(first.fold, second.fold, own_names, own_sounds):
                found.update((at - 1, at))
        return [Span(words[at].start, words[at].end) for at in sorted(found)]

    def _is_full_name(
        self, first: str, second: str, own_sounds: set[str], is_at_an_end: bool
    ) -> bool:
        """In prose and the other script, only the writer's own: many words sound like names."""
        sounds = _sound(first), _sound(second)
        is_likely = is_at_an_end or sounds[0] in own_sounds
        return (is_likely and sounds in self._pair_sounds) or (first, second) in self._pairs


def _begin_alike(first: str, second: str, names: Sequence[str], own_sounds: set[str]) -> bool:
    """Whether one of two words sounds like a part of her name, and both begin as it does."""
    sounds = _sound(first), _sound(second)
    return not own_sounds.isdisjoint(sounds) and any(
        [_sound(word, across=True)[:2] for word in pair] == [sound[:2] for sound in sounds]
        for name in names
        for pair in pairwise(_words_of(name))
    )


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
