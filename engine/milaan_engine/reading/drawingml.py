"""The text and colours of Office's shapes, as slides, text boxes and SmartArt hold them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from milaan_engine.reading.containers import open_package, parse_part
from milaan_engine.reading.runs import PAPER, PARAGRAPH_BREAK, Body, Colour, Look, Run, hex_colour

Palette = Mapping[str, Colour | None]

_FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
# The parts beside a document or a slide that hold text of their own.
WITH_TEXT = ("diagramData", "chart")
_DRAWING = re.compile(r"xl/drawings/\w+\.xml")
_PICTURE = re.compile(r"(xl/media|Pictures)/.+(?<!\.svg)(?<!\.svm)")
PLAIN: Palette = {"bg1": PAPER, "lt1": PAPER, "white": PAPER}


def shape_runs(parent: Any, look: Look, palette: Palette = PLAIN) -> Iterator[Run]:
    for paragraph in parent.iter("{*}p"):
        for run in paragraph.iterchildren("{*}r", "{*}br"):
            own = look
            if (properties := run.find("{*}rPr")) is not None:
                own = replace(own, colour=colour_of(properties.find("{*}solidFill"), palette))
                if properties.find("{*}noFill") is not None and properties.find("{*}ln") is None:
                    own = replace(own, hidden=True)
                if (highlight := properties.find("{*}highlight")) is not None:
                    own = replace(own, ground=colour_of(highlight, palette))
                if (size := properties.get("sz", "")).isdigit():
                    own = replace(own, points=int(size) / 100)
                if (latin := properties.find("{*}latin")) is not None:
                    own = replace(own, font=latin.get("typeface", ""))
            yield Run(run.findtext("{*}t", "\n"), own)
        yield PARAGRAPH_BREAK


def drawings_body(data: bytes) -> Body:
    """The text boxes and pictures that lie over a workbook's cells."""
    package = open_package(data)
    parts = (parse_part(package, name) for name in filter(_DRAWING.fullmatch, package.namelist()))
    runs = [run for part in parts for run in shape_runs(part, Look(ground=None))]
    return Body(runs, list(map(package.read, filter(_PICTURE.fullmatch, package.namelist()))))


def crops_in(part: Any, relations: Mapping[str, tuple[str, str]]) -> dict[str, list[float]]:
    """By picture, the shares of its left, top, right and bottom that are shown nowhere."""
    uses = defaultdict(list)
    for blip in part.iter("{*}blip"):
        key = next((found for name, found in blip.items() if name.endswith("}embed")), "")
        cut: Any = next(blip.itersiblings("{*}srcRect"), {})
        shares = (cut.get(side, "") for side in "ltrb")
        uses[key].append([int(share) / 100_000 if share.isdigit() else 0 for share in shares])
    least = {key: list(map(min, zip(*cuts, strict=True))) for key, cuts in uses.items()}
    return {relations[key][1]: cut for key, cut in least.items() if any(cut) and key in relations}


def fill_of(shape: Any) -> Any:
    """The element that says what a shape is filled with, or None if it is clear."""
    if shape.find("{*}spPr/{*}noFill") is not None:
        return None
    fills = [fill for kind in _FILLS for fill in shape.iterfind(f"{{*}}spPr/{{*}}{kind}")]
    styled = [fill for fill in shape.iterfind("{*}style/{*}fillRef") if fill.get("idx") != "0"]
    return next(iter(fills + styled), None)


def colour_of(fill: Any, palette: Palette = PLAIN) -> Colour | None:
    """None unless it is one plain colour, neither shaded nor tinted."""
    if fill is None or len(fill) != 1 or len(fill[0]):
        return None
    name = fill[0].get("lastClr") or fill[0].get("val", "")
    return palette.get(name) or hex_colour(name)
