"""Show or set how long a collection keeps its documents."""

import click

from milaan_cli.session import as_administrator
from milaan_cli.terminal import counted, one_line
from milaan_store.administration.retention import (
    MAX_DAYS,
    count_older,
    erase_some_expired,
    set_retention,
)
from milaan_store.corpus.access import collection_named, get_collection, readable_collections
from milaan_store.corpus.models import Collection


@click.command("retention")
@click.argument("collection", required=False)
@click.option("--days", type=click.IntRange(1, MAX_DAYS), help="Erase documents at this age.")
@click.option("--forever", is_flag=True, help="Keep them until someone deletes them.")
@click.option("--yes", is_flag=True, help="Do not ask, even if some are that old already.")
@click.option("--apply", is_flag=True, help="Erase what is due now, as a running server does.")
def command(
    collection: str | None, days: int | None, forever: bool, yes: bool, apply: bool
) -> None:
    """Show or set the retention period of COLLECTION. With no name, show them all."""
    if (days and forever) or ((days or forever) and collection is None):
        raise click.UsageError("Name a collection, and give either --days or --forever.")
    with as_administrator() as (session, user):
        if collection is None:
            shown = readable_collections(session, user)
        else:
            shown = [collection_named(session, user, collection)]
        if days or forever:
            chosen = get_collection(session, user, shown[0].id, to_change=True)
            if (older := count_older(session, chosen, days)) and not yes:
                click.confirm(f"This erases {counted(older, 'document')}", abort=True, err=True)
            set_retention(session, chosen, days, confirmed=True)
            session.commit()
        for each in shown:
            click.echo(one_line(f"{each.name}: {_period(each)}"))
        if apply:
            from milaan_worker.corpus_index import corpus_index

            total = 0
            while erased := erase_some_expired(session):
                session.commit()
                total += erased
            corpus_index().drop_removed()
            click.echo(f"Erased {counted(total, 'document')}.")


def _period(collection: Collection) -> str:
    days = collection.retention_days
    return "kept for ever" if days is None else f"kept for {counted(days, 'day')}"
