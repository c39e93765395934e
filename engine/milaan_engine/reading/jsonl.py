"""JSON Lines: a record a line, with `text`, an optional `id`, and other keys as metadata."""

import json
from collections.abc import Iterator
from typing import IO

from milaan_engine.errors import MilaanError
from milaan_engine.reading.compose import read_text
from milaan_engine.reading.results import Failure, Reading


def read_jsonl(name: str, file: IO[bytes]) -> Iterator[Reading | Failure]:
    for number, line in enumerate(file, 1):
        if not line.strip():
            continue
        try:
            yield _read_record(f"{name}:{number}", line)
        except MilaanError as error:
            yield Failure(f"{name}:{number}", error.code, error.message)


def _read_record(place: str, line: bytes) -> Reading:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise MilaanError(f"This line is not valid JSON: {error}.", "damaged") from error
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        raise MilaanError('This line is not a JSON object with a "text" string.', "damaged")
    identifier = record.pop("id", None)
    reading = read_text(place if identifier in (None, "") else str(identifier), record.pop("text"))
    reading.metadata = record
    return reading
