"""Invite, limit and erase members, and reset passwords."""

from typing import IO

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import note, one_line
from milaan_engine.settings import current
from milaan_store.accounts import invitations, members, storage
from milaan_store.accounts.passwords import set_password
from milaan_store.administration.erasing import erase_member

site_option = click.option(
    "--site",
    default=lambda: current().public_url or "http://127.0.0.1:8000",
    show_default="MILAAN_PUBLIC_URL, or http://127.0.0.1:8000",
    help="The address at which they reach Milaan.",
)


@click.group("users")
def command() -> None:
    """Invite, limit and erase members, and reset passwords."""


@command.command("list")
def list_members() -> None:
    """Print each member's name, role and state."""
    with as_administrator() as (session, _):
        for user in session.scalars(members.all_members()):
            role = "administrator" if user.is_admin else "member"
            state = "active" if user.is_claimed else "no password yet"
            click.echo(f"{user.name}\t{role}\t{state if user.is_active else 'suspended'}")


@command.command()
@click.argument("name")
@click.option("--admin", is_flag=True, help="Make them an administrator.")
@site_option
def invite(name: str, admin: bool, site: str) -> None:
    """Print a one-time link with which NAME sets up an account."""
    with as_administrator() as (session, administrator):
        user = members.invite(session, administrator, name, is_admin=admin)
        link = members.password_link(session, user, site)
    click.echo(link)


@command.command("invite-list")
@click.argument("file", type=click.File("rb"))
@site_option
def invite_list(file: IO[bytes], site: str) -> None:
    """Invite the rows of a CSV or Excel FILE with the columns Name, Email and Department."""
    with as_administrator() as (session, administrator):
        invited = invitations.invite_list(session, administrator, file, site)
    for one in invited:
        outcome = f"not invited: {one.error}" if one.error else one.link or "queued for e-mail"
        click.echo("\t".join(map(one_line, (one.name, one.email, outcome))))
    if any(one.error for one in invited):
        raise SystemExit(1)


@command.command()
@click.argument("name")
@click.argument("address")
def email(name: str, address: str) -> None:
    """Set the ADDRESS to which NAME's password links go."""
    with as_administrator() as (session, _):
        members.set_address(session, members.member_named(session, name), address)


@command.command("reset-password")
@click.argument("name", required=False)
def reset_password(name: str | None) -> None:
    """Ask for a new password for NAME, by default the administrator. Ends sign-ins and tokens."""
    with as_administrator() as (session, administrator):
        user = members.member_named(session, name) if name else administrator
        password = click.prompt(
            f"New password for {user.name}", hide_input=True, confirmation_prompt=True, err=True
        )
        set_password(session, user, password)
    note(f"The password of {user.name} is changed.")


@command.command("storage")
@click.argument("name")
@click.option("--mb", type=click.IntRange(1, storage.MAX_MB), help="Set their limit.")
@click.option("--default", "reset", is_flag=True, help="Go back to the default limit.")
def limit_storage(name: str, mb: int | None, reset: bool) -> None:
    """Print how much NAME stores, and may."""
    with as_administrator() as (session, _):
        user = members.member_named(session, name)
        if mb or reset:
            storage.set_limit(session, user, mb)
        used, limit = storage.stored_bytes(session, user) / storage.MB, storage.limit_mb(user)
    click.echo(f"{used:,.1f} of {limit:,} MB" if limit else f"{used:,.1f} MB, with no limit")


@command.command()
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask.")
def erase(name: str, yes: bool) -> None:
    """Erase NAME with all their collections, classes, checks and chats."""
    with as_administrator() as (session, administrator):
        user_id = members.member_named(session, name).id
        user = members.member_to_manage(session, administrator, user_id)
        if not yes:
            click.confirm(f"Erase {user.name} and all their work for good?", abort=True, err=True)
        members.set_active(session, user, False)
        erase_member(session, user)
    note(f"{user.name} is erased.")
