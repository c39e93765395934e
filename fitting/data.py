"""The public sets that the default scorer is fitted on."""

import json
import lzma
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# The planted set draws on these, so the fit that is measured on it leaves them out.
PLANTED_FOLDS = (0, 1)
HELD_OUT_TRANSLATIONS = "news-"


def records(path: Path) -> Iterator[dict[str, Any]]:
    opener: Any = lzma.open if path.suffix == ".xz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def translations(data: Path) -> list[dict[str, Any]]:
    rows = records(data / "pairs/parallel-hi-en.jsonl")
    return [row for row in rows if not row["from"].startswith(HELD_OUT_TRANSLATIONS)]


def rewordings() -> list[list[str]]:
    """Model-written triples: a source, its reuse, an independent sentence on the topic."""
    _, *blocks = (Path(__file__).parent / "rewordings.txt").read_text("utf-8").split("\n\n")
    return [block.splitlines() for block in blocks]


def is_fitted_pan_document(name: str) -> bool:
    """Of PAN's suspicious documents, the odd ones are left to measure on."""
    return int(name[-1]) % 2 == 0
