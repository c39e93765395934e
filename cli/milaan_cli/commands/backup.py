"""Save the whole installation to one file, even while it runs."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import counted, note, progress_bar
from milaan_store import settings
from milaan_store.audit.models import Action
from milaan_store.audit.recording import record
from milaan_store.backup.saving import require_installation, save_backup
from milaan_store.base import now
from milaan_store.errors import outage


@click.command("backup")
@click.argument("given", metavar="[PATH]", default=".", type=click.Path(allow_dash=True))
def command(given: str) -> None:
    """Save accounts, documents, checks and waiting work to PATH, as they stand at one instant.

    In a folder, the file is named after the time. PATH may be - for standard output.
    No file is ever overwritten.
    """
    path = Path(given)
    if path.is_dir() or given.endswith("/"):
        path /= f"milaan-{now():%Y%m%d-%H%M%S}.db"
    to_output = path == Path("-")
    if to_output and sys.stdout.isatty():
        raise click.UsageError("A backup is not text: redirect it to a file.")
    if not to_output and path.exists():
        raise click.ClickException(f"{path} exists already. Choose another name.")
    require_installation()
    with as_administrator() as (session, _):
        # A full disk is the very time to save a backup elsewhere.
        try:
            record(session, Action.BACKUP, "installation", [None])
            session.commit()
        except Exception as error:
            if not (cause := outage(error)):
                raise
            session.rollback()
            note(f"This backup is not in the audit log. {cause}")
    try:
        size = _save(None if to_output else path)
    except OSError as error:
        raise click.ClickException(f"{path}: {error.strerror}") from error
    note(f"Saved {counted(size, 'byte')} to {path}")


def _save(path: Path | None) -> int:
    """The file gets its name last, so that an interrupted backup is never taken for one."""
    folder = path.parent if path else settings.home()
    with TemporaryDirectory(prefix=".unfinished-backup-", dir=folder) as scratch:
        draft = Path(scratch) / "backup.db"
        with progress_bar() as bar:
            task = bar.add_task("Saving", total=None)
            save_backup(draft, lambda done, total: bar.update(task, completed=done, total=total))
        size = draft.stat().st_size
        with draft.open("r+b") as file:
            if path is None:
                shutil.copyfileobj(file, sys.stdout.buffer)
                return size
            os.fsync(file.fileno())
        draft.chmod(0o600)
        draft.rename(path)
    return size
