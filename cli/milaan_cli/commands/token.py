"""Print a new API token for the administrator."""

import click

from milaan_cli.session import as_administrator
from milaan_store.accounts.tokens import add_token


@click.command("token")
@click.option("--name", default="command line", help="What the token is for.")
def command(name: str) -> None:
    """Print a new API token for the administrator. It cannot be shown again."""
    with as_administrator() as (session, user):
        _, secret = add_token(session, user, name)
    click.echo(secret)
