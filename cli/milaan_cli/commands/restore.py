"""Restore a backup, into SQLite or PostgreSQL."""

from typing import IO

import click
from sqlalchemy import func, select

from milaan_cli.terminal import counted, note, progress_bar
from milaan_store import db
from milaan_store.backup.restoring import restore_backup
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Document
from milaan_store.users.models import User
from milaan_worker.corpus_index import corpus_index


@click.command("restore")
@click.argument("backup", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Erase all that the database holds now.")
@click.option(
    "--keep-access",
    is_flag=True,
    help="For a move: keep all the backup's tokens and links, even any revoked since.",
)
def command(backup: IO[bytes], replace: bool, keep_access: bool) -> None:
    """Restore BACKUP, or - for standard input, into the database that the settings name.

    Either all of it is restored or nothing is changed. Milaan may be running.
    """
    with progress_bar() as bar:
        task = bar.add_task("Restoring", total=None)
        restore_backup(
            backup,
            replace=replace,
            keep_access=keep_access,
            progress=lambda done, total: bar.update(task, completed=done, total=total),
        )
    corpus_index().drop_removed()
    with db.transaction() as session:
        counts = [
            counted(session.scalars(select(func.count()).select_from(model)).one(), noun)
            for model, noun in ((User, "account"), (Document, "document"), (Check, "check"))
        ]
    note(f"Restored {', '.join(counts)} to {db.engine().url}")
    if not keep_access:
        note(
            "Tokens and links that this database did not hold were left out, as they may have "
            "been revoked. For a move, restore again with --replace --keep-access."
        )
