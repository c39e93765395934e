"""Signs that extracted text is not what the page shows."""

import regex

_DEVANAGARI_WORD = regex.compile(r"[ऀ-ॣ\u200c\u200d]+")
# A sign that starts a word, two vowel signs, or a sign after a halant, a nasal or a full vowel.
_IMPOSSIBLE = regex.compile(r"(?<![ऀ-ॣ\u200c\u200d])[ँंा-्]|[ा-्ँंअ-औ][ा-ौ]|[ा-्]्")
# Glyphs without a Unicode value, and Latin or other scripts' letters standing in for conjuncts.
_UNMAPPED = regex.compile(
    r"[\ufffd\x00-\x08\x0e-\x1f]|\p{Co}(?=\w)|(?<=\w)\p{Co}"
    r"|[ऀ-ॣ][\p{L}--\p{Devanagari}]|[\p{L}--\p{Devanagari}][ऀ-ॣ]",
    regex.V1,
)
# Capitals, brackets or symbols inside a Latin word, which is how legacy Hindi fonts extract.
_ODD_LATIN = regex.compile(r"[a-z][A-Z;\[\]{}=|<>`~^#]|[;\[{=|`][a-z]{2}|[¡-ÿ]\S?[¡-ÿ]")


def impossible_share(text: str) -> float:
    """Impossible Devanagari sequences for each Devanagari word."""
    return len(_IMPOSSIBLE.findall(text)) / max(len(_DEVANAGARI_WORD.findall(text)), 1)


def unmapped_share(text: str) -> float:
    return len(_UNMAPPED.findall(text)) / max(len(text.split()), 1)


def odd_latin_share(text: str) -> float:
    tokens = text.split()
    return sum(1 for token in tokens if _ODD_LATIN.search(token)) / max(len(tokens), 1)
