"""Run the sweeper and the schedule alone."""

import click

from milaan_cli.running import start_up, wait_for_interrupt
from milaan_worker.supervisor import supervising


@click.command("scheduler")
def command() -> None:
    """Take jobs back from dead workers, send lost messages again, and send periodic tasks.

    Every `milaan worker` does this too; this one goes on when all of them are down.
    """
    start_up()
    with supervising(lanes=[]):
        wait_for_interrupt()
