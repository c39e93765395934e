"""The words of a text that no query may hold."""

from collections.abc import Sequence

import regex

from milaan_engine.text.folds import fold
from milaan_engine.text.sounds import sound_key
from milaan_engine.text.words import written_words
from milaan_store.classes.name_lines import Names

_HINDI = r"(?P<who>[\p{L}\p{M}]+(?:\s[\p{L}\p{M}]+){0,2}?)"
_CAPITALISED = r"(?P<who>\p{Lu}\p{L}+(?:\s\p{Lu}\p{L}+){0,2})"
# Wider than a name line: a word too many costs a query little.
_INTRODUCTIONS = tuple(
    map(
        regex.compile,
        (
            rf"\bमैं,?\s{_HINDI}(?:,|\s(?:कक्षा|रोल|(?:सु)?पुत्री?|हू[ँं]))",
            rf"\bमेर[ाीे]\s(?:\S+\s){{0,4}}नाम\s{_HINDI}\s(?:है|था)",
            rf"\b(?:I(?:,|\sam|['’]m)|[Mm]yself,?)\s{_CAPITALISED}",
            rf"(?i:\b(?:my|mer[aei])\s(?:\S+\s){{0,4}}(?:name\sis|naam))\s{_CAPITALISED}",
        ),
    )
)


def private_words(text: str, names: Sequence[str]) -> set[str]:
    """As folds. Names are told by their sound, since spellings and scripts differ."""
    said = [text[start:end] for start, end in Names(names).spans_in(text, names)]
    said += [found["who"] for pattern in _INTRODUCTIONS for found in pattern.finditer(text)]
    sounds = {_sound(fold(word)) for word in written_words(" ".join([*said, *names]))}
    return {word for word in map(fold, set(written_words(text))) if _sound(word) in sounds}


def _sound(folded: str) -> str:
    return sound_key(folded) or folded
