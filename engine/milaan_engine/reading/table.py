"""A row a document: finds the header, the text and the name in form exports and archives."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from statistics import mean

from milaan_engine.errors import MilaanError, Worded
from milaan_engine.reading.columns import SAMPLE_ROWS, choose_columns
from milaan_engine.reading.compose import read_field
from milaan_engine.reading.results import Failure, Reading, TableRow
from milaan_engine.text.storable import storable

# Each row with its number as a spreadsheet shows it.
Row = tuple[int, list[str]]

_ROLES = {
    "text": r"text|body|content|article|story|पाठ",
    "answer": r"(your )?(answer|response|essay)s?( \d+)?|(आपका )?(उत्तर|जवाब|निबंध|निबन्ध|लेख)( \d+)?"
    r"|प्रतिक्रिया \d+",
    "id": r"id|doc(ument)?[ _]id",
    "author": r"((your|full|student'?s?)[ _])*name|student|author|byline|name of (the )?student"
    r"|((आपका|पूरा|छात्र का|छात्रा का|विद्यार्थी का) )*नाम|छात्र|विद्यार्थी|लेखक",
    "first name": r"first name",
    "last name": r"last name|surname",
    "email": r"e-?mail( address)?|username|ईमेल( पता)?",
    "title": r"title|headline|शीर्षक",
    "outlet": r"outlet|publication|newspaper|अख़?बार",
    "published": r"published|published[ _](at|on)|date|दिनांक|तारीख़?",
    "url": r"url|link",
    "submitted": r"timestamp|completion time|टाइमस्टैम्प",
}


def read_table(name: str, rows: Sequence[Row]) -> Iterator[Reading | Failure]:
    rows = [row for row in rows if any(cell.strip() for cell in row[1])]
    first = _first_full_row(rows)
    has_header = bool(rows) and _is_header(rows[first][1], rows[first + 1 :])
    header = [" ".join(cell.split()) for cell in rows[first][1]] if has_header else []
    body = [row for row in rows[first + 1 :] if row[1] != rows[first][1]] if has_header else rows
    if not body:
        raise MilaanError("The table has no rows of text.", "empty")
    roles = [_role(label) for label in header]
    columns = choose_columns(header, roles, [cells for _, cells in body])
    texts = columns.answers
    roles = [None if column in texts else role for column, role in enumerate(roles)]
    keys = _metadata_keys(header, roles)
    for number, cells in body:
        metadata = {
            key: storable(cell.strip())
            for column, (key, cell) in enumerate(zip(keys, cells, strict=False))
            if key and cell.strip() and column not in texts
        }
        parts = [metadata[key] for key in ("first name", "last name") if key in metadata]
        if author := metadata.get("author") or " ".join(parts) or metadata.get("email"):
            metadata["author"] = author
        row_name = metadata.pop("id", f"{name}:{number}")
        row = _as_it_stood(name, number, header, cells, texts)
        try:
            if header and "".join(cells[len(header) :]).strip():
                raise MilaanError(
                    Worded("Row {number} has more cells than the header.", number=number), "damaged"
                )
            answers = [cells[column].strip() for column in texts if column < len(cells)]
            reading = read_field(row_name, "\n\n".join(filter(None, answers)))
            reading.unchecked += columns.doubts(row, len(reading.text))
            reading.metadata, reading.row = metadata, row
            yield reading
        except MilaanError as error:
            yield Failure(row_name, error.code, error.message, metadata, row)


def _as_it_stood(
    name: str, number: int, header: list[str], cells: list[str], texts: Sequence[int]
) -> TableRow:
    by_heading: dict[str, str] = {}
    for column, (label, cell) in enumerate(zip_longest(header, cells, fillvalue=""), 1):
        heading = storable(label if label and label not in by_heading else f"{label} #{column}")
        by_heading[heading.strip()] = storable(cell.strip())
    answers = [heading for column, heading in enumerate(by_heading) if column in texts]
    return TableRow(name, number, by_heading, answers)


def _role(label: str) -> str | None:
    # Forms label a question in two languages, or star it: "Name / नाम *".
    parts = [part.strip(" *:?.") for part in re.split("[/()]", " ".join(label.lower().split()))]
    return next(
        (role for role, names in _ROLES.items() if any(re.fullmatch(names, p) for p in parts)), None
    )


def _first_full_row(rows: Sequence[Row]) -> int:
    """Skip a title above the header."""
    top = [cells for _, cells in rows[:10]]
    known = [sum(len(cell) < 80 and bool(_role(cell)) for cell in cells) for cells in top]
    if any(known):
        return known.index(max(known))
    filled = [sum(1 for cell in cells if cell.strip()) for cells in top]
    return next((index for index, count in enumerate(filled) if 2 * count > max(filled)), 0)


def _is_header(cells: list[str], below: Sequence[Row]) -> bool:
    if any(len(cell) < 80 and _role(cell) for cell in cells):
        return True
    longest_below = [max(map(len, row)) for _, row in below[:SAMPLE_ROWS]]
    return bool(below) and max(map(len, cells)) < min(200, mean(longest_below) / 2)


def _metadata_keys(header: list[str], roles: list[str | None]) -> list[str]:
    keys = [
        role if role and roles.index(role) == column else storable(label)
        for column, (label, role) in enumerate(zip(header, roles, strict=True))
    ]
    # A form numbers its responses from 1, which would not tell two exports apart.
    return ["response" if key == "id" and "submitted" in roles else key for key in keys]
