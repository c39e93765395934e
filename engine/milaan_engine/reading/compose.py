"""The last step for every format: legacy fonts, hidden text, trick flags and refusals."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import legacy, limits
from milaan_engine.reading.doubts import shared_length
from milaan_engine.reading.gibberish import LEGACY_FONT, gibberish_in
from milaan_engine.reading.mending import mended
from milaan_engine.reading.outline import EDGE, Edges
from milaan_engine.reading.results import Flag, Reading
from milaan_engine.reading.runs import PARAGRAPH_BREAK, Body, Run, sized_by_script
from milaan_engine.reading.tricks import nearby, trick_flags
from milaan_engine.results import Span, Unchecked
from milaan_engine.text.storable import storable

# Noncharacters hold places while conversion and tidying move the offsets about.
_HIDDEN, _LEGACY_START, _LEGACY_END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARK = re.compile(f"[{_HIDDEN}-{_LEGACY_END}{EDGE}]")
_CONTROL = re.compile(f"[\0-\x08\x0b-\x1f{_HIDDEN}-{_LEGACY_END}]")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")
_VISIBLE = re.compile(r"[^\s\0\u200b-\u200f\u2060\ufeff]")
_PICTURES_ELSEWHERE = "It shows pictures that are not in the file. Save it as PDF."
LONGEST_HEAD = 20
_MARKUP = re.compile(
    r"\s*<(!doctype html|html|body|p|div|h[1-6]|article|section|span|table|[uo]l)[\s>]", re.I
)
_TAGS = re.compile(r"</(p|div|span|h[1-6]|li|a|b|i|u|em|strong|font|td)>|<br ?/?>|<p>", re.I)
_CHARACTERS_A_TAG = 1000


def read_text(name: str, text: str) -> Reading:
    """Read text that is already decoded, such as a pasted essay. Raises MilaanError."""
    _refuse_too_long(text)
    if _MARKUP.match(text) and _TAGS.search(text):
        return _read_markup(name, text)
    return finish(Reading(name, mended(text)))


def read_field(name: str, text: str) -> Reading:
    """Read a record's or a cell's text, which an editor or a feed may have left as HTML."""
    _refuse_too_long(text)
    if "&lt;/" in text and "<" not in text:
        text = text.replace("&lt;", "<").replace("&gt;", ">")
    # A long text with a stray tag is plain, and keeps its lines and its offsets.
    if len(_TAGS.findall(text)) * _CHARACTERS_A_TAG <= len(text) or _MARKUP.match(text):
        return read_text(name, text)
    return _read_markup(name, _BLANK_LINES.sub("<p>", text))


def _read_markup(name: str, markup: str) -> Reading:
    from milaan_engine.reading.html import read_html

    return read_html(name, markup.encode(errors="replace"))


def read_body(name: str, body: Body) -> Reading:
    """What a reader of it would see, for `finish`. Unseen text is left out and flagged."""
    runs = (run for run in sized_by_script(_without_running_heads(body.runs)) if run.text)
    parts: list[str] = []
    hidden: list[str] = []
    edges = Edges()
    for (unseen, font), group in groupby(runs, _treatment):
        members = list(group)
        text = _CONTROL.sub("", "".join(edges.text_of(members)))
        if text.isspace() or not text:
            parts.append("" if members[0].look.hidden else text)
        elif unseen:
            hidden.append(text)
            # A white letter in place of a space still parts the words around it.
            parts.append(_HIDDEN + ("" if _closes_up(members) else " "))
        elif font == "convertible":
            parts.append(legacy.convert_run(text))
        else:
            parts.append(_LEGACY_START + text + _LEGACY_END if font else text)
    marked = _BLANK_LINES.sub("\n\n", edges.before_words("".join(parts))).strip()
    _refuse_too_long(marked)
    marked = mended(marked)
    places: dict[str, list[int]] = {_HIDDEN: [], _LEGACY_START: [], _LEGACY_END: [], EDGE: []}
    for count, mark in enumerate(_MARK.finditer(marked)):
        places[mark[0]].append(mark.start() - count)
    reading = Reading(name, _MARK.sub("", marked), body.metadata)
    if hidden and not (reading.text.strip() or body.pictures):
        raise MilaanError("All of its text is hidden or white.", "empty")
    reading.outline = edges.outline(reading.text, places[EDGE])
    reading.flags = _hidden_flags(places[_HIDDEN], hidden)
    spans = zip(places[_LEGACY_START], places[_LEGACY_END], strict=True)
    reading.unchecked = [Unchecked(*span, *LEGACY_FONT) for span in spans]
    if body.lacks_pictures:
        end = len(reading.text)
        reading.unchecked.append(Unchecked(end, end, "unread-page", _PICTURES_ELSEWHERE))
    return reading


def _without_running_heads(runs: Iterable[Run]) -> Iterator[Run]:
    """A header or footer is dropped, unless it is long enough to be part of the work."""
    seen = set()
    for in_margin, group in groupby(runs, lambda run: run.look.in_margin):
        if not in_margin:
            yield from group
            continue
        members = list(group)
        text = "".join(run.text for run in members)
        if len(text.split()) > LONGEST_HEAD and text not in seen:
            seen.add(text)
            yield from [PARAGRAPH_BREAK, *members, PARAGRAPH_BREAK]


def finish(reading: Reading) -> Reading:
    """Refuse what cannot be checked, and flag tricks. Offsets stay as they are."""
    _refuse_too_long(reading.text)
    if not _VISIBLE.search(reading.text):
        raise MilaanError("There is no text in it.", "empty")
    _note_gibberish(reading)
    reading.text = storable(reading.text)
    reading.flags = sorted(reading.flags + trick_flags(reading.text), key=lambda flag: flag.start)
    return reading


def hidden_flag(span: tuple[int, int], hidden: Iterable[str]) -> Flag:
    quoted = storable(" ".join(" ".join(hidden).split()))
    quoted = quoted if len(quoted) <= 200 else f"{quoted[:200]}…"
    return Flag(
        *span,
        "hidden-text",
        Worded("Hidden or white text, left out of the check: {words}", words=quoted),
    )


def _treatment(run: Run) -> tuple[bool, str]:
    if run.look.unseen:
        return True, ""
    if legacy.is_convertible(run.look.font):
        return False, "convertible"
    # Unicode Devanagari is drawn in another font, whatever font the run names.
    if legacy.is_unconvertible(run.look.font) and not re.search("[ऀ-ॿ]", run.text):
        return False, "unconvertible"
    return False, ""


def _closes_up(runs: list[Run]) -> bool:
    return all(run.look.takes_no_room for run in runs)


def _hidden_flags(places: list[int], hidden: list[str]) -> list[Flag]:
    texts = iter(hidden)
    return [
        hidden_flag((group[0][0], group[-1][1]), [next(texts) for _ in group])
        for group in nearby(Span(place, place) for place in places)
    ]


def _note_gibberish(reading: Reading) -> None:
    known = [passage for passage in reading.unchecked if passage.end > passage.start]
    reading.unchecked += [
        found
        for found in gibberish_in(reading.text)
        if 2 * shared_length(found, known) < found.end - found.start
    ]
    reading.unchecked.sort(key=lambda passage: passage.start)
    if 2 * sum(passage.end - passage.start for passage in reading.unchecked) > len(reading.text):
        longest = max(reading.unchecked, key=lambda passage: passage.end - passage.start)
        raise MilaanError(longest.reason, longest.code)


def _refuse_too_long(text: str) -> None:
    if len(text) > limits.TEXT_CHARACTERS:
        raise limits.exceeded("{most:,} characters in one document", limits.TEXT_CHARACTERS)
