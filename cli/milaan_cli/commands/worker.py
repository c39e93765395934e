"""Run Celery workers, for a server with MILAAN_BROKER_URL."""

import click

from milaan_cli.running import start_up, wait_for_interrupt
from milaan_engine.model.setup import ensure_model
from milaan_engine.settings import current
from milaan_worker.supervisor import supervising


@click.command("worker")
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=lambda: current().workers,
    show_default="MILAAN_WORKERS, or 1",
    help="Worker processes. Each loads the model; they share the index.",
)
def command(processes: int) -> None:
    """Run Celery workers. One that dies is started again, and its jobs are tried again."""
    start_up()
    ensure_model()
    with supervising(processes):
        wait_for_interrupt()
