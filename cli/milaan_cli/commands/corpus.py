"""Add, list and remove the documents that checks search."""

from pathlib import Path

import click
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from milaan_cli.session import as_administrator
from milaan_cli.terminal import counted, note, one_line, print_json
from milaan_engine.errors import MilaanError
from milaan_store.audit.recording import note_read
from milaan_store.corpus.access import collection_named, get_collection, readable_collections
from milaan_store.corpus.collections import DEFAULT_COLLECTION, delete_collection, ensure_collection
from milaan_store.corpus.documents import refuse_assignment, remove_documents
from milaan_store.corpus.models import Collection, Document
from milaan_store.harvests.models import Kind
from milaan_store.harvests.operations import Limits, submit_harvest
from milaan_store.users.models import User


@click.group("corpus")
def command() -> None:
    """Add, list and remove the documents that checks search."""


@command.command()
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@click.option("--collection", default=DEFAULT_COLLECTION, show_default=True, help="Made if new.")
@click.option("--allowed-texts", is_flag=True, help="Mark the collection as free for all to reuse.")
@click.option("--replace", is_flag=True, help="Replace documents of the same names, wherever from.")
@click.option("--site", metavar="URL", help="Fetch the pages at and below this address.")
@click.option("--oai", metavar="URL", help="Fetch a repository's full texts by OAI-PMH.")
@click.option("--set", "set_spec", default="", metavar="SPEC", help="Only this set of it.")
@click.option(
    "--max-pages", type=int, help=f"Or records, in one run. [default: {Limits().max_pages}]"
)
@click.option("--max-minutes", type=int, help=f"For one run. [default: {Limits().max_minutes}]")
@click.option("--refresh-days", type=int, help="The server runs it again this often. 0 ends that.")
def add(
    paths: tuple[str, ...],
    collection: str,
    allowed_texts: bool,
    replace: bool,
    site: str | None,
    oai: str | None,
    set_spec: str,
    **options: int | None,
) -> None:
    """Add files, folders, ZIP, CSV or JSON Lines (id, text; also .gz and .xz).

    Also takes a MediaWiki dump (.xml.bz2), a DSpace export, and the web address of a page,
    a file or a dump.
    A changed file replaces its earlier text; a namesake from elsewhere gets a number.
    If interrupted, run it again.
    """
    from milaan_cli.adding import add_paths
    from milaan_cli.harvesting import follow

    limits: dict[str, int | None] = {k: v for k, v in options.items() if v is not None}
    if sum(map(bool, (paths, site, oai))) != 1:
        raise click.UsageError("Give PATHS, or --site URL, or --oai URL.")
    if paths and (limits or set_spec):
        raise click.UsageError("Limits, --set and --refresh-days go with --site or --oai.")
    if limits.get("refresh_days") == 0:
        limits["refresh_days"] = None
    with as_administrator() as (session, user):
        target = ensure_collection(session, user, collection)
        refuse_assignment(target)
        target.allowed_texts |= allowed_texts
        if url := site or oai:
            kind = Kind.SITE if site else Kind.OAI
            is_well = follow(
                session, submit_harvest(session, user, target, kind, url, set_spec, **limits)
            )
        else:
            session.commit()
            is_well = add_paths(session, target, paths, replace)
        if not is_well:
            raise SystemExit(1)


@command.command("list")
@click.option("--collection", help="List this collection's documents.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def list_(collection: str | None, as_json: bool) -> None:
    """List the collections, or the documents of one."""
    with as_administrator() as (session, user):
        if collection is None:
            _list_collections(session, user, as_json)
        else:
            _list_documents(session, collection_named(session, user, collection), as_json)


def _list_collections(session: Session, user: User, as_json: bool) -> None:
    collections = readable_collections(session, user)
    if not collections:
        note("The corpus is empty. Add to it with `milaan corpus add PATH`.")
    sizes = select(func.count(), func.coalesce(func.sum(Document.sentence_count), 0))
    for each in collections:
        documents, sentences = session.execute(sizes.where(Document.collection_id == each.id)).one()
        if as_json:
            names = {"collection": each.name, "owner": each.owner.name}
            print_json(names | {"documents": documents, "sentences": sentences})
        else:
            size = f"{counted(documents, 'document')}, {counted(sentences, 'sentence')}"
            mark = ", allowed texts" if each.allowed_texts else ""
            click.echo(f"{click.style(one_line(each.name), bold=True)}: {size}{mark}")


def _list_documents(session: Session, collection: Collection, as_json: bool) -> None:
    note_read(session, "collection", collection.id)
    query = select(Document.name, Document.sentence_count, Document.details)
    own = query.where(Document.collection_id == collection.id).order_by(Document.name)
    for name, sentences, details in session.execute(own):
        if as_json:
            print_json({"id": name, "sentences": sentences, "metadata": details})
        else:
            click.echo(f"{one_line(name)}\t{counted(sentences, 'sentence')}")


@command.command()
@click.argument("names", nargs=-1)
@click.option("--collection", help="Needed where a name is in several collections.")
@click.option("--all", "everything", is_flag=True, help="Delete the whole collection.")
def remove(names: tuple[str, ...], collection: str | None, everything: bool) -> None:
    """Erase documents by their id or file name, or all that came from a folder or ZIP."""
    from milaan_worker.corpus_index import corpus_index

    if bool(names) == everything or (everything and collection is None):
        raise click.UsageError("Name the documents, or give --collection NAME --all.")
    with as_administrator() as (session, user):
        if collection is None:
            owned = [c for c in readable_collections(session, user) if c.owner_id == user.id]
        else:
            chosen = collection_named(session, user, collection)
            owned = [get_collection(session, user, chosen.id, to_change=True)]
        if everything:
            delete_collection(session, owned[0])
            outcome = f"Deleted the collection {owned[0].name}."
        else:
            found = [_find(session, owned, name) for name in names]
            count = sum(remove_documents(session, *documents) for documents in found)
            outcome = f"Removed {counted(count, 'document')}."
    corpus_index().drop_removed()
    click.echo(one_line(outcome))


def _find(
    session: Session, collections: list[Collection], name: str
) -> tuple[Collection, list[int]]:
    inside = f"{Path(name).as_posix()}/"
    for condition in (
        Document.name.in_({name, Path(name).as_posix()}),
        func.substr(Document.name, 1, len(inside)) == inside,
    ):
        query = select(Document.id).where(condition)
        found = [
            (c, list(session.scalars(query.filter_by(collection_id=c.id)))) for c in collections
        ]
        found = [(collection, ids) for collection, ids in found if ids]
        if len(found) > 1:
            where = ", ".join(collection.name for collection, _ in found)
            raise MilaanError(f"{name} is in several collections ({where}): give --collection.")
        if found:
            return found[0]
    raise MilaanError(f"{name}: No document has this name. Nothing was removed.", "not-found")
