"""The subcommands of `milaan newsroom` for ours and theirs, evidence and alerts."""

from typing import Any

import click

from milaan_cli.session import as_administrator
from milaan_cli.stories import written_time
from milaan_cli.terminal import note, one_line, print_json
from milaan_engine.errors import MilaanError
from milaan_engine.stories.agencies import AGENCIES
from milaan_store.audit.recording import note_read
from milaan_store.db import transaction
from milaan_store.newsroom import alerts, desk, operations
from milaan_store.newsroom.models import Mailing, Story

named = click.option("--newsroom", "name", default=operations.DEFAULT_NEWSROOM, show_default=True)
json_lines = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
in_language = click.option(
    "--language", type=click.Choice(alerts.LANGUAGES), default="en", show_default=True
)
alert_id = click.argument("alert_id", metavar="ID", type=int)


@click.command()
@named
@click.option("--outlet", "outlets", multiple=True, help="One of its own. Repeat it for more.")
@click.option(
    "--agency",
    "agencies",
    multiple=True,
    type=click.Choice([*AGENCIES, "none"], case_sensitive=False),
    help="One that it subscribes to. Repeat it for more.",
)
def ours(name: str, outlets: tuple[str, ...], agencies: tuple[str, ...]) -> None:
    """Show or replace a newsroom's own outlets, and the agencies that it subscribes to."""
    with as_administrator() as (session, user):
        find = operations.ensure_newsroom if outlets or agencies else operations.newsroom_named
        tags = set(agencies) - {"none"} if agencies else None
        newsroom = find(session, user, name)
        own = desk.desk_of(session, newsroom.id)
        if outlets or agencies:
            own = desk.set_desk(session, newsroom, outlets or None, tags)
    click.echo(one_line(f"Outlets: {', '.join(own.outlets) or 'none'}"))
    click.echo(f"Agencies: {', '.join(own.agencies) or 'none'}")


def _listing(question: desk.Question, about: str) -> click.Command:
    @click.command(question, help=about)
    @named
    @json_lines
    @click.option("--terms", type=click.Choice(desk.TERMS), help="By default, all.")
    def listing(name: str, as_json: bool, terms: str | None) -> None:
        with as_administrator() as (session, user):
            own = desk.desk_of(session, operations.newsroom_named(session, user, name).id)
            if not own.outlets:
                raise click.ClickException("Name its outlets first: milaan newsroom ours --outlet")
            note_read(session, "collection", own.collection_id)
            rows = session.execute(desk.takings(own, question, terms)).all()
            for taking in map(desk.Taking._make, rows):
                if as_json:
                    print_json(_as_json(taking))
                else:
                    how = f"{taking.kind}, {taking.share:.0%} shared, {taking.terms}"
                    click.echo(f"{_line(taking.source)}\n  {_line(taking.story)}: {how}")

    return listing


def _line(story: Story) -> str:
    about = ", ".join(filter(None, [story.outlet, written_time(story.published)]))
    return one_line(f"{story.id} {story.headline} ({about})")


def _as_json(taking: desk.Taking) -> dict[str, Any]:
    def told(story: Story) -> dict[str, Any]:
        more = {name: getattr(story, name) for name in ("headline", "outlet", "url")}
        published = story.published and story.published.isoformat()
        return {"story_id": story.id, "id": story.document.name, "published": published} | more

    delay = None if taking.delay is None else taking.delay.total_seconds()
    stories = {"source": told(taking.source), "story": told(taking.story)}
    return taking._asdict() | stories | {"delay": delay}


@click.command()
@click.argument("story_id", metavar="ID", type=int)
@click.option("--source", "source_id", type=int, help="By default, its closest source.")
@click.option("--output", "-o", type=click.File("wb", atomic=True), required=True)
@in_language
def evidence(story_id: int, source_id: int | None, output: Any, language: str) -> None:
    """Write one PDF of story ID and its source, with their aligned passages."""
    from milaan_web.newsroom.evidence import printout, related
    from milaan_web.translations import speaking
    from milaan_worker.printing import typeset_stories

    with as_administrator() as (session, user):
        story = operations.get_story(session, user, story_id)
        source, relation = related(session, story, source_id)
        note_read(session, "story", story.id)
        with speaking(language):
            pdf = typeset_stories(printout(session, source, story, relation))
    output.write(pdf)


@click.group("alerts")
def alerts_group() -> None:
    """E-mails about our stories that other outlets reuse without credit."""


@alerts_group.command("add")
@click.argument("address")
@named
@click.option("--daily", is_flag=True, help="One e-mail at 08:00 in India, not each at once.")
@in_language
def add_alert(address: str, name: str, daily: bool, language: str) -> None:
    """Add an address, or change its settings."""
    with as_administrator() as (session, user):
        newsroom = operations.newsroom_named(session, user, name)
        alert = alerts.add_alert(session, user, newsroom, address, daily, language)
    note(f"Added alert {alert.id}.")


@alerts_group.command("list")
@named
def list_alerts(name: str) -> None:
    """Print each alert's id, address, schedule and latest outcome."""
    with as_administrator() as (session, user):
        newsroom = operations.newsroom_named(session, user, name)
        for alert in session.scalars(alerts.alerts_of(user, newsroom)).all():
            sent = "ok" if alert.sent_at else "nothing sent yet"
            outcome = alert.failure.error if alert.failure else sent
            columns = alert.id, alert.address, "daily" if alert.daily else "at once", outcome
            click.echo("\t".join(one_line(str(column)) for column in columns))


@alerts_group.command("test")
@alert_id
def try_alert(alert_id: int) -> None:
    """Send a test e-mail now."""
    from milaan_worker.foreground import work_until

    with as_administrator() as (session, user):
        queued = alerts.send_test(session, alerts.get_alert(session, user, alert_id))

    def is_sent() -> bool:
        with transaction() as session:
            mailing = session.get(Mailing, queued.id)
        if mailing and mailing.error:
            raise MilaanError(mailing.error, str(mailing.error_code))
        return mailing is None or mailing.is_finished

    work_until(is_sent)
    note("Sent.")


@alerts_group.command("remove")
@alert_id
def remove_alert(alert_id: int) -> None:
    """Stop an alert."""
    with as_administrator() as (session, user):
        alerts.remove_alert(session, alerts.get_alert(session, user, alert_id, to_stop=True))


COMMANDS = [
    ours,
    _listing("lifted", "List other outlets' stories that reuse ours, the latest first."),
    _listing("leaning", "List our stories and drafts that reuse another outlet's."),
    evidence,
    alerts_group,
]
