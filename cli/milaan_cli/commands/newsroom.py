"""Put stories on a newsroom's wire, list their clusters, and set its feeds."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_cli import desk
from milaan_cli.desk import json_lines, named
from milaan_cli.session import as_administrator
from milaan_cli.stories import Line, print_cluster
from milaan_cli.terminal import complain, note, one_line, print_json, progress_bar
from milaan_engine.stories.agencies import AGENCIES
from milaan_engine.stories.kinds import KINDS
from milaan_store.audit.recording import note_read
from milaan_store.checks.models import Check
from milaan_store.corpus.collections import document_counts
from milaan_store.corpus.models import Collection
from milaan_store.db import chunks, transaction
from milaan_store.jobs.lanes import is_waiting
from milaan_store.jobs.operations import UNFINISHED
from milaan_store.newsroom import browsing, feeds, operations
from milaan_store.newsroom.browsing import ANY_AGENCY, NO_AGENCY, ORIGINAL, Filter
from milaan_store.newsroom.models import Feed, Mailing, Story
from milaan_store.webhooks.models import Announcement


def filtered(function: Callable[..., None]) -> Callable[..., None]:
    day: dict[str, Any] = {
        "type": click.DateTime(["%Y-%m-%d"]),
        "callback": lambda _, __, t: t and t.date(),
    }
    agencies = click.Choice([ANY_AGENCY, NO_AGENCY, *AGENCIES], case_sensitive=False)
    for option in (
        click.option("--until", help="The last day, in India.", **day),
        click.option("--since", help="The first day, in India.", **day),
        click.option("--changed", is_flag=True, help="Only stories with a changed fact."),
        click.option("--agency", type=agencies),
        click.option("--outlet"),
        click.option("--kind", type=click.Choice([ORIGINAL, *KINDS])),
    ):
        function = option(function)
    return named(json_lines(function))


@click.group("newsroom")
def command() -> None:
    """Put stories on a newsroom's wire, list their clusters, and set its feeds."""


for subcommand in desk.COMMANDS:
    command.add_command(subcommand)


@command.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@named
def add(paths: tuple[Path, ...], name: str) -> None:
    """Add stories, check each and cluster them. The newsroom is made if it is new.

    Takes JSON Lines or CSV with text, id, outlet, author, url and published, or any other file.
    A story with a known id, or else url, replaces its earlier version.
    """
    from milaan_cli.adding import add_paths

    with as_administrator() as (session, user):
        newsroom = operations.ensure_newsroom(session, user, name)
        session.commit()
        all_read = add_paths(session, newsroom, map(str, paths))
    if not (_work_off(newsroom) and all_read):
        raise SystemExit(1)


def _work_off(newsroom: Collection) -> bool:
    """True if every story could be checked."""
    from milaan_worker.foreground import work_until

    with progress_bar() as bar:
        task = bar.add_task("Checking stories", total=None)

        def is_done() -> bool:
            with transaction() as session:
                checks = select(func.count()).where(Check.collection_id == newsroom.id)
                done = session.scalar(checks.where(Check.status.not_in(UNFINISHED)))
                total = document_counts(session, [newsroom.id])[newsroom.id]
                bar.update(task, completed=done, total=total)
                if browsing.is_busy(session, newsroom):
                    return False
                told = (select(kind.id).where(is_waiting(kind)) for kind in (Announcement, Mailing))
                return not any(map(session.scalar, told))

        work_until(is_done)
    with transaction() as session:
        failed = session.scalars(browsing.failed_stories(newsroom)).all()
        for story in failed:
            complain(story.document.name, str(story.check and story.check.error))
        counts = browsing.kind_counts(session, newsroom)
    found = ", ".join(f"{counts.get(kind, 0):,} {kind}" for kind in KINDS)
    click.echo(one_line(f"{newsroom.name}: {counts.get(ORIGINAL, 0):,} with no match, {found}."))
    return not failed


@command.command("list")
def list_() -> None:
    """List the newsrooms."""
    with as_administrator() as (session, user):
        newsrooms = session.scalars(operations.newsrooms_of(user)).all()
        counts = document_counts(session, (newsroom.id for newsroom in newsrooms))
    for newsroom in newsrooms:
        click.echo(f"{one_line(newsroom.name)}\t{counts[newsroom.id]}")
    if not newsrooms:
        note("There is no newsroom. Make one with `milaan newsroom add PATH`.")


