"""Run Celery workers, for a server with MILAAN_BROKER_URL."""

import click

from milaan_cli.running import start_up, wait_for_interrupt
from milaan_engine.model.setup import ensure_model
from milaan_engine.settings import current
from milaan_store.jobs.lanes import Lane
from milaan_worker.supervisor import supervising


@click.command("worker")
@click.option(
    "--lane",
    "lanes",
    type=click.Choice([lane.value for lane in Lane]),
    multiple=True,
    default=[lane.value for lane in Lane],
    show_default="all",
    help="A queue to serve. May be repeated.",
)
@click.option(
    "--processes",
    type=click.IntRange(1, 256),
    default=lambda: current().workers,
    show_default="MILAAN_WORKERS, or 1",
    help="For each lane; the network lane gets four times as many. They share the index.",
)
def command(lanes: tuple[str, ...], processes: int) -> None:
    """Run a Celery worker for each lane. One that dies is started again, as are its jobs."""
    start_up()
    if set(lanes) != {Lane.NETWORK}:
        ensure_model()
    with supervising(map(Lane, lanes), processes):
        wait_for_interrupt()
