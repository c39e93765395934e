"""JSON Lines: a record a line, with `text`, an optional `id`, and other keys as metadata."""

import codecs
import io
import json
from collections.abc import Iterator
from typing import IO, Any

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import limits
from milaan_engine.reading.compose import read_field
from milaan_engine.reading.plain import decode
from milaan_engine.reading.results import Failure, Reading
from milaan_engine.text.storable import storable

# NaN is no JSON, and a database's JSON column refuses it.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def read_jsonl(name: str, file: io.BufferedReader) -> Iterator[Reading | Failure]:
    broken = 0
    for number, line in enumerate(_lines(file), 1):
        if not line.strip():
            continue
        try:
            record = _parse(line)
        except MilaanError as error:
            broken += 1
            if broken > limits.BROKEN_LINES_IN_A_ROW:
                message = Worded(
                    "Reading stopped at line {number}, after {count} broken lines in a row.",
                    number=number,
                    count=broken,
                )
                raise MilaanError(message, "damaged") from error
            yield Failure(f"{name}:{number}", error.code, error.message)
        else:
            broken = 0
            yield from _read_records(f"{name}:{number}", record)


def read_json(name: str, data: bytes) -> Iterator[Reading | Failure]:
    """A .json file holds one record, a list of them, or JSON Lines under the wrong name."""
    try:
        records = _parse(data)
    except MilaanError:
        if not data.partition(b"\n")[0].rstrip().endswith((b"}", b"]")):
            raise
        return read_jsonl(name, io.BufferedReader(io.BytesIO(data)))
    return _read_records(name, records)


def _lines(file: io.BufferedReader) -> Iterator[bytes]:
    is_utf16 = file.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    source: IO[Any] = io.TextIOWrapper(file, "utf-16") if is_utf16 else file
    while line := source.readline(limits.RECORD_BYTES):
        if len(line) == limits.RECORD_BYTES:
            raise limits.exceeded("{most:,} MB on one line", limits.RECORD_BYTES // limits.MB)
        yield from (line.encode() if is_utf16 else line).splitlines()


def _parse(data: bytes) -> Any:
    try:
        return _DECODER.decode(decode(data))
    except (ValueError, RecursionError) as error:
        raise MilaanError("It is not valid JSON.", "damaged") from error


def _read_records(place: str, parsed: Any) -> Iterator[Reading | Failure]:
    if isinstance(parsed, list) and parsed and isinstance(parsed[0], dict):
        return (_read_record(f"{place}:{n}", record) for n, record in enumerate(parsed, 1))
    return iter([_read_record(place, parsed)])


def _read_record(place: str, record: Any) -> Reading | Failure:
    if not isinstance(record, dict) or not isinstance(record.get("text"), str):
        return Failure(place, "damaged", 'It is not a JSON object with a "text" string.')
    identifier, text = record.pop("id", None), record.pop("text")
    name = place if identifier in (None, "") else storable(str(identifier))
    metadata = {k: storable(v) if isinstance(v, str) else v for k, v in record.items()}
    try:
        reading = read_field(name, text)
    except MilaanError as error:
        return Failure(name, error.code, error.message, metadata)
    reading.metadata = metadata
    return reading