@command.command()
@filtered
def stories(name: str, as_json: bool, **chosen: Any) -> None:
    """List stories, the latest first."""
    with as_administrator() as (session, user):
        newsroom = operations.newsroom_named(session, user, name)
        note_read(session, "collection", newsroom.id)
        for story in session.scalars(browsing.stories_of(newsroom, Filter(**chosen))).all():
            if as_json:
                print_json(_as_json(session, story))
            else:
                print_cluster([_line(session, story)])


@command.command()
@filtered
def clusters(name: str, as_json: bool, **chosen: Any) -> None:
    """List the clusters in which a story passes the filter, each with its earliest story first."""
    with as_administrator() as (session, user):
        newsroom = operations.newsroom_named(session, user, name)
        note_read(session, "collection", newsroom.id)
        found = session.scalars(browsing.cluster_ids(newsroom, Filter(**chosen))).all()
        for ids in chunks(found):
            for cluster in browsing.clusters(session, ids):
                if as_json:
                    print_json({"stories": [_as_json(session, story) for story in cluster.stories]})
                else:
                    print_cluster([_line(session, story) for story in cluster.stories])
                    click.echo()
    if not found:
        note("There is no such cluster.")


def _line(session: Session, story: Story) -> Line:
    line = Line(story.document.name, story.outlet or None, story.published, story.agencies)
    if story.source:
        line.kind, line.source, line.share = story.kind, story.source.document.name, story.share
        line.changed = browsing.changed_facts_of(session, story)
    return line


def _as_json(session: Session, story: Story) -> dict[str, Any]:
    more = ("headline", "author", "url", "status", "credited", "check_id", "cluster_id")
    return (
        _line(session, story).as_json()
        | {name: getattr(story, name) for name in more}
        | {"story_id": story.id}
    )


@command.group("feeds")
def feeds_group() -> None:
    """RSS and Atom feeds, which `milaan serve` polls on a schedule."""


@feeds_group.command("add")
@click.argument("url")
@named
@click.option("--outlet", help="By default, the feed's title.")
@click.option("--minutes", default=feeds.DEFAULT_MINUTES, show_default=True, help="Between polls.")
def add_feed(url: str, name: str, outlet: str | None, minutes: int) -> None:
    """Add a feed, and poll it now."""
    with as_administrator() as (session, user):
        found = session.scalar(operations.newsrooms_of(user).filter_by(name=name.strip()))
        newsroom = found or operations.ensure_newsroom(session, user, name)
        feed = feeds.add_feed(session, user, newsroom, url, outlet, minutes)
    _await_polls(newsroom, [feed.id])


@feeds_group.command()
@named
def poll(name: str) -> None:
    """Poll a newsroom's feeds now, with or without a server."""
    with as_administrator() as (session, user):
        newsroom = operations.newsroom_named(session, user, name)
        found = session.scalars(feeds.feeds_of(user, newsroom)).all()
        for feed in found:
            feeds.poll_for(session, user, feed)
    _await_polls(newsroom, [feed.id for feed in found])


def _await_polls(newsroom: Collection, feed_ids: list[int]) -> None:
    all_checked = _work_off(newsroom)
    with transaction() as session:
        troubled = select(Feed).where(Feed.id.in_(feed_ids), Feed.error.is_not(None))
        failed = session.scalars(troubled).all()
    for feed in failed:
        complain(feed.url, str(feed.error))
    if failed or not all_checked:
        raise SystemExit(1)


@feeds_group.command("list")
@named
def list_feeds(name: str) -> None:
    """Print each feed's id, address, minutes between polls, stories and latest outcome."""
    with as_administrator() as (session, user):
        newsroom = operations.newsroom_named(session, user, name)
        for feed in session.scalars(feeds.feeds_of(user, newsroom)):
            outcome = feed.error or ("ok" if feed.polled_at else "not polled yet")
            outcome = f"stopped: {outcome}" if feed.is_stopped else outcome
            columns = (feed.id, feed.url, feed.minutes, feed.stories, outcome)
            click.echo("\t".join(one_line(str(column)) for column in columns))


@feeds_group.command("remove")
@click.argument("feed_id", metavar="ID", type=int)
def remove_feed(feed_id: int) -> None:
    """Stop polling a feed. Its stories stay."""
    with as_administrator() as (session, user):
        feeds.remove_feed(session, feeds.get_feed(session, user, feed_id, to_stop=True))
