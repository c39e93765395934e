"""Words that are hidden in a stored text, so that no page, export or search can show them.

Each gives way to as many letters, which keeps every offset and the count of words.
"""

from collections.abc import Sequence
from typing import Any

from milaan_engine.results import Span

# Each has a word and its start.
Veiled = list[dict[str, Any]]


def veil(text: str, spans: Sequence[Span]) -> tuple[str, Veiled]:
    blanks = [{"start": start, "word": "X" * (end - start)} for start, end in spans]
    return unveiled(text, blanks), [
        {"start": start, "word": text[start:end]} for start, end in spans
    ]


def unveiled(text: str, veiled: Veiled | None) -> str:
    parts, reached = [], 0
    for one in veiled or ():
        parts += [text[reached : one["start"]], one["word"]]
        reached = one["start"] + len(one["word"])
    return "".join(parts) + text[reached:] if parts else text
