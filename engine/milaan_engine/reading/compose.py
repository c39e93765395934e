"""The last step for every format: legacy fonts, hidden text, trick flags and refusals."""

import re
from collections.abc import Iterable
from itertools import groupby

from milaan_engine.errors import MilaanError
from milaan_engine.reading import legacy, limits
from milaan_engine.reading.results import Flag, Reading
from milaan_engine.reading.runs import Run
from milaan_engine.reading.tricks import nearby, trick_flags
from milaan_engine.results import Span, Unchecked
from milaan_engine.text.language import is_legacy
from milaan_engine.text.storable import storable

# Noncharacters hold places while conversion and tidying move the offsets about.
_HIDDEN, _LEGACY_START, _LEGACY_END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARK = re.compile(f"[{_HIDDEN}-{_LEGACY_END}]")
_CONTROL = re.compile(f"[\0-\x08\x0b-\x1f{_HIDDEN}-{_LEGACY_END}]")
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")
_VISIBLE = re.compile(r"[^\s\0\u200b-\u200f\u2060\ufeff]")
_LEGACY_REASON = "Typed in a legacy Hindi font that Milaan cannot convert with certainty"


def read_text(name: str, text: str) -> Reading:
    """Read text that is already decoded, such as a pasted essay. Raises MilaanError."""
    _refuse_too_long(text)
    return finish(Reading(name, legacy.convert_unmarked(text)))


def read_runs(name: str, runs: Iterable[Run]) -> Reading:
    """Read what a reader of the document would see. Unseen text is left out and flagged."""
    parts: list[str] = []
    hidden: list[str] = []
    for (unseen, font), group in groupby(runs, _treatment):
        members = list(group)
        text = _CONTROL.sub("", "".join(run.text for run in members))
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
    marked = _BLANK_LINES.sub("\n\n", "".join(parts)).strip()
    _refuse_too_long(marked)
    marked = legacy.convert_unmarked(marked)
    places: dict[str, list[int]] = {_HIDDEN: [], _LEGACY_START: [], _LEGACY_END: []}
    for count, mark in enumerate(_MARK.finditer(marked)):
        places[mark[0]].append(mark.start() - count)
    reading = Reading(name, _MARK.sub("", marked))
    if hidden and not reading.text.strip():
        raise MilaanError("All of its text is hidden or white.", "empty")
    reading.flags = _hidden_flags(places[_HIDDEN], hidden)
    _note_legacy(reading, list(zip(places[_LEGACY_START], places[_LEGACY_END], strict=True)))
    return finish(reading)


def finish(reading: Reading) -> Reading:
    """Refuse what cannot be checked, and flag tricks. Offsets stay as they are."""
    _refuse_too_long(reading.text)
    if not _VISIBLE.search(reading.text):
        raise MilaanError("There is no text in it.", "empty")
    if is_legacy(reading.text[:600]) and is_legacy(reading.text):
        raise _legacy_refusal()
    reading.text = storable(reading.text)
    reading.flags = sorted(reading.flags + trick_flags(reading.text), key=lambda flag: flag.start)
    return reading


def hidden_flag(span: Span, hidden: Iterable[str]) -> Flag:
    quoted = storable(" ".join(" ".join(hidden).split()))
    quoted = quoted if len(quoted) <= 200 else f"{quoted[:200]}…"
    return Flag(*span, "hidden-text", f"Hidden or white text, left out of the check: {quoted}")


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
        for group in nearby((place, place) for place in places)
    ]


def _note_legacy(reading: Reading, spans: list[Span]) -> None:
    if sum(end - start for start, end in spans) > len(reading.text) / 2:
        raise _legacy_refusal()
    reading.unchecked = [Unchecked(*span, "legacy-font", f"{_LEGACY_REASON}.") for span in spans]


def _legacy_refusal() -> MilaanError:
    return MilaanError(f"{_LEGACY_REASON}. Send it as a PDF, which OCR can read.", "legacy-font")


def _refuse_too_long(text: str) -> None:
    if len(text) > limits.TEXT_CHARACTERS:
        raise limits.exceeded(f"{limits.TEXT_CHARACTERS:,} characters in one document")
