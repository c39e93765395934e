"""Write a stored check's report as PDF, HTML or JSON."""

from pathlib import Path

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import note
from milaan_store.checks.operations import get_check
from milaan_store.reports.building import build_report
from milaan_store.reports.exports import request_export
from milaan_web.language import LANGUAGES
from milaan_web.reports import exporting
from milaan_web.translations import speaking
from milaan_worker.foreground import work_on
from milaan_worker.printing import typeset


@click.command("export")
@click.argument("check_id", metavar="ID", type=int)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="The file to write, or - for standard output. By default, named after the document.",
)
@click.option(
    "--format",
    "suffix",
    type=click.Choice(list(exporting.MEDIA_TYPES)),
    help="By default, that of the output's name, or PDF.",
)
@click.option("--language", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--pages", is_flag=True, help="A PDF of the original pages, with the highlights.")
def command(
    check_id: int, output: Path | None, suffix: str | None, language: str, pages: bool
) -> None:
    """Write the report of check ID, with its exclusions and verdict.

    The ID is the number in the report's address; `milaan check --save` prints it too.
    """
    suffix = suffix or (output and output.suffix[1:].lower()) or "pdf"
    if suffix not in exporting.MEDIA_TYPES:
        raise click.UsageError(f"{output}: name it .pdf, .html or .json, or give --format")
    if pages and suffix != "pdf":
        raise click.UsageError("--pages makes a PDF")
    with as_administrator() as (session, user):
        report = build_report(session, user, get_check(session, user, check_id))
        with speaking(language):
            if pages:
                export = request_export(
                    session, user, report, exporting.pages_printout(session, report)
                )
                work_on(session, export)
                if not (data := export.pdf or b""):
                    raise click.ClickException(export.error or "")
            elif suffix == "pdf":
                data = typeset(exporting.printout(session, report))
            elif suffix == "html":
                data = exporting.as_html(session, report)
            else:
                data = exporting.as_json(report)
    path = output or Path(exporting.file_name(report.check.name, suffix))
    try:
        # A name that the user did not choose must not replace a file.
        with click.open_file(path, "wb" if output else "xb") as file:
            file.write(data)
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}") from error
    if path != Path("-"):
        note(f"Wrote {path}")
