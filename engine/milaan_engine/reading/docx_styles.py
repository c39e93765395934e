"""How Word's styles and properties make a run look."""

from dataclasses import replace
from typing import Any

from milaan_engine.reading.runs import PAPER, Colour, Look, hex_colour

_OFF = {"0", "false", "off"}
_HIGHLIGHTS = {
    "white": "FFFFFF", "black": "000000", "yellow": "FFFF00", "green": "00FF00", "cyan": "00FFFF",
    "magenta": "FF00FF", "blue": "0000FF", "red": "FF0000",
}  # fmt: skip
_SIZES = {"sz": "points", "szCs": "complex_points", "sz-cs": "complex_points"}


class Styles:
    def __init__(self, styles: Any) -> None:
        self.styles = {value(style, "styleId"): style for style in styles.iterfind("{*}style")}
        defaults = styles.find("{*}docDefaults/{*}rPrDefault/{*}rPr")
        self.default = formatted(Look(complex_points=10), defaults)
        self.normal = next(
            (
                name
                for name, style in self.styles.items()
                if value(style, "type") == "paragraph"
                and value(style, "default") not in (None, *_OFF)
            ),
            None,
        )
        self.styled: dict[tuple[Look, str | None], Look] = {}
        self.run_looks: dict[tuple[Any, ...], Look] = {}

    def of_paragraph(self, look: Look, paragraph: Any) -> Look:
        style = value(paragraph.find("{*}pPr/{*}pStyle")) or self.normal
        return formatted(self._in_style(look, style), paragraph.find("{*}pPr"))

    def of_run(self, look: Look, run: Any) -> Look:
        properties = next(run.iterchildren("{*}rPr"), None)
        if properties is None:
            return look
        # Word often writes a run for each word, all with the same few sets of properties.
        key = (look, *((setting.tag, *setting.items()) for setting in properties))
        if key not in self.run_looks:
            style = value(properties.find("{*}rStyle"))
            self.run_looks[key] = formatted(self._in_style(look, style), properties)
        return self.run_looks[key]

    def of_table(self, look: Look, element: Any) -> Look:
        style = self.styles.get(value(element.find("{*}tblPr/{*}tblStyle")))
        # A table's style shades some rows and not others.
        if style is not None and any(_ground(one, PAPER) != PAPER for one in style.iter("{*}shd")):
            look = replace(look, ground=None)
        return formatted(formatted(look, element.find("{*}tblPr")), element.find("{*}tcPr"))

    def _in_style(self, look: Look, name: str | None) -> Look:
        key = (look, name)
        if key not in self.styled:
            # Set first, so that a style based on itself ends the recursion.
            self.styled[key] = look
            if (style := self.styles.get(name)) is not None:
                look = self._in_style(look, value(style.find("{*}basedOn")))
                look = formatted(look, style.find("{*}pPr"))
                self.styled[key] = formatted(look, style.find("{*}rPr"))
        return self.styled[key]


def formatted(look: Look, properties: Any) -> Look:
    changes: dict[str, Any] = {}
    highlight = "none"
    for setting in () if properties is None else properties:
        tag = local(setting)
        if tag == "rFonts":
            # Legacy text is Latin to Word, so the font for complex scripts says nothing about it.
            if font := value(setting, "asciiTheme") or value(setting, "ascii"):
                changes["font"] = font
        elif tag == "vanish":
            changes["hidden"] = value(setting) not in _OFF
        elif tag == "color":
            changes["colour"] = hex_colour(value(setting))
        elif tag in _SIZES and (half_points := value(setting) or "").isdigit():
            changes[_SIZES[tag]] = int(half_points) / 2
        elif tag == "shd":
            changes["ground"] = _ground(setting, look.ground)
        elif tag == "highlight":
            highlight = value(setting) or "none"
    if highlight != "none":
        changes["ground"] = hex_colour(_HIGHLIGHTS.get(highlight))
    return replace(look, **changes) if changes else look


def _ground(shading: Any, behind: Colour | None) -> Colour | None:
    pattern = value(shading) or "clear"
    if pattern == "solid":
        return hex_colour(value(shading, "color"))
    return hex_colour(value(shading, "fill")) or behind if pattern in ("clear", "nil") else None


# Tags are compared without their namespace, which differs in Word's "strict" and 2003 files.
def local(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def value(element: Any, attribute: str = "val") -> str | None:
    if element is None:
        return None
    namespace = element.tag[: element.tag.find("}") + 1]
    found: str | None = element.get(namespace + attribute, element.get(attribute))
    return found
