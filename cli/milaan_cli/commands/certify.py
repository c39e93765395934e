"""Issue a stored check's certificate, for binding into a thesis."""

from functools import partial
from pathlib import Path
from typing import IO

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import note
from milaan_engine.errors import MilaanError
from milaan_store.certificates import operations
from milaan_store.checks.operations import get_check
from milaan_store.reports.building import build_report
from milaan_web.certificates.wording import printout
from milaan_web.language import LANGUAGES
from milaan_worker.foreground import work_on


@click.command("certify")
@click.argument("check_id", metavar="ID", type=int)
@click.option("--institution", required=True)
@click.option("--department", required=True)
@click.option("--scholar", required=True)
@click.option("--title", required=True)
@click.option("--supervisor", required=True)
@click.option("--server", required=True, help="This Milaan's address, which the QR code leads to.")
@click.option("--logo", type=click.File("rb"), help="By default, that of the last certificate.")
@click.option("--language", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path))
def command(
    check_id: int,
    server: str,
    logo: IO[bytes] | None,
    language: str,
    output: Path | None,
    **typed: str,
) -> None:
    """Issue the certificate of check ID as a PDF, and print its code."""
    if not server.startswith(("http://", "https://")) or len(server) > 200:
        raise click.BadParameter("it begins with https:// or http://", param_hint="--server")
    with as_administrator() as (session, user):
        report = build_report(session, user, get_check(session, user, check_id, to_change=True))
        word = partial(printout, report, language, f"{server.rstrip('/')}/confirm")
        certificate = operations.issue(session, report, typed, logo.read() if logo else None, word)
        work_on(session, certificate)
        if (pdf := certificate.pdf) is None:
            raise MilaanError(certificate.error or "", certificate.error_code or "error")
        click.echo(code := operations.written(certificate.code))
    path = output or Path(f"certificate-{code}.pdf")
    try:
        path.write_bytes(pdf)
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}") from error
    note(f"Wrote {path}")
