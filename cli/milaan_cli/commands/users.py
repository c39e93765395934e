"""List and invite members, and reset passwords."""

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import note
from milaan_store.accounts import members
from milaan_store.accounts.passwords import set_password


@click.group("users")
def command() -> None:
    """List and invite members, and reset passwords."""


@command.command("list")
def list_members() -> None:
    """Print each member's name, role and state."""
    with as_administrator() as (session, _):
        for user in session.scalars(members.all_members()):
            role = "administrator" if user.is_admin else "member"
            state = "active" if user.password_hash else "no password yet"
            click.echo(f"{user.name}\t{role}\t{state if user.is_active else 'suspended'}")


@command.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Make them an administrator.")
@click.option(
    "--site",
    default="http://127.0.0.1:8000",
    show_default=True,
    help="The address at which they reach Milaan.",
)
def invite(name: str, admin: bool, site: str) -> None:
    """Print a one-time link with which NAME sets up an account."""
    with as_administrator() as (session, administrator):
        user = members.invite(session, administrator, name, is_admin=admin)
        link = members.password_link(session, user, site)
    click.echo(link)


@command.command("reset-password")
@click.argument("name", required=False)
def reset_password(name: str | None) -> None:
    """Ask for a new password for NAME, by default the administrator, and end their sign-ins."""
    with as_administrator() as (session, administrator):
        user = members.member_named(session, name) if name else administrator
        password = click.prompt(
            f"New password for {user.name}", hide_input=True, confirmation_prompt=True, err=True
        )
        set_password(session, user, password)
    note(f"The password of {user.name} is changed.")
