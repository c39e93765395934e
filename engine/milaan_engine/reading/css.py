"""As much CSS as it takes to tell an element's font and whether it can be seen."""

import re
from dataclasses import replace
from typing import Any

from milaan_engine.reading.runs import Colour, Look, is_shade, is_white

_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*[.#]?[\w-]+")
_LENGTH = re.compile(r"(\d*\.?\d+)(px|pt)|0+[a-z%]*")
_NO_BACKGROUND = {"", "none", "transparent", "inherit", "initial", "unset"}


class Stylesheet:
    """The page's own rules with simple selectors, as word processors and editors write them."""

    def __init__(self, root: Any) -> None:
        import tinycss2

        self.is_external = bool(root.xpath("//link[@rel='stylesheet']"))
        self.rules: dict[str, dict[str, str]] = {}
        for style in root.iter("style"):
            for rule in tinycss2.parse_stylesheet(style.text or "", skip_comments=True):
                if rule.type == "qualified-rule":
                    for selector in map(str.strip, tinycss2.serialize(rule.prelude).split(",")):
                        if _SIMPLE_SELECTOR.fullmatch(selector):
                            self.rules.setdefault(selector, {}).update(_declarations(rule.content))

    def look_of(self, element: Any, look: Look) -> Look:
        style = self._style(element)
        changes: dict[str, Any] = {}
        if font := style.get("font-family"):
            changes["font"] = font.partition(",")[0]
        if (
            style.get("display") == "none"
            or style.get("visibility") == "hidden"
            or style.get("opacity") in ("0", "0.0")
        ):
            changes["hidden"] = True
        if size := _LENGTH.fullmatch(style.get("font-size", "")):
            changes["points"] = float(size[1] or 0)
        if colour := style.get("color"):
            changes["white"] = colour == "transparent" or is_white(_colour(colour))
        background = style.get("background-color") or style.get("background", "")
        if background not in _NO_BACKGROUND and is_shade(_colour(background) or (0, 0, 0)):
            changes["shaded"] = True
        return replace(look, **changes) if changes else look

    def _style(self, element: Any) -> dict[str, str]:
        attributes = {"face": "font-family", "color": "color", "bgcolor": "background"}
        style = {attributes[key]: value for key, value in element.items() if key in attributes}
        if element.get("hidden") is not None:
            style["display"] = "none"
        classes = [f".{name}" for name in element.get("class", "").split()]
        tagged = [element.tag + name for name in classes]
        for selector in [element.tag, *classes, *tagged, f"#{element.get('id')}"]:
            style |= self.rules.get(selector, {})
        return style | _declarations(element.get("style")) if element.get("style") else style


def _declarations(source: Any) -> dict[str, str]:
    import tinycss2

    return {
        item.lower_name: tinycss2.serialize(item.value).strip().lower()
        for item in tinycss2.parse_blocks_contents(source, skip_comments=True)
        if item.type == "declaration"
    }


def _colour(value: str) -> Colour | None:
    from tinycss2.color3 import RGBA, parse_color

    colour = parse_color(value)
    if not isinstance(colour, RGBA):
        return None
    # Blended with the white page, so that a see-through colour counts as white.
    red, green, blue = (round(255 * (1 - colour.alpha * (1 - part))) for part in colour[:3])
    return red, green, blue
