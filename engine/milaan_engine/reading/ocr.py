"""Reads a picture of a page, and judges how much of it that was. Runs in the reader's child."""

from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean, median

from PIL import Image, ImageStat

from milaan_engine.reading import ink
from milaan_engine.reading.indents import SET_OFF, Printed, set_off
from milaan_engine.reading.ocr_layout import Line, paragraphs_of
from milaan_engine.reading.pages import PARTLY_READ, UNSURE
from milaan_engine.reading.pictures import flattened, is_on_paper, prepared, straightened, unslanted
from milaan_engine.reading.tesseract import Word, recognise

# Print scores about 90; handwriting, photographs and sideways pages about 40.
_LEAST_CONFIDENCE, _LIKELY, _SURE = 60, 75, 85
_A_GUESS, _FEWEST_GUESSES = 50, 3
_PALEST_INK = 190
_WORDS_OF_A_LOGO, _MORE_THAN_A_LOGO = 3, 50


def read_picture(picture: Image.Image, ocr_data: Path) -> str | None:
    """The text, a line for each printed line: "" for a blank page, None for an illegible one."""
    page = prepared(picture)
    if ImageStat.Stat(page).extrema[0][0] > 215:
        return ""
    return _read(page, ocr_data)[0]


def read_page(picture: Image.Image, ocr_data: Path) -> str | None:
    """The same for a document's page, which may hold only a photograph."""
    text = read_picture(picture, ocr_data)
    is_photograph = text is None and not is_on_paper(picture)
    return "" if is_photograph and not _is_more_than_a_pattern(picture) else text


def read_illustration(picture: Image.Image, ocr_data: Path) -> str | None:
    """The same for a picture beside typed text, in which a few illegible marks are no loss."""
    text, unread = _read(prepared(picture), ocr_data)
    if unread >= _MORE_THAN_A_LOGO and (
        text or is_on_paper(flattened(picture)) or _is_more_than_a_pattern(picture)
    ):
        return text
    text = (text or "").removesuffix(PARTLY_READ)
    words = sum(word[:1].isalpha() for word in text.replace(UNSURE, "").split())
    return text if words > _WORDS_OF_A_LOGO else ""


def _is_more_than_a_pattern(picture: Image.Image) -> bool:
    """Grass, bricks and brushwork have rows of strokes too, but few, or in every direction."""
    page = prepared(picture)
    less, more = sorted([ink.writing_in(page).amount, ink.turned_writing(page).amount])
    return more >= max(2 * _MORE_THAN_A_LOGO, 2 * less)


def _read(page: Image.Image, ocr_data: Path) -> tuple[str | None, float]:
    """The text, and the amount of writing that is not in it.

    Confidence says nothing of what was overlooked, so the legible lines must hold the ink.
    """
    level, turned = ink.writing_in(page).amount, ink.turned_writing(page).amount
    angles = [0, 90, 270, 180]
    if level > ink.A_PHRASE + 3 * turned:
        angles = [0, 180]
    elif turned > ink.A_PHRASE + 3 * level:
        angles = [90, 270, 0]
    for angle in angles:
        upright = unslanted(straightened(page.rotate(angle, expand=True)))
        seen = paragraphs_of(recognise(upright, ocr_data))
        paragraphs = [lines for paragraph in seen if (lines := _legible_lines(paragraph))]
        words = sum(_is_word(word) for line in chain(*paragraphs) for word in line.words)
        if not words:
            continue
        text = _page_text(paragraphs)
        rest = _without(chain(*paragraphs), upright)
        unread = ink.writing_in(rest).amount
        share = 1 - _ink(rest) / max(_ink(upright), 1)
        # A photograph is most of a page's ink, and none of its writing.
        if (written := turned if angle % 180 else level) >= max(ink.A_PHRASE, level, turned):
            share = max(share, min(1 - unread / written, 8 * words / written))
        if share >= 0.8 and unread < ink.A_SENTENCE:
            return text, unread
        if words >= 60 or share >= (0.3 if words >= 15 else 0.6):
            return text + PARTLY_READ, unread
    return None, max(level, turned)


def _legible_lines(paragraph: list[Line]) -> list[Line]:
    if _is_legible([word for line in paragraph for word in line.words]):
        return paragraph
    return [line for line in paragraph if _is_legible(line.words)]


def _is_word(word: Word) -> bool:
    return word.confidence >= _LIKELY and len(word.text) > 1 and word.text[0].isalpha()


def _is_legible(words: list[Word]) -> bool:
    return fmean(word.confidence for word in words) >= _LEAST_CONFIDENCE


def _page_text(paragraphs: list[list[Line]]) -> str:
    size = median(word.box[3] - word.box[1] for line in chain(*paragraphs) for word in line.words)
    texts = ["\n".join(map(_text_of, lines)) for lines in paragraphs]
    page = [
        Printed(text.replace(UNSURE, ""), [line.left for line in lines], size)
        for text, lines in zip(texts, paragraphs, strict=True)
    ]
    marked = zip(texts, set_off(page), strict=True)
    return "\n\n".join(SET_OFF * is_block + text for text, is_block in marked)


def _text_of(line: Line) -> str:
    return " ".join(UNSURE * (word.confidence < _SURE) + word.text for word in line.words)


def _without(lines: Iterable[Line], page: Image.Image) -> Image.Image:
    rest = page.copy()
    for line in lines:
        # Several bad guesses in a row are no reading, however clear the rest of the line is.
        for is_guess, group in groupby(line.words, lambda word: word.confidence < _A_GUESS):
            part = Line.of(list(group))
            if not is_guess or len(part.words) < _FEWEST_GUESSES:
                rest.paste(255, (part.left - 2, line.top - 2, part.right + 2, line.bottom + 2))
    return rest


def _ink(page: Image.Image) -> int:
    return sum(page.histogram()[:_PALEST_INK])
