"""Text on a PDF page that a reader of the page cannot see."""

from dataclasses import dataclass, field
from typing import Any

from PIL import ImageStat

from milaan_engine.reading.pdf_objects import Box, Survey, render, text_of, touch

_PAPER = 235


@dataclass(slots=True)
class Hidden:
    """`spans` can be cut out of the text layer. Text `mingled` with the rest calls for OCR."""

    texts: list[str] = field(default_factory=list)
    spans: list[Any] = field(default_factory=list)
    mingled: bool = False


def find_hidden(page: Any, survey: Survey, spans: list[Any]) -> Hidden:
    hidden = Hidden()
    # Scanners and Word's text effects lay inkless text over a picture of the same words.
    unseen = [item for item in survey.inkless if not survey.lies_on_a_picture(item)]
    unseen += survey.tiny
    unseen += _on_paper(page, survey.white) if survey.white else []
    if not unseen:
        return hidden
    text_page = page.get_textpage()
    texts = [text_of(item, text_page) for item in unseen]
    boxes = [item.box for item, text in zip(unseen, texts, strict=True) if text.strip()]
    visible = survey.boxes_of_text_besides(unseen)
    # The extractor merges neighbours of different colours, so only whole lines can be cut out.
    bands = {
        (-1e9, round(low + (top - low) / 3), 1e9, round(top - (top - low) / 3))
        for _, low, _, top in boxes
    }
    hidden.mingled = any(touch(band, box) for band in bands for box in visible)
    covered = [span for span in spans if any(touch(band, _box(span)) for band in bands)]
    if hidden.mingled or not covered:
        hidden.texts += [text for text in texts if text.strip()]
    else:
        hidden.spans += covered
        hidden.texts.append("".join(span.text for span in covered))
    return hidden


def _box(span: Any) -> Box:
    x, y, width, height = span.bbox
    return x, y, x + width, y + height / 2


def _on_paper(page: Any, white: list[Any]) -> list[Any]:
    """White text is hidden only where the page behind it is white too."""
    rotation = page.get_rotation()
    page.set_rotation(0)
    picture = render(page, 72)
    page.set_rotation(rotation)
    left, _, right, top = page.get_bbox()
    scale = picture.width / (right - left)

    def is_blank(box: Box) -> bool:
        edges = (box[0] - left, top - box[3], box[2] - left, top - box[1])
        x0, y0, x1, y1 = (round(scale * edge) for edge in edges)
        shades = ImageStat.Stat(picture.crop((x0, y0, max(x1, x0 + 2), max(y1, y0 + 2))))
        return bool(shades.median[0] >= _PAPER and shades.mean[0] >= _PAPER - 20)

    return [item for item in white if is_blank(item.box)]
