"""Let checks search the web, or stop them."""

from typing import Any

import click

from milaan_cli.session import as_administrator
from milaan_store.websearch.models import WebSettings
from milaan_store.websearch.settings import configure_web, provider_names, web_settings


@click.group("web")
def command() -> None:
    """Let checks search the web, or stop them."""


@command.command()
@click.option("--wikipedia/--no-wikipedia", default=None, help="Hindi and English Wikipedia.")
@click.option("--mediawiki", "mediawiki_url", metavar="URL", help="Another wiki's api.php.")
@click.option("--searxng", "searxng_url", metavar="URL", help="A SearXNG that gives JSON.")
@click.option("--brave-key", envvar="BRAVE_API_KEY", show_envvar=True, help="For Brave's API.")
@click.option("--contact", help="Your e-mail or web address, which the sites see.")
@click.option("--cache-days", type=int, help="How long fetched pages are kept.")
def on(**options: Any) -> None:
    """Allow `check --web`, which sends words of the checked text to these services.

    What is not given stays as it was. An empty value removes a service.
    """
    changes = {name: value for name, value in options.items() if value is not None}
    with as_administrator() as (session, _):
        settings = configure_web(session, is_on=True, **changes)
    _show(settings)


@command.command()
def off() -> None:
    """Send nothing more. The services stay set for the next time."""
    with as_administrator() as (session, _):
        settings = configure_web(session, is_on=False)
    _show(settings)


@command.command()
@click.argument("address")
def contact(address: str) -> None:
    """Set the e-mail or web address that sites see whenever Milaan fetches a source."""
    with as_administrator() as (session, _):
        configure_web(session, contact=address)
    click.echo("The contact is saved.")


@command.command()
def status() -> None:
    """Say whether it is on, and who is asked."""
    with as_administrator() as (session, _):
        _show(web_settings(session))


def _show(settings: WebSettings) -> None:
    if not settings.is_on:
        click.echo("Searching the web is off.")
        return
    click.echo(
        "Searching the web is on. A check that asks for it sends words of its text to: "
        f"{', '.join(provider_names(settings))}. Pages are kept for {settings.cache_days} days."
    )
