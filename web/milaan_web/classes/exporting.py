"""An assignment as files: its table as CSV, and all its reports in one ZIP."""

import io
import zipfile
from collections.abc import Callable, Iterator, Sequence

from sqlalchemy.orm import Session

from milaan_engine.report import percent
from milaan_store.classes.results import Results, Row
from milaan_store.jobs.models import Status
from milaan_store.reports.building import Report, build_report
from milaan_store.users.models import User
from milaan_web.classes import wording
from milaan_web.errors.explaining import explain
from milaan_web.reports import exporting as report_files
from milaan_web.reports.wording import KINDS, VERDICTS, warning_title
from milaan_web.spreadsheets import csv_bytes
from milaan_web.translations import gettext


def table(results: Results, rows: Sequence[Row]) -> tuple[list[str], list[list[object]]]:
    """The header and the rows. A file that was not checked has empty figures, never zeros."""
    given = sorted({key for row in rows for key in row.details} - {"author"})
    figures = [
        gettext("Similarity"),
        *KINDS.values(),
        gettext("From sources"),
        gettext("With classmates"),
        gettext("Most of the class has it"),
    ]
    header = [
        gettext("Student"),
        gettext("File"),
        gettext("Status"),
        *(f"{title} %" for title in figures),
        gettext("Words"),
        gettext("Documents searched"),
        gettext("Closest classmate"),
        gettext("Main source"),
        gettext("Groups"),
        gettext("Cautions"),
        gettext("Verdict"),
        gettext("Note"),
        gettext("Roll number"),
        *given,
    ]
    return header, [[*_cells(results, row), *(_text(row, key) for key in given)] for row in rows]


def _text(row: Row, key: str) -> str:
    return str(row.details.get(key, ""))


def _cells(results: Results, row: Row) -> list[object]:
    check, summary = row.check, row.summary
    shares = [check.similarity, *(getattr(check, kind) for kind in KINDS)]
    shares += [summary.from_sources, summary.from_classmates, summary.class_text]
    figures = [
        *(percent(share or 0) for share in shares),
        check.word_count,
        check.documents_searched,
    ]
    cautions = list(map(warning_title, summary.cautions))
    cautions += [wording.perhaps_own(row)] if row.perhaps_own else []
    return [
        row.student,
        row.file or check.name,
        _status(row),
        *(figure if row.is_done else None for figure in figures),
        row.closest and row.closest.student,
        summary.main_source and wording.source_name(results, summary.main_source),
        " ".join(f"G{number}" for number in row.groups),
        ", ".join(cautions),
        str(VERDICTS.get(row.verdict or "", "")),
        row.note,
        row.number,
    ]


def _status(row: Row) -> str:
    if row.is_failed:
        return f"{gettext('Not checked')}: {explain(row.check.error_code, row.check.error or '')}"
    return gettext("Checked") if row.is_done else gettext("Being checked")


class _Pipe(io.RawIOBase):
    """What is written waits here until it is taken."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def zip_parts(
    session: Session,
    viewer: User,
    results: Results,
    render: Callable[[Session, Report], bytes] = report_files.as_html,
    suffix: str = "html",
) -> Iterator[bytes]:
    """A report at a time, so that memory does not grow with the class."""
    rows, pipe = results.table("student"), _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("class.csv", csv_bytes(*table(results, rows)))
        for number, row in enumerate(rows, 1):
            check = session.get(type(row.check), row.check.id, populate_existing=True)
            if check and check.status == Status.DONE:
                name = (
                    f"{number:0{len(str(len(rows)))}}-{report_files.file_name(check.name, suffix)}"
                )
                archive.writestr(name, render(session, build_report(session, viewer, check)))
                session.expire(check, ["content", "matches"])
                yield pipe.take()
    yield pipe.take()
