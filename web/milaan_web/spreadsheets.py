"""CSV that Excel opens with its Hindi intact, and in which no cell is a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

import regex
from flask import Response, send_file

# Spreadsheets skip leading blanks, and some take the full-width signs too. Where the list
# separator is a semicolon, what follows one starts a cell.
_FORMULA = regex.compile(r"(?<=^|;)(?=[\s\p{C}\"]*+[=+\-@＝＋－＠])")


def _cell(value: object) -> object:
    return _FORMULA.sub("'", value) if isinstance(value, str) else value


def csv_bytes(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_cell(str(title)) for title in header)
    writer.writerows(map(_cell, row) for row in rows)
    # Without the byte order mark, Excel reads the file in the machine's own code page.
    return text.getvalue().encode("utf-8-sig")


def csv_response(name: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> Response:
    data = io.BytesIO(csv_bytes(header, rows))
    response = send_file(data, "text/csv", as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response
