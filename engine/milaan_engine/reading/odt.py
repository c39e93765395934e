"""OpenDocument text: body, tables, frames and notes, with tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from milaan_engine.reading.containers import open_package, parse_part
from milaan_engine.reading.runs import PARAGRAPH_BREAK, Look, Run, hex_colour, is_shade, is_white

_LEFT_OUT = {"tracked-changes", "annotation", "note-citation", "title", "desc", "binary-data"}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def odt_runs(data: bytes) -> list[Run]:
    package = open_package(data)
    content = parse_part(package, "content.xml")
    walker = _Walker([parse_part(package, "styles.xml"), content])
    body = list(walker.walk(content.find("{*}body"), walker.default))
    return body + walker.notes


class _Walker:
    def __init__(self, parts: list[Any]) -> None:
        self.styles = {
            _attributes(style).get("name"): style
            for part in parts
            for style in part.iter("{*}style")
        }
        self.fonts = {
            face["name"]: face.get("font-family", "")
            for part in parts
            for face in map(_attributes, part.iter("{*}font-face"))
        }
        self.styled: dict[tuple[Look, str | None], Look] = {}
        self.notes: list[Run] = []
        self.default = Look()
        for style in parts[0].iter("{*}default-style", "{*}page-layout"):
            if _attributes(style).get("family", "paragraph") == "paragraph":
                self.default = self._formatted(self.default, style)

    def walk(self, element: Any, look: Look, in_paragraph: bool = False) -> Iterator[Run]:
        tag = str(element.tag).rpartition("}")[2]
        if tag in _LEFT_OUT:
            return
        if tag == "note-body":
            self.notes += [run for child in element for run in self.walk(child, self.default)]
            return
        look = self._in_style(look, _attributes(element).get("style-name"))
        is_paragraph = tag in ("p", "h")
        in_paragraph |= is_paragraph
        if is_paragraph:
            yield PARAGRAPH_BREAK
        if tag in _CHARACTERS:
            yield Run(_CHARACTERS[tag], look)
        if in_paragraph and element.text:
            yield Run(_WHITE_SPACE.sub(" ", element.text), look)
        for child in element:
            yield from self.walk(child, look, in_paragraph)
            if in_paragraph and child.tail:
                yield Run(_WHITE_SPACE.sub(" ", child.tail), look)
        if is_paragraph:
            yield PARAGRAPH_BREAK

    def _in_style(self, look: Look, name: str | None) -> Look:
        key = (look, name)
        if key not in self.styled:
            # Set first, so that a style based on itself ends the recursion.
            self.styled[key] = look
            if name and (style := self.styles.get(name)) is not None:
                look = self._in_style(look, _attributes(style).get("parent-style-name"))
                self.styled[key] = self._formatted(look, style)
        return self.styled[key]

    def _formatted(self, look: Look, style: Any) -> Look:
        settings = {key: value for group in style for key, value in _attributes(group).items()}
        if font := settings.get("font-name") or settings.get("font-family"):
            look = replace(look, font=self.fonts.get(font) or font)
        if "display" in settings:
            look = replace(look, hidden=settings["display"] == "none")
        if "color" in settings:
            look = replace(look, white=is_white(hex_colour(settings["color"])))
        if size := re.fullmatch(r"(\d+\.?\d*)pt", settings.get("font-size", "")):
            look = replace(look, points=float(size[1]))
        fill = settings.get("fill-color") if settings.get("fill") != "none" else None
        if is_shade(hex_colour(settings.get("background-color"))) or is_shade(hex_colour(fill)):
            look = replace(look, shaded=True)
        return look


def _attributes(element: Any) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}
