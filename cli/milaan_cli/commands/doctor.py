"""Find what is wrong with this installation, and name the setting to fix."""

import click

from milaan_cli.diagnosis import PARTS, USUAL_PARTS, examine
from milaan_cli.terminal import one_line

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}


@click.command("doctor")
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def command(parts: tuple[str, ...]) -> None:
    """Examine the whole installation, or some parts. Migrates and downloads nothing.

    Exits with 1 if there is a fault. local-worker is for a worker's health check.
    """
    is_sound = True
    for part in parts or USUAL_PARTS:
        for level, message in examine(part):
            is_sound &= level != "fault"
            click.echo(f"{click.style(level.ljust(8), COLOURS[level])}{part}: {one_line(message)}")
        if part == "settings" and not is_sound:
            # Every other part would only repeat it.
            break
    if not is_sound:
        raise SystemExit(1)
