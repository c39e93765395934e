"""Word's DOCX: body, tables, text boxes and notes, with tracked changes accepted."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from milaan_engine.errors import MilaanError
from milaan_engine.reading.containers import open_package, parse_part
from milaan_engine.reading.runs import PARAGRAPH_BREAK, Look, Run, hex_colour, is_shade, is_white

# Tags are compared without their namespace, which differs in Word's "strict" files.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "instrText", "pPr", "rPr", "sdtPr", "sectPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = {"0", "false", "off"}
_LONGEST_CAPTION = 200


def docx_runs(data: bytes) -> list[Run]:
    package = open_package(data)
    relations = parse_part(package, "_rels/.rels")
    main = next(r.get("Target") for r in relations if r.get("Type").endswith("/officeDocument"))
    body = parse_part(package, main.lstrip("/"))
    # Converters from HTML pack the web page as it is, and leave the rest to Word.
    if body.find(".//{*}altChunk") is not None:
        raise MilaanError(
            "Its text lies in an embedded file. Open it in Word and save it again.", "unsupported"
        )
    walker = _Walker(parse_part(package, "word/styles.xml"))
    page_colour = hex_colour(_value(body.find("{*}background"), "color"))
    look = replace(walker.default, shaded=is_shade(page_colour))
    notes = [parse_part(package, f"word/{part}.xml") for part in ("footnotes", "endnotes")]
    return [run for part in [body, *notes] for run in walker.walk(part, look)]


class _Walker:
    def __init__(self, styles: Any) -> None:
        self.styles = {_value(style, "styleId"): style for style in styles.iterfind("{*}style")}
        self.default = _formatted(Look(), styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr"))
        self.normal = next(
            (
                name
                for name, style in self.styles.items()
                if _value(style, "type") == "paragraph"
                and _value(style, "default") in ("1", "true")
            ),
            None,
        )
        self.styled: dict[tuple[Look, str | None], Look] = {}
        self.run_looks: dict[tuple[Any, ...], Look] = {}

    def walk(self, parent: Any, look: Look) -> Iterator[Run]:
        for element in parent:
            tag = _local(element)
            if tag == "t":
                yield Run(element.text or "", look)
            elif tag in _CHARACTERS:
                yield Run(_CHARACTERS[tag], look)
            elif tag == "r":
                yield from self.walk(element, self._run_look(look, element))
            elif tag == "p":
                yield from self._paragraph(element, look)
            elif tag == "txbxContent":
                yield PARAGRAPH_BREAK
                yield from self.walk(element, replace(self.default, shaded=_has_backdrop(element)))
            elif tag in ("tbl", "tc"):
                yield from self.walk(element, self._table_look(element, look))
            elif tag not in _LEFT_OUT:
                yield from self.walk(element, look)

    def _paragraph(self, element: Any, look: Look) -> Iterator[Run]:
        properties = element.find("{*}pPr")
        style = _value(element.find("{*}pPr/{*}pStyle")) or self.normal
        yield from self.walk(element, _formatted(self._in_style(look, style), properties))
        if element.find("{*}pPr/{*}rPr/{*}del") is None:
            yield PARAGRAPH_BREAK

    def _run_look(self, look: Look, run: Any) -> Look:
        properties = next(run.iterchildren("{*}rPr"), None)
        if properties is None:
            return look
        # Word often writes a run for each word, all with the same few sets of properties.
        key = (look, *((setting.tag, *setting.items()) for setting in properties))
        if key not in self.run_looks:
            style = _value(properties.find("{*}rStyle"))
            self.run_looks[key] = _formatted(self._in_style(look, style), properties)
        return self.run_looks[key]

    def _in_style(self, look: Look, name: str | None) -> Look:
        key = (look, name)
        if key not in self.styled:
            # Set first, so that a style based on itself ends the recursion.
            self.styled[key] = look
            if (style := self.styles.get(name)) is not None:
                look = self._in_style(look, _value(style.find("{*}basedOn")))
                look = _formatted(look, style.find("{*}pPr"))
                self.styled[key] = _formatted(look, style.find("{*}rPr"))
        return self.styled[key]

    def _table_look(self, element: Any, look: Look) -> Look:
        shadings = element.findall("{*}tcPr/{*}shd") + element.findall("{*}tblPr/{*}shd")
        style = self.styles.get(_value(element.find("{*}tblPr/{*}tblStyle")))
        if style is not None:
            shadings += style.iter("{*}shd")
        return replace(look, shaded=True) if any(map(_shades, shadings)) else look


def _formatted(look: Look, properties: Any) -> Look:
    changes: dict[str, Any] = {}
    for setting in () if properties is None else properties:
        tag = _local(setting)
        if tag == "rFonts":
            # Legacy text is Latin to Word, so the font for complex scripts says nothing about it.
            if font := _value(setting, "asciiTheme") or _value(setting, "ascii"):
                changes["font"] = font
        elif tag == "vanish":
            changes["hidden"] = _value(setting) not in _OFF
        elif tag == "color":
            changes["white"] = is_white(hex_colour(_value(setting)))
        elif tag == "sz" and (half_points := _value(setting) or "").isdigit():
            changes["points"] = int(half_points) / 2
        elif (tag == "shd" and _shades(setting)) or (
            tag == "highlight" and _value(setting) not in ("none", "white")
        ):
            changes["shaded"] = True
    return replace(look, **changes) if changes else look


def _shades(shading: Any) -> bool:
    return _value(shading) == "solid" or is_shade(hex_colour(_value(shading, "fill")))


def _has_backdrop(text_box: Any) -> bool:
    """Cover pages lay white captions over pictures, so only a long text needs a fill of its own."""
    if len("".join(text_box.itertext())) <= _LONGEST_CAPTION:
        return True
    shape = text_box.getparent().getparent()
    fill = shape.find("{*}spPr/{*}solidFill/*")
    return fill is not None and _value(fill) not in ("FFFFFF", "bg1", "lt1", "white")


def _local(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, attribute: str = "val") -> str | None:
    if element is None:
        return None
    namespace = element.tag[: element.tag.find("}") + 1]
    value: str | None = element.get(namespace + attribute, element.get(attribute))
    return value
