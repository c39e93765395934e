"""`class open` and `class close`."""

import sys
from typing import IO, Any

import click
import segno

from milaan_cli.classes import own_assignment
from milaan_cli.session import as_administrator
from milaan_cli.terminal import note
from milaan_engine.settings import current
from milaan_store.classes.assignments import ensure_assignment
from milaan_store.hand_in import links


@click.command("open")
@click.argument("name")
@click.option("--closes", metavar="TIME", help='As "2027-03-09 17:00" in India, or "never".')
@click.option("--attempts", type=int, help="For each student; at first 3.")
@click.option("--reports/--no-reports", "shows_reports", default=None, help="Students see theirs.")
@click.option("--list/--no-list", "shows_class_list", default=None, help="Show the class list.")
@click.option("--renew", is_flag=True, help="Make a new link, and end the old one.")
@click.option("--site", help="The address at which students reach Milaan.")
@click.option("--qr", type=click.File("wb"), help="Write the QR code to this PNG file.")
def open_link(
    name: str, closes: str | None, site: str | None, qr: IO[bytes] | None, **given: Any
) -> None:
    """Print a link and a QR code at which students hand in. Makes the assignment if it is new."""
    terms = {term: value for term, value in given.items() if value is not None}
    if closes is not None:
        terms["closes_at"] = None if closes == "never" else links.closing_time(closes)
    with as_administrator() as (session, user):
        link = links.open_link(session, ensure_assignment(session, user, name), **terms)
    site = site or current().public_url
    address = links.address_of(link, site or "http://127.0.0.1:8000")
    click.echo(address)
    if qr:
        segno.make_qr(address).save(qr, kind="png", scale=16)
    elif sys.stderr.isatty():
        segno.make_qr(address).terminal(sys.stderr, compact=True)
    if not site:
        note("This address works only on this computer: give --site, or set MILAAN_PUBLIC_URL.")
    if not link.takes_work:
        note("Its closing time has passed: give --closes.")


@click.command("close")
@click.argument("name")
def close_link(name: str) -> None:
    """Take no more work through the link. Students keep their receipts."""
    with own_assignment(name) as (session, _, assignment):
        links.close_link(session, assignment)
