"""Whether a PDF page's text layer can be trusted."""

import re
from dataclasses import dataclass, field
from typing import Literal

from milaan_engine.reading.garbling import impossible_share, odd_latin_share, unmapped_share
from milaan_engine.text.language import english_share, is_legacy

# good: used as it is. unusable: OCR or nothing. doubtful: OCR, with the layer to fall back on.
# partial: right as far as it goes, but a picture may hold more text.
Verdict = Literal["good", "partial", "doubtful", "unusable"]

_DEVANAGARI = re.compile("[ऀ-ॿ]")
_GARBLED, _FLAWED = 0.03, 0.01
_STAMP_WORDS = 15
_SPARSE_WORDS = 150


@dataclass(slots=True)
class Layer:
    text: str = ""
    verdict: Verdict = "unusable"
    # Impossible sequences and unmapped glyphs for each word.
    garbling: float = 0
    damaged: bool = False
    mostly_picture: bool = False
    hidden: list[str] = field(default_factory=list)


def judge(text: str, is_suspect: bool, picture_share: float, shapes: int) -> Layer:
    words = len(text.split())
    garbling = impossible_share(text) + unmapped_share(text) if not text.isascii() else 0
    if is_legacy(text) or garbling > _GARBLED:
        return Layer(text, "unusable", garbling)
    # A scanner's stamp or a page number is no reading of the picture behind it.
    if not words or (words < _STAMP_WORDS and picture_share > 0.5):
        return Layer(text, "unusable")
    if is_suspect or _is_odd_latin(text):
        return Layer(text, "doubtful", garbling)
    # Some PDF printers draw letters as shapes.
    if words < _SPARSE_WORDS and (picture_share > 0.15 or shapes > 500):
        return Layer(text, "partial", garbling, mostly_picture=picture_share > 0.5)
    return Layer(text, "good", garbling)


def distrust_siblings(layers: list[Layer]) -> None:
    """A few flaws on one page are typing errors. On most pages, they are the PDF writer's."""
    hindi = [layer for layer in layers if _DEVANAGARI.search(layer.text)]
    if 2 * sum(layer.garbling > _FLAWED for layer in hindi) > len(hindi):
        for layer in hindi:
            if layer.verdict != "unusable":
                layer.verdict = "doubtful"


def _is_odd_latin(text: str) -> bool:
    return odd_latin_share(text) > 0.15 and english_share(text) < 0.15
