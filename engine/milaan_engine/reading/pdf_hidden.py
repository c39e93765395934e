"""Text on a PDF page that a reader of the page cannot see: the page looks the same without it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pypdfium2 import raw as pdfium

from milaan_engine.reading.pdf_layout import lay_out
from milaan_engine.reading.pdf_objects import Survey, centred_in, sizes, text_of
from milaan_engine.reading.runs import LEAST_CONTRAST, SMALLEST_LEGIBLE_POINTS

_DPI = 96
# In red alone: text that is this dark shows on any ground that is that pale.
_DARK, _PALE = 160, 200


@dataclass(slots=True)
class Hidden:
    """`spans` can be cut out of the text layer. Text `mingled` with the rest calls for OCR."""

    # Clear text over the outlines of its letters, as Chrome prints bold.
    outlined: np.ndarray
    # Scanners lay their own OCR, often for English alone, in clear text over the picture.
    is_scanners: bool = False
    texts: list[str] = field(default_factory=list)
    spans: list[Any] = field(default_factory=list)
    mingled: bool = False


def find_hidden(survey: Survey, spans: list[Any]) -> Hidden:
    texts = survey.texts
    is_clear = (texts["mode"] == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE) | (
        (texts["mode"] == pdfium.FPDF_TEXTRENDERMODE_FILL) & (texts["fill"][:, 3] < 8)
    )
    on_pictures = is_clear & centred_in(texts, survey.pictures["box"])
    points = np.abs(texts["size"]) * np.hypot(*texts["matrix"][:, 2:4].T)
    heights = sizes(texts)[:, 1]
    # A shrunken chart, which comes as a form, has tiny labels that are no trick.
    is_unseen = (np.maximum(points, heights / 2) < SMALLEST_LEGIBLE_POINTS) & ~texts["in_form"]
    is_outlined = np.zeros_like(is_clear)
    doubtful = (is_clear | _may_not_show(survey)) & ~on_pictures & ~is_unseen & (heights > 0)
    if doubtful.any():
        shows, is_on_ink = _rendered(survey, doubtful)
        is_outlined[doubtful] = is_clear[doubtful] & is_on_ink
        is_unseen[doubtful] = ~shows & ~is_outlined[doubtful]
    hidden = Hidden(texts[is_outlined], bool(on_pictures.any()))
    if is_unseen.any():
        _cut_out(hidden, survey, is_unseen, spans)
    return hidden


def _may_not_show(survey: Survey) -> np.ndarray:
    """Spares most pages the rendering."""
    texts, patches = survey.texts, survey.patches
    first = texts["order"][0] if len(texts) else 0
    is_pale = patches["fill"][:, 0] > _PALE
    doubtful = (texts["fill"][:, 0] > _DARK) | (texts["fill"][:, 3] < 255)
    doubtful |= ~centred_in(texts, [survey.page.get_bbox()])
    doubtful |= centred_in(texts, survey.pictures["box"])
    doubtful |= centred_in(texts, patches["box"][~is_pale | (patches["order"] > first)])
    return doubtful


def _rendered(survey: Survey, doubtful: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each doubtful text: does it change the page, and is there other ink in its place?"""
    texts = survey.texts[doubtful]
    view = survey.view(_DPI, without=survey.texts)
    ground = np.asarray(view.picture)
    drawn = np.asarray(survey.view(_DPI, without=survey.texts[~doubtful]).picture)
    changed = (np.maximum(ground, drawn) - np.minimum(ground, drawn)).max(2) >= LEAST_CONTRAST
    shows, is_on_ink = np.zeros((2, len(texts)), bool)
    boxes = np.floor(view.pixels(texts["box"]).clip(0, 1e6)).astype(int)
    for place, (left, top, right, bottom) in enumerate(boxes.tolist()):
        box = np.s_[top : bottom + 1, left : right + 1]
        if (behind := ground[box]).size:
            is_on_ink[place] = np.ptp(behind[..., 1]) >= LEAST_CONTRAST
            contrast = np.abs(behind[0, 0] - texts["fill"][place, :3]).max()
            # A neighbour's ink may reach into the box, so on a plain ground the colour decides.
            is_filled = texts["mode"][place] == pdfium.FPDF_TEXTRENDERMODE_FILL
            blends = is_filled and not is_on_ink[place] and contrast < LEAST_CONTRAST
            shows[place] = changed[box].any() and not blends
    return shows, is_on_ink


def _cut_out(hidden: Hidden, survey: Survey, is_unseen: np.ndarray, spans: list[Any]) -> None:
    text_page = survey.page.get_textpage()
    unseen = survey.texts[is_unseen]
    texts = [text_of(text, text_page) for text in unseen]
    has_letters = [any(map(str.isalnum, text)) for text in texts]
    if not any(has_letters):
        return
    # The extractor merges neighbours of different colours, so only whole lines can be cut out.
    bands = {
        (round(low + (top - low) / 3), round(top - (top - low) / 3))
        for _, low, _, top in unseen["box"][has_letters].tolist()
    }
    visible = survey.texts[~is_unseen & (sizes(survey.texts)[:, 1] > 0)]["box"]
    hidden.mingled = any(((visible[:, 1] <= t) & (b <= visible[:, 3])).any() for b, t in bands)
    covered = [span for span in spans if any(_touches(span, *band) for band in bands)]
    if hidden.mingled or not covered:
        hidden.texts += [text for text in texts if text.strip()]
    else:
        hidden.spans += covered
        hidden.texts.append(" ".join(line.text for line in lay_out([(s, False) for s in covered])))


def _touches(span: Any, low: float, top: float) -> bool:
    _, y, _, height = span.bbox
    return bool(y - height / 4 <= top and low <= y + height / 2)
