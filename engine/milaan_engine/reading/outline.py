"""Carries the places of headings, notes and tables through the tidying of a document's text."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from milaan_engine.reading.runs import Look, Run
from milaan_engine.text.outline import Element, Role

# A noncharacter, which holds a place while conversion and tidying move the offsets about.
EDGE = "\ufdd4"
# Endnotes are numbered apart from footnotes.
ENDNOTES = 1_000_000

_BEFORE_SPACE = re.compile(rf"{EDGE}[{EDGE}\s]*")
_HEADING_STYLE = re.compile(r"heading ?(\d)", re.IGNORECASE)
_QUOTE_STYLE = re.compile(r"quot|block ?text|extract|उद्धरण", re.IGNORECASE)
_LISTING_STYLE = re.compile(r"list|^toc|contents|index", re.IGNORECASE)
# In twentieths of a point: about a centimetre.
_LEAST_INDENT = 560
_LEVELS = 9

Edge = tuple[Role, int] | None


def within(found: Edge, look: Look, runs: Iterable[Run] = ()) -> Iterable[Run]:
    """The runs, as an element with this role and label if there is one."""
    if found is None or look.in_margin:
        return runs
    return chain([Run(EDGE, opens=found)], runs, [Run(EDGE)])


def role_of_style(name: str, level: int | None, indent: float) -> Edge:
    if named := _HEADING_STYLE.fullmatch(name):
        return "heading", int(named[1])
    if level is not None and 0 < level <= _LEVELS:
        return "heading", level
    is_indented = indent >= _LEAST_INDENT and not _LISTING_STYLE.search(name)
    return ("quote", 0) if is_indented or _QUOTE_STYLE.search(name) else None


class WordRoles:
    """The role of a Word paragraph, from its own properties and its style's."""

    def __init__(self, styles: dict[str | None, Any]) -> None:
        self.styles = styles
        self.known: dict[str | None, Edge] = {}

    def of(self, paragraph: Any) -> Edge:
        properties = paragraph.find("{*}pPr")
        return None if properties is None else self._role("", properties, "pStyle")

    def _role(self, name: str, properties: Any, parent: str) -> Edge:
        found = {_local(one.tag): one for one in properties.iter() if isinstance(one.tag, str)}
        settings = {
            f"{tag}.{_local(key)}": value
            for tag in ("name", "outlineLvl", "ind", parent)
            if tag in found
            for key, value in found[tag].items()
        }
        level = _number(settings["outlineLvl.val"]) + 1 if "outlineLvl.val" in settings else None
        indent = _number(settings.get("ind.left") or settings.get("ind.start"))
        is_listed = "numPr" in found or _number(settings.get("ind.hanging")) > 0
        name = settings.get("name.val", name)
        own = role_of_style(name, level, 0 if is_listed else indent)
        inherited = self._of_style(settings.get(f"{parent}.val")) if level is None else None
        # An indented heading is still a heading.
        return min(filter(None, (own, inherited)), key=lambda edge: edge[0], default=None)

    def _of_style(self, key: str | None) -> Edge:
        if key not in self.known:
            # Set first, so that a style based on itself ends the recursion.
            self.known[key] = None
            if key in self.styles:
                self.known[key] = self._role("", self.styles[key], "basedOn")
        return self.known[key]


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _number(value: str | None) -> int:
    return int(value) if value and re.fullmatch(r"-?[0-9]{1,6}", value) else 0


def note_label(element: Any) -> int:
    """Of a Word footnote or endnote, or of a reference to one."""
    number = _number(next((value for key, value in element.items() if key.endswith("}id")), None))
    return number + ENDNOTES * _local(element.tag).startswith("endnote")


class Edges:
    """Takes the edges out of the runs as they pass, and puts them into the text before words."""

    def __init__(self) -> None:
        self.found: list[Edge] = []

    def text_of(self, runs: Sequence[Run]) -> list[str]:
        self.found += [run.opens for run in runs if run.text == EDGE]
        return [run.text if run.text == EDGE else run.text.replace(EDGE, "") for run in runs]

    @staticmethod
    def before_words(text: str) -> str:
        """So that none keeps blank lines from being joined, or the text's end from being cut."""
        moved = _BEFORE_SPACE.sub(lambda m: m[0].replace(EDGE, "") + EDGE * m[0].count(EDGE), text)
        return moved.rstrip(EDGE)

    def outline(self, text: str, places: list[int]) -> list[Element]:
        """In the order of their starts, an outer one first."""
        places = places + [len(text)] * (len(self.found) - len(places))
        elements: list[Element] = []
        unclosed: list[int] = []
        for edge, place in zip(self.found, places, strict=False):
            if edge:
                unclosed.append(len(elements))
                elements.append(Element(place, place, *edge))
            elif unclosed:
                one = elements[at := unclosed.pop()]
                while (
                    place > (0 if one.role == "mark" else one.start) and text[place - 1].isspace()
                ):
                    place -= 1
                elements[at] = one._replace(start=min(one.start, place), end=place)
        return [one for one in elements if one.end > one.start or one.role in ("mark", "cell")]
