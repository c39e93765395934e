"""PowerPoint's PPTX: each slide's shapes, tables, SmartArt, pictures and notes."""

import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

from milaan_engine.reading.containers import open_package, parse_part, relations_of, target_of
from milaan_engine.reading.drawingml import (
    WITH_TEXT,
    Palette,
    colour_of,
    crops_in,
    fill_of,
    shape_runs,
)
from milaan_engine.reading.image import cropped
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
        ground = _ground([slide, part(layout), part(master)], palette)
        body.runs += _runs(slide, ground, palette, part(main).find("{*}sldSz"))
        _add_related(body, package, name, slide)
    return body


def _add_related(body: Body, package: zipfile.ZipFile, part: str, slide: Any) -> None:
    relations = relations_of(package, part)
    crops = crops_in(slide, relations)
    for kind, name in relations.values():
        if kind == "image" and name in package.NameToInfo and not name.endswith(".svg"):
            body.pictures.append(cropped(package.read(name), crops.get(name)))
        elif kind in WITH_TEXT:
            body.runs += shape_runs(parse_part(package, name), Look(ground=None))
        elif kind == "notesSlide":
            body.runs += _runs(parse_part(package, name), None, {})


def _runs(slide: Any, ground: Colour | None, palette: Palette, size: Any = None) -> Iterator[Run]:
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
        yield from shape_runs(shape, replace(look, covered=_is_off(shape, size)), palette)


def _is_off(shape: Any, size: Any) -> bool:
    """Beyond the slide's right or lower edge. A group has measures of its own."""
    corner = shape.find("{*}spPr/{*}xfrm/{*}off")
    if corner is None or size is None or not shape.getparent().tag.endswith("spTree"):
        return False
    return any(float(corner.get(axis, 0)) > float(size.get(f"c{axis}", "inf")) for axis in "xy")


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
