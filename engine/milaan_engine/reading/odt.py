"""OpenDocument text and slides: body, tables, frames and notes, with changes accepted."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from milaan_engine.reading.containers import open_package, parse_part, parse_xml
from milaan_engine.reading.outline import Edge, role_of_style, within
from milaan_engine.reading.runs import PAPER, PARAGRAPH_BREAK, Body, Look, Run, hex_colour
from milaan_engine.text.outline import Role

_LEFT_OUT = {
    "tracked-changes",
    "annotation",
    "note-citation",
    "title",
    "desc",
    "binary-data",
    "page-number",
}
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_TABLE: dict[str, Role] = {"table": "table", "table-row": "row", "table-cell": "cell"}
_OBJECT = re.compile(r"[^/]+/content\.xml")
_POINTS = re.compile(r"(\d+\.?\d*)pt")
_LENGTH = re.compile(r"(\d+\.?\d*)(in|cm|mm|pt)")
_TWIPS = {"in": 1440, "cm": 567, "mm": 56.7, "pt": 20}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def odt_body(data: bytes) -> Body:
    package = open_package(data)
    content = parse_part(package, "content.xml")
    body = _body(parse_part(package, "styles.xml"), content)
    names = (_attributes(picture).get("href", "") for picture in _pictures(content))
    body.pictures += [package.read(name) for name in names if name in package.NameToInfo]
    for name in filter(_OBJECT.fullmatch, package.namelist()):
        part = parse_part(package, name)
        texts = [*part.iterfind("{*}body/{*}text"), *part.iterfind(".//{*}chart/{*}title/*")]
        walker = _Walker([part, part])
        body.runs += [run for text in texts for run in walker.walk(text, Look(ground=None))]
    return body


def flat_odt_body(data: bytes) -> Body:
    root = parse_xml(data)
    return _body(root, root)


def _body(styles: Any, content: Any) -> Body:
    walker = _Walker([styles, content])
    if content.find("{*}body/{*}text") is None and not walker.are_plain_slides(styles, content):
        walker.default = replace(walker.default, ground=None)
    runs = list(walker.walk(content.find("{*}body"), walker.default)) + walker.notes
    margin = replace(walker.default, in_margin=True, ground=None)
    for part in styles.iterfind("{*}master-styles/{*}master-page/*"):
        if re.search("}(header|footer)", part.tag):
            runs += [*walker.walk(part, margin), PARAGRAPH_BREAK]
    inline = (
        one.text or "" for picture in _pictures(content) for one in picture.iter("{*}binary-data")
    )
    return Body(runs, list(map(base64.b64decode, inline)))


def _pictures(content: Any) -> Iterator[Any]:
    """A frame's last picture is the plainest form of the others, or of its chart or table."""
    for frame in content.iter("{*}frame"):
        pictures = frame.findall("{*}image")
        if len(pictures) == len(list(frame.iterchildren("{*}image", "{*}object", "{*}table"))):
            yield from pictures[-1:]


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
        self.has_pictures = next(parts[1].iter("{*}image"), None) is not None
        self.notes: list[Run] = []
        self.default = Look(complex_points=12)
        for style in parts[0].iter("{*}default-style", "{*}page-layout"):
            if _attributes(style).get("family", "paragraph") == "paragraph":
                self.default = self._formatted(self.default, style)

    def walk(self, element: Any, look: Look, in_paragraph: bool = False) -> Iterator[Run]:
        tag = str(element.tag).rpartition("}")[2]
        if tag in _LEFT_OUT:
            return
        if tag == "note-body":
            note = [run for child in element for run in self.walk(child, self.default)]
            yield from within(("mark", len(self.notes)), look)
            self.notes += within(("note", len(self.notes)), self.default, note)
            return
        look = self._in_style(look, _attributes(element).get("style-name"))
        if tag in ("textarea", "text") and (typed := _attributes(element).get("current-value")):
            yield Run(f"{typed}\n\n")
        # Cover pages lay white captions in clear frames over pictures.
        if tag == "text-box" and look.ground == PAPER and self.has_pictures:
            look = replace(look, ground=None)
        is_paragraph = tag in ("p", "h")
        in_paragraph |= is_paragraph
        if is_paragraph:
            yield PARAGRAPH_BREAK
        if tag in _CHARACTERS:
            yield Run(_CHARACTERS[tag], look)
        if in_paragraph and element.text:
            yield Run(_WHITE_SPACE.sub(" ", element.text), look)
        for child in element:
            yield from within(self._role(child), look, self.walk(child, look, in_paragraph))
            if in_paragraph and child.tail:
                yield Run(_WHITE_SPACE.sub(" ", child.tail), look)
        if is_paragraph:
            yield PARAGRAPH_BREAK

    def _role(self, element: Any) -> Edge:
        tag = str(element.tag).rpartition("}")[2]
        if tag not in ("p", "h"):
            return (_TABLE[tag], 0) if tag in _TABLE else None
        own = _attributes(element)
        style = self.styles.get(name := own.get("style-name", ""))
        parent = "" if style is None else _attributes(style).get("parent-style-name", "")
        settings = {
            key: value
            for one in (self.styles.get(parent), style)
            for group in (() if one is None else one.iterfind("{*}paragraph-properties"))
            for key, value in _attributes(group).items()
        }
        hangs = settings.get("text-indent", "").startswith("-")
        left = _LENGTH.fullmatch(settings.get("margin-left", ""))
        is_listed = hangs or element.getparent().tag.endswith("}list-item")
        indent = float(left[1]) * _TWIPS[left[2]] if left and not is_listed else 0
        level = own.get("outline-level", "1")[:2]
        depth = int(level) if tag == "h" and level.isdecimal() else None
        return role_of_style(name + parent, depth, indent)

    def are_plain_slides(self, styles: Any, content: Any) -> bool:
        """Whether nothing but a white page can lie behind a slide's text."""
        pages = [*styles.iter("{*}master-page"), *content.iter("{*}page")]
        drawn = (one for page in pages for one in page.iter() if "xmlns:drawing:" in str(one.tag))
        return all(map(self._is_white_or_clear, [*pages, *drawn]))

    def _is_white_or_clear(self, element: Any) -> bool:
        name = _attributes(element).get("style-name")
        if element.tag.endswith(("page", "}frame", "box", "thumbnail", "geometry", "equation")):
            return self._in_style(self.default, name).ground == PAPER
        return _is_clear(self.styles.get(name, []))

    def _in_style(self, look: Look, name: str | None) -> Look:
        key = (look, name)
        if key not in self.styled:
            # Set first, so that a style based on itself ends the recursion.
            self.styled[key] = look
            if name and (style := self.styles.get(name)) is not None:
                inherited = self._in_style(look, _attributes(style).get("parent-style-name"))
                if _is_clear(style):
                    inherited = replace(inherited, ground=look.ground)
                self.styled[key] = self._formatted(inherited, style)
        return self.styled[key]

    def _formatted(self, look: Look, style: Any) -> Look:
        settings = {key: value for group in style for key, value in _attributes(group).items()}
        if font := settings.get("font-name") or settings.get("font-family"):
            look = replace(look, font=self.fonts.get(font) or font)
        if "display" in settings:
            look = replace(look, hidden=settings["display"] == "none")
        if "color" in settings or settings.get("use-window-font-color") == "true":
            is_automatic = settings.get("use-window-font-color") == "true"
            look = replace(look, colour=None if is_automatic else hex_colour(settings["color"]))
        if size := _POINTS.fullmatch(settings.get("font-size", "")):
            look = replace(look, points=float(size[1]))
        if size := _POINTS.fullmatch(settings.get("font-size-complex", "")):
            look = replace(look, complex_points=float(size[1]))
        if ground := hex_colour(settings.get("background-color")):
            look = replace(look, ground=ground)
        if (
            fill := settings.get("fill", "solid" if "fill-color" in settings else "none")
        ) != "none":
            is_plain = fill == "solid" and settings.get("opacity", "100%") == "100%"
            look = replace(
                look, ground=hex_colour(settings.get("fill-color")) if is_plain else None
            )
        return look


def _is_clear(style: Any) -> bool:
    return any(_attributes(group).get("fill") == "none" for group in style)


def _attributes(element: Any) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}
