"""CSV, XLSX, XLS and ODS to rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading import isolation, limits
from milaan_engine.reading.compose import LONGEST_HEAD
from milaan_engine.reading.containers import open_package
from milaan_engine.reading.office import read_office
from milaan_engine.reading.plain import decode
from milaan_engine.reading.results import Failure, Reading
from milaan_engine.reading.table import Row, read_table

_DELIMITERS = ",;\t|"
csv.field_size_limit(limits.FILE_BYTES)


def plain_rows(data: bytes) -> list[list[str]]:
    """The cells of a CSV file or of all a workbook's sheets, for a table that holds no prose."""
    if data.startswith((b"PK", b"\xd0\xcf")):
        return [cells for rows in isolation.call(_sheets, data).values() for _, cells in rows]
    return list(islice(_csv_rows(data), limits.ROWS))


def _csv_rows(data: bytes) -> Iterator[list[str]]:
    text = decode(data)
    # Excel's own hint.
    if text[:4].lower() == "sep=":
        delimiter, text = text[4:5], "\n" + text.partition("\n")[2]
    else:
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(text[:2_000_000], delimiter))
    return csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True)


def read_csv(name: str, data: bytes) -> Iterator[Reading | Failure]:
    reader = _csv_rows(data)
    rows: list[Row] = []
    try:
        for row in enumerate(reader, 1):
            rows.append(row)
            _refuse_rows(len(rows))
    except csv.Error:
        # After a stray quotation mark, no one can tell where the next row starts.
        message = Worded(
            "Row {number} is cut off or has a stray quotation mark, "
            "so it and the rows after it were not read.",
            number=len(rows) + 1,
        )
        with suppress(MilaanError):
            yield from read_table(name, rows)
        yield Failure(f"{name}:{len(rows) + 1}", "damaged", message)
    else:
        yield from read_table(name, rows)


def read_workbook(name: str, data: bytes) -> Iterator[Reading | Failure]:
    sheets = isolation.call(_sheets, data)
    if not sheets:
        raise MilaanError("The workbook is empty.", "empty")
    for title, rows in sheets.items():
        sheet_name = f"{name}/{title}" if len(sheets) > 1 else name
        try:
            yield from read_table(sheet_name, rows)
        except MilaanError as error:
            yield Failure(sheet_name, error.code, error.message)
    if data.startswith(b"PK") and _has_writing_over_cells(data):
        yield Failure(
            f"{name}/drawings",
            "unsupported",
            "A picture or text box over the cells holds writing, which is in no row. "
            "Send it by itself.",
        )


def _has_writing_over_cells(data: bytes) -> bool:
    try:
        return len(read_office("", data, "drawings").text.split()) > LONGEST_HEAD
    except MilaanError as error:
        return error.code != "empty"


def _fit(text: str, delimiter: str) -> float:
    """How well a delimiter cuts the first rows into equal numbers of cells.

    csv.Sniffer counts characters on each line, so the commas inside an essay mislead it.
    """
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True)
    widths: list[int] = []
    with suppress(csv.Error):
        widths.extend(len(row) for row in islice(filter(None, reader), 50))
    width, count = (Counter(widths).most_common(1) or [(0, 0)])[0]
    return count / len(widths) + (widths[0] == width) if width > 1 else 0


def _sheets(data: bytes) -> dict[str, list[Row]]:
    from python_calamine import CalamineWorkbook

    if data.startswith(b"PK"):
        open_package(data)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = {}
    for title in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(title)
        _refuse_rows(sheet.height)
        if rows := sheet.to_python(skip_empty_area=False):
            sheets[title] = [(n, [_as_text(cell) for cell in row]) for n, row in enumerate(rows, 1)]
    return sheets


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).replace("_x000D_", "").replace("\r\n", "\n")


def _refuse_rows(count: int) -> None:
    if count > limits.ROWS:
        raise limits.exceeded("{most:,} rows", limits.ROWS)
