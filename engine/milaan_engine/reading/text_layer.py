"""Whether a PDF page's text layer can be trusted."""

import re
from dataclasses import dataclass, field
from typing import Literal

from milaan_engine.reading.garbling import impossible_share, odd_latin_share, unmapped_share
from milaan_engine.reading.gibberish import gibberish_in, is_misspelt_hindi
from milaan_engine.reading.indents import Shape
from milaan_engine.text.language import english_share, is_legacy

# good: used as it is. unusable: OCR or nothing. doubtful: OCR, with the layer to fall back on.
# partial: right as far as it goes, but there is writing beside it, which OCR reads by itself.
Verdict = Literal["good", "partial", "doubtful", "unusable"]

_DEVANAGARI = re.compile("[ऀ-ॿ]")
_GARBLED, _FLAWED = 0.03, 0.01
_STAMP_WORDS = 15
_PARAGRAPH_WORDS = 8


@dataclass(slots=True)
class Layer:
    paragraphs: list[str] = field(default_factory=list)
    verdict: Verdict = "unusable"
    # Impossible sequences and unmapped glyphs for each word.
    garbling: float = 0
    damaged: bool = False
    # Program code looks like a legacy font, until OCR shows the same words.
    may_be_code: bool = False
    # Whether the page shows writing that the layer lacks, and before which paragraph.
    has_more: bool = False
    more_at: int = 0
    # One for each paragraph.
    shapes: list[Shape] = field(default_factory=list)
    # Form fields and annotations.
    notes: list[str] = field(default_factory=list)
    hidden: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def is_hindi(self) -> bool:
        return bool(_DEVANAGARI.search(self.text))


def judge(paragraphs: list[str], is_suspect: bool, picture_share: float) -> Layer:
    text = "\n\n".join(paragraphs)
    words, garbling = len(text.split()), _garbling(text)
    if is_legacy(text) or garbling > _GARBLED:
        return Layer(paragraphs, "unusable", garbling)
    # A scanner's stamp or a page number is no reading of the picture behind it.
    if not words or (words < _STAMP_WORDS and picture_share > 0.5):
        return Layer(paragraphs, "unusable")
    # One font may be at fault, so one paragraph is enough.
    has_junk = any(map(is_misspelt_hindi, paragraphs)) or (
        garbling > 0 and any(map(_is_garbled, paragraphs))
    )
    if has_junk or is_suspect or gibberish_in(text):
        return Layer(paragraphs, "doubtful", garbling, has_more=has_junk)
    is_odd = _is_odd_latin(text)
    return Layer(paragraphs, "doubtful" if is_odd else "good", garbling, may_be_code=is_odd)


def _garbling(text: str) -> float:
    return (
        0 if text.isascii() and "\0" not in text else impossible_share(text) + unmapped_share(text)
    )


def _is_garbled(paragraph: str) -> bool:
    return len(paragraph.split()) >= _PARAGRAPH_WORDS and _garbling(paragraph) > 5 * _GARBLED


def distrust_siblings(layers: list[Layer]) -> None:
    """A few flaws on one page are typing errors. On most pages, they are the PDF writer's."""
    hindi = [layer for layer in layers if layer.is_hindi]
    if 2 * sum(layer.garbling > _FLAWED for layer in hindi) > len(hindi):
        for layer in hindi:
            if layer.verdict == "good":
                layer.verdict = "doubtful"


def _is_odd_latin(text: str) -> bool:
    return odd_latin_share(text) > 0.15 and english_share(text) < 0.2
