"""Word's DOCX and XML: body, tables, text boxes, SmartArt and notes, with changes accepted."""

import base64
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from milaan_engine.reading import drawingml
from milaan_engine.reading.containers import (
    open_package,
    parse_part,
    parse_xml,
    relations_of,
    target_of,
)
from milaan_engine.reading.docx_styles import Styles, local, value
from milaan_engine.reading.image import cropped
from milaan_engine.reading.outline import WordRoles, note_label, within
from milaan_engine.reading.runs import PAPER, PARAGRAPH_BREAK, Body, Look, Run, hex_colour
from milaan_engine.text.outline import Role

_LEFT_OUT = {"del", "moveFrom", "Fallback", "instrText", "pPr", "rPr", "sdtPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_TABLE: dict[str, Role] = {"tbl": "table", "tr": "row", "tc": "cell"}
_PICTURE = re.compile(r"word/media/.*(?<!\.svg)(?<!\.wdp)", re.IGNORECASE)
# How many paragraphs may lie on a picture that is set behind the text.
_PARAGRAPHS_A_PAGE = 25
# In EMU: the narrowest text column, and a line of some 70 letters.
_COLUMN, _LINE = 5_200_000, 200_000


def docx_body(data: bytes) -> Body:
    package = open_package(data)
    main = target_of(package, "", "officeDocument")
    document, relations = parse_part(package, main), relations_of(package, main)
    if local(document) == "missing":
        raise ValueError("it has no main part")
    walker = _Walker(document, parse_part(package, "word/styles.xml"))
    walker.embedded = {
        key: _embedded(package.read(name), name)
        for key, (kind, name) in relations.items()
        if kind == "aFChunk"
    }
    notes = [parse_part(package, f"word/{part}.xml") for part in ("footnotes", "endnotes")]
    body = Body([run for part in [document, *notes] for run in walker.walk(part, walker.look)])
    logos: set[str] = set()
    for kind, name in relations.values():
        if kind in drawingml.WITH_TEXT:
            body.runs += drawingml.shape_runs(parse_part(package, name), Look(ground=None))
        elif kind in ("header", "footer"):
            margin = replace(walker.look, in_margin=True, ground=None)
            body.runs += [*walker.walk(parse_part(package, name), margin), PARAGRAPH_BREAK]
            logos |= {target for _, target in relations_of(package, name).values()}
    logos -= {name for _, name in relations.values()}
    names = [name for name in package.namelist() if _PICTURE.fullmatch(name) and name[-1] != "/"]
    # Sorting by length first puts image2 before image10.
    names.sort(key=lambda name: (len(name.rpartition(".")[0]), name))
    crops = drawingml.crops_in(document, relations)
    body.pictures = [
        cropped(package.read(name), crops.get(name)) for name in names if name not in logos
    ]
    body.in_margins = tuple(package.read(name) for name in names if name in logos)
    body.pictures += [picture for part in walker.embedded.values() for picture in part.pictures]
    return body


def word_xml_body(data: bytes) -> Body:
    """Word 2003's own XML, or a DOCX with all its parts in one file."""
    from lxml import etree

    root = parse_xml(data)
    if local(root) == "package":
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as package:
            for part in root:
                held = part[0]
                content = (
                    etree.tostring(held[0]) if len(held) else base64.b64decode(held.text or "")
                )
                package.writestr((value(part, "name") or "").lstrip("/"), content)
        return docx_body(packed.getvalue())
    walker = _Walker(root, next(root.iter("{*}styles"), root))
    pictures = [base64.b64decode(one.text or "") for one in root.iterfind("{*}body//{*}binData")]
    return Body(list(walker.walk(root.find("{*}body"), walker.look)), pictures)


def _embedded(data: bytes, name: str) -> Body:
    """Converters from HTML pack the web page as it is, and leave the rest to Word."""
    from milaan_engine.reading.formats import format_of
    from milaan_engine.reading.office import READERS
    from milaan_engine.reading.plain import decode

    kind = format_of(name, io.BufferedReader(io.BytesIO(data)))
    reader = READERS.get("docx" if kind == "zip" else kind)
    return reader(data) if reader else Body([Run(decode(data))])


class _Walker:
    def __init__(self, document: Any, styles: Any) -> None:
        self.styles = Styles(styles)
        self.roles = WordRoles(self.styles.styles)
        background = document.find("{*}background")
        page = hex_colour(value(background, "color")) or PAPER
        is_picture = background is not None and background.find(".//{*}fill") is not None
        self.look = replace(self.styles.default, ground=None if is_picture else page)
        self.has_pictures = next(document.iter("{*}blip", "{*}imagedata"), None) is not None
        self.boxes = sum(1 for _ in document.iter("{*}wsp"))
        self.embedded: dict[str, Body] = {}
        self.on_backdrop = 0

    def walk(self, parent: Any, look: Look) -> Iterator[Run]:
        for element in parent:
            tag = local(element)
            if tag == "t":
                yield Run(element.text or "", look)
            elif tag in _CHARACTERS:
                yield Run(_CHARACTERS[tag], look)
            elif tag == "r":
                yield from self.walk(element, self.styles.of_run(look, element))
            elif tag == "p":
                yield from within(self.roles.of(element), look, self._paragraph(element, look))
            elif tag in ("footnoteReference", "endnoteReference"):
                yield from within(("mark", note_label(element)), look)
            elif tag in ("footnote", "endnote"):
                yield from within(("note", note_label(element)), look, self.walk(element, look))
            elif tag == "txbxContent":
                yield PARAGRAPH_BREAK
                yield from self.walk(element, self._in_box(element, look))
            elif tag in _TABLE:
                inside = self.walk(element, self.styles.of_table(look, element))
                yield from within((_TABLE[tag], 0), look, inside)
            elif tag in ("hdr", "ftr"):
                yield from self.walk(element, replace(look, in_margin=True))
            elif tag == "textpath":
                yield Run(f" {element.get('string', '')} ", Look(in_margin=look.in_margin))
            elif tag == "altChunk":
                key = next((found for name, found in element.items() if name.endswith("}id")), "")
                yield from [*self.embedded[key].runs, PARAGRAPH_BREAK]
            elif tag not in _LEFT_OUT and "Word.Comment" not in element.values():
                yield from self.walk(element, look)

    def _paragraph(self, element: Any, look: Look) -> Iterator[Run]:
        self.on_backdrop -= 1
        for anchor in element.iter("{*}anchor"):
            if anchor.get("behindDoc") in ("1", "true"):
                self.on_backdrop = _PARAGRAPHS_A_PAGE
            elif _covers(anchor, element):
                look = replace(look, covered=True)
        if self.on_backdrop > 0:
            look = replace(look, ground=None)
        yield from self.walk(element, self.styles.of_paragraph(look, element))
        if element.find("{*}pPr/{*}rPr/{*}del") is None:
            yield PARAGRAPH_BREAK

    def _in_box(self, content: Any, outside: Look) -> Look:
        shape = content.getparent().getparent()
        ground = self.look.ground
        if (fill := drawingml.fill_of(shape)) is not None:
            ground = drawingml.colour_of(fill)
        elif colour := shape.get("fillcolor"):
            ground = hex_colour(colour[:7])
        # Cover pages lay white captions in clear boxes over pictures and shapes.
        elif self.has_pictures or self.boxes > 1 or local(shape) != "wsp":
            ground = None
        return replace(self.look, ground=ground, in_margin=outside.in_margin)


def _covers(anchor: Any, paragraph: Any) -> bool:
    """Whether a picture in front of the text is sure to lie over all of its own paragraph."""
    extent, offset = anchor.find("{*}extent"), anchor.find("{*}positionV")
    if extent is None or offset is None or anchor.find("{*}wrapNone") is None:
        return False
    lines = 1 + sum(len(text.text or "") for text in paragraph.iter("{*}t")) // 70
    top = int(offset.findtext("{*}posOffset") or 0)
    return (
        anchor.find(".//{*}pic") is not None
        and anchor.find(".//{*}alphaModFix") is None
        and offset.get("relativeFrom") == "paragraph"
        and int(anchor.findtext("{*}positionH/{*}posOffset") or 0) < _LINE
        and int(extent.get("cx", 0)) >= _COLUMN
        and top < _LINE / 4
        and top + int(extent.get("cy", 0)) >= lines * _LINE
    )
