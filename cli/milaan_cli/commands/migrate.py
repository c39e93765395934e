"""Bring the database up to this release, and do nothing else."""

import click

from milaan_cli.terminal import note
from milaan_store.schema import migrate, revisions


@click.command("migrate")
def command() -> None:
    """Bring the database up to this release. The other commands do so too when they start."""
    migrate()
    note(f"The database has schema {revisions()[-1]}.")
