"""Check documents against the corpus and against one another."""

from pathlib import Path

import click

from milaan_cli.checking import Batch, Checked
from milaan_cli.inputs import read_paths
from milaan_cli.printing import print_report, print_summary
from milaan_cli.session import as_administrator
from milaan_cli.terminal import complain, counted, note, print_json, warn
from milaan_engine.model.setup import ensure_model
from milaan_store.checks.operations import CheckOptions
from milaan_store.checks.search import Search
from milaan_store.corpus.access import collection_named
from milaan_store.corpus.collections import DEFAULT_COLLECTION, ensure_collection


@click.command("check")
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One JSON object a document, in input order.")
@click.option("--collection", "collections", multiple=True, help="Search only this; may repeat.")
@click.option("--scorer", help="Who judges the sentence pairs.")
@click.option("--apart", is_flag=True, help="Do not check the documents against one another.")
@click.option("--keep", is_flag=True, help="Then add them to the (first) collection.")
@click.option("--save", is_flag=True, help="Store the reports, for the web app and `export`.")
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    collections: tuple[str, ...],
    scorer: str | None,
    apart: bool,
    keep: bool,
    save: bool,
) -> None:
    """Check files, folders, ZIP, CSV or JSON Lines. Needs no server.

    Exits with 0 if every document was checked, whatever was found.
    """
    with as_administrator() as (session, user):
        target = None
        if keep:
            target = ensure_collection(session, user, (*collections, DEFAULT_COLLECTION)[0])
            session.commit()
        ids = [collection_named(session, user, name).id for name in collections]
        options = CheckOptions(Search(ids or None), scorer)
        batch = Batch(session, user, options, apart=apart, keep_in=target, save=save)
        ensure_model()
        results: list[tuple[str, float | None]] = []
        errors = 0
        for checked in batch.run(read_paths(paths)):
            _print(checked, as_json)
            errors += checked.error is not None
            report = checked.report or {}
            was_compared = report.get("documents_searched")
            results.append((checked.name, report["similarity"] if was_compared else None))
    if len(results) > 1 and not as_json:
        print_summary(results)
    if target:
        note(f"Kept {counted(len(results) - errors, 'document')} in {target.name}.")
    if errors:
        raise SystemExit(1)


def _print(checked: Checked, as_json: bool) -> None:
    if checked.error:
        complain(checked.name, checked.error.message)
        if as_json:
            error = {"error": checked.error.message, "code": checked.error.code}
            print_json({"document": checked.name, **error})
    if checked.report:
        for passage in checked.report["unchecked"] + checked.report["flags"]:
            page = passage.get("page")
            where = f"page {page}" if page else f"characters {passage['start']}-{passage['end']}"
            warn(checked.name, f"{where}: {passage['reason']}")
        if as_json:
            print_json(checked.report)
        else:
            print_report(checked.report, checked.source_texts())
