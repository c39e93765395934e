"""PowerPoint's PPTX: each slide's shapes, tables, SmartArt, pictures and notes."""

import zipfile
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

from milaan_engine.reading.containers import open_package, parse_part, relations_of, target_of
from milaan_engine.reading.drawingml import Palette, colour_of, fill_of, shape_runs
from milaan_engine.reading.runs import Body, Colour, Look, Run

_RUNNING = {"sldNum", "dt", "ftr", "hdr"}


def pptx_body(data: bytes) -> Body:
    package = open_package(data)
    main = target_of(package, "", "officeDocument")
    slides = relations_of(package, main)
    part = cache(partial(parse_part, package))
    body = Body([])
    for entry in part(main).iterfind("{*}sldIdLst/{*}sldId"):
        name = next(slides[value][1] for key, value in entry.items() if key.endswith("}id"))
        layout = target_of(package, name, "slideLayout")
        master = target_of(package, layout, "slideMaster")
        palette = _palette(part(master), part(target_of(package, master, "theme")))
        slide = parse_part(package, name)
        body.runs += _runs(slide, _ground([slide, part(layout), part(master)], palette), palette)
        _add_related(body, package, name)
    return body


def _add_related(body: Body, package: zipfile.ZipFile, slide: str) -> None:
    for kind, name in relations_of(package, slide).values():
        if kind == "image" and name in package.NameToInfo and not name.endswith(".svg"):
            body.pictures.append(package.read(name))
        elif kind == "diagramData":
            body.runs += shape_runs(parse_part(package, name), Look(ground=None))
        elif kind == "notesSlide":
            body.runs += _runs(parse_part(package, name), None, {})


def _runs(slide: Any, ground: Colour | None, palette: Palette) -> Iterator[Run]:
    for shape in slide.iter("{*}sp", "{*}tbl"):
        placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
        if next(shape.iterancestors("{*}Fallback"), None) is not None:
            continue
        if (fill := fill_of(shape)) is not None:
            look = Look(ground=colour_of(fill, palette))
        else:
            look = Look(
                ground=None if shape.tag.endswith("tbl") else ground,
                in_margin=placeholder is not None and placeholder.get("type") in _RUNNING,
            )
        yield from shape_runs(shape, look, palette)


def _ground(layers: list[Any], palette: Palette) -> Colour | None:
    """The slide's colour, unless a picture or a filled shape may lie behind its text."""
    for layer in layers:
        shapes = layer.iter("{*}sp", "{*}pic")
        if any(shape.tag.endswith("pic") or fill_of(shape) is not None for shape in shapes):
            return None
    for layer in layers:
        if (background := layer.find("{*}cSld/{*}bg/*")) is not None:
            is_plain = background.get("idx") == "1001"
            return colour_of(background if is_plain else background.find("{*}solidFill"), palette)
    return palette.get("bg1")


def _palette(master: Any, theme: Any) -> Palette:
    scheme = theme.iterfind("{*}themeElements/{*}clrScheme/*")
    colours = {slot.tag.rpartition("}")[2]: colour_of(slot) for slot in scheme}
    roles = [pair for mapping in master.iterfind("{*}clrMap") for pair in mapping.items()]
    return colours | {role: colours.get(slot) for role, slot in roles}
