"""As much CSS as it takes to tell an element's font and whether it can be seen."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from milaan_engine.reading.runs import Colour, Look

_SIMPLE_SELECTOR = re.compile(r"[a-z\d]*[.#]?[\w-]+")
_LENGTH = re.compile(r"(\d*\.?\d+)(px|pt|r?em|%)|0+[a-z%]*")
_FAR_AWAY = re.compile(r"-\d{4,}(px|pt|em)")
_NO_BACKGROUND = {"", "none", "transparent", "inherit", "initial", "unset"}


class Stylesheet:
    """The page's own rules with simple selectors, as word processors and editors write them."""

    def __init__(self, root: Any, linked: Callable[[str], bytes | None]) -> None:
        import tinycss2

        # Whether rules that are not here, or not simple, may put a ground behind anything.
        self.is_partial = False
        self.rules: dict[str, dict[str, str]] = {}
        for sheet in root.xpath("//style|//link[@rel='stylesheet']"):
            source = sheet.text or ""
            if sheet.tag == "link":
                found = linked(sheet.get("href", ""))
                self.is_partial |= found is None
                source = (found or b"").decode(errors="replace")
            for rule in tinycss2.parse_stylesheet(source, skip_comments=True):
                if rule.type == "qualified-rule":
                    self._add(tinycss2.serialize(rule.prelude), _declarations(rule.content))

    def _add(self, selectors: str, style: dict[str, str]) -> None:
        for selector in map(str.strip, selectors.split(",")):
            if _SIMPLE_SELECTOR.fullmatch(selector):
                self.rules.setdefault(selector, {}).update(style)
            else:
                self.is_partial |= any(name.startswith("background") for name in style)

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
            unit = {"em": look.points, "rem": 12, "%": look.points / 100}.get(size[2], 1)
            changes["points"] = float(size[1] or 0) * unit
        if _FAR_AWAY.fullmatch(style.get("left") or style.get("text-indent", "")):
            changes["hidden"] = True
        if colour := style.get("color"):
            changes["colour"] = _colour(colour)
            changes["covered"] = colour == "transparent" and "background" not in "".join(style)
        background = style.get("background-color") or style.get("background", "")
        if style.get("background-image", "none") != "none":
            changes["ground"] = None
        elif background not in _NO_BACKGROUND:
            changes["ground"] = _colour(background)
        if self.is_partial and not (colour and "ground" in changes):
            changes["ground"] = None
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
        return style | _inline(element.get("style")) if element.get("style") else style


@lru_cache(4096)
def _inline(source: str) -> dict[str, str]:
    return _declarations(source)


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
