"""Announce finished checks and new duplicates to your own systems."""

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import note, one_line
from milaan_engine.errors import MilaanError
from milaan_store.db import transaction
from milaan_store.jobs.models import Status
from milaan_store.webhooks import operations
from milaan_store.webhooks.models import Announcement

webhook_id = click.argument("webhook_id", metavar="ID", type=int)


@click.group("webhooks")
def command() -> None:
    """Announce finished checks and new duplicates to your own systems."""


@command.command()
@click.argument("url")
@click.option(
    "--event",
    "events",
    multiple=True,
    type=click.Choice(operations.EVENTS),
    help="By default, all of them.",
)
def add(url: str, events: tuple[str, ...]) -> None:
    """Add a webhook, and print the secret that verifies its signatures."""
    with as_administrator() as (session, user):
        webhook = operations.add_webhook(session, user, url, events or operations.EVENTS)
    note(f"Added webhook {webhook.id}. Its secret is not shown again:")
    click.echo(webhook.secret)


@command.command("list")
def list_() -> None:
    """Print each webhook's id, address, events and latest outcome."""
    with as_administrator() as (session, user):
        for webhook in session.scalars(operations.webhooks_of(user)):
            latest = session.scalar(operations.announcements_of(webhook).limit(1))
            outcome = (latest.error or latest.status) if latest else "nothing sent yet"
            outcome = webhook.error or outcome
            columns = (str(webhook.id), webhook.url, ",".join(webhook.events), outcome)
            click.echo("\t".join(map(one_line, columns)))


@command.command()
@webhook_id
def ping(webhook_id: int) -> None:
    """Send a test announcement now."""
    from milaan_worker.foreground import work_until

    with as_administrator() as (session, user):
        queued = operations.ping(session, operations.get_webhook(session, user, webhook_id))

    def is_delivered() -> bool:
        with transaction() as session:
            sent = session.get_one(Announcement, queued.id)
        if sent.error:
            raise MilaanError(sent.error, str(sent.error_code))
        return sent.status == Status.DONE

    work_until(is_delivered)
    note("Delivered.")


@command.command()
@webhook_id
def resend(webhook_id: int) -> None:
    """Queue again the announcements that were given up."""
    with as_administrator() as (session, user):
        operations.resend_failed(session, operations.get_webhook(session, user, webhook_id))


@command.command()
@webhook_id
def remove(webhook_id: int) -> None:
    """Remove a webhook, with what it has yet to send."""
    with as_administrator() as (session, user):
        operations.remove_webhook(session, operations.get_webhook(session, user, webhook_id))
