"""`corpus add --site` and `--oai` queue the server's job, work on it, and wait."""

import click
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_cli.terminal import complain, counted, note, one_line, progress_bar, warn
from milaan_engine.model.setup import ensure_model
from milaan_store.harvests.models import Harvest
from milaan_store.harvests.operations import tally_of
from milaan_store.imports.models import Import
from milaan_store.jobs.operations import cancel
from milaan_worker.foreground import work_until


def follow(session: Session, harvest: Harvest) -> bool:
    """True unless it stopped for a failure, or nothing but failures came of it."""
    session.commit()
    try:
        ensure_model()
        _wait(session, harvest)
    except KeyboardInterrupt:
        # Or the next command that works on the queue would go on with it.
        session.rollback()
        cancel(session, harvest)
        session.commit()
        raise
    imports = session.scalars(select(Import).filter_by(harvest_id=harvest.id)).all()
    for entry in harvest.failures + [one for job in imports for one in job.failures + job.warnings]:
        warn(entry["name"], entry["message"])
    for job in imports:
        if job.error:
            warn(job.name, job.error)
    tally = tally_of(session, harvest)
    failed, has_any = tally["failed"], sum(tally.values()) > tally["failed"]
    parts = [f"Added {counted(tally.pop('added'), 'document')} to {harvest.collection.name}"]
    parts += [f"{count:,} {outcome}" for outcome, count in tally.items() if count]
    click.echo(one_line(f"{'; '.join(parts)}."))
    if harvest.error:
        complain(harvest.url, harvest.error)
    elif not harvest.is_complete:
        note("It stopped at its limit of pages or minutes. Run it again to go on.")
    return not harvest.error and (has_any or not failed)


def _wait(session: Session, harvest: Harvest) -> None:
    with progress_bar() as bar:
        task = bar.add_task("Fetching", total=None)

        def is_done() -> bool:
            session.refresh(harvest)
            session.commit()
            waiting = harvest.error and not harvest.is_finished
            stage = f"Waiting, as {harvest.error}" if waiting else "Fetching"
            bar.update(task, completed=harvest.progress, description=stage)
            return harvest.is_finished

        work_until(is_done)
