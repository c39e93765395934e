"""Run the sweeper alone, which resends work that was dropped."""

import click

from milaan_cli.running import start_up, wait_for_interrupt
from milaan_worker.supervisor import supervising


@click.command("scheduler")
def command() -> None:
    """Take jobs back from dead workers, and wake workers for waiting and periodic work.

    Every `milaan worker` does this too; this one goes on when all of them are down.
    """
    start_up()
    with supervising(processes=0):
        wait_for_interrupt()
