"""Check documents against the corpus and against one another."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click
from sqlalchemy.orm import Session

from milaan_cli.inputs import read_paths
from milaan_cli.printing import print_report, print_summary
from milaan_cli.session import as_administrator
from milaan_cli.submitting import checked
from milaan_cli.terminal import complain, counted, note, print_json, warn
from milaan_engine.errors import MilaanError
from milaan_engine.model.setup import ensure_model
from milaan_engine.reading import Failure, Reading
from milaan_engine.reading.joining import joined
from milaan_engine.reading.originals import on_disk
from milaan_store.checks.models import Check
from milaan_store.checks.operations import CheckOptions, keep_check, new_check
from milaan_store.checks.search import Search
from milaan_store.corpus.access import collection_named
from milaan_store.corpus.collections import DEFAULT_COLLECTION, ensure_collection
from milaan_store.corpus.models import Collection
from milaan_store.db import chunks
from milaan_store.jobs.models import Status
from milaan_store.originals.operations import keep_originals, stored_originals
from milaan_store.reports.as_json import report_as_json
from milaan_store.reports.building import Report, build_report
from milaan_store.users.models import User
from milaan_store.websearch.record import WEB_INCOMPLETE

AT_ONCE = 64


@click.command("check")
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="One JSON object a document, in input order.")
@click.option("--collection", "collections", multiple=True, help="Search only this; may repeat.")
@click.option("--scorer", help="Who judges the sentence pairs.")
@click.option("--apart", is_flag=True, help="Do not check the documents against one another.")
@click.option("--as-one", metavar="TITLE", help="They are one thesis, in this order.")
@click.option("--web", is_flag=True, help="Also search the web; see `milaan web`.")
@click.option("--keep", is_flag=True, help="Then add them to the (first) collection.")
@click.option("--save", is_flag=True, help="Store the reports, for the web app and `export`.")
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    collections: tuple[str, ...],
    scorer: str | None,
    apart: bool,
    as_one: str | None,
    web: bool,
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
        options = CheckOptions(Search(ids or None, web=web), scorer)
        # Refuses a wrong scorer once, before anything is read.
        new_check(session, user, "-", options)
        ensure_model()
        outcomes: Iterable[Reading | Failure] = read_paths(paths)
        parts = _all_read(outcomes) if as_one else []
        outcomes = [joined(as_one, parts)] if as_one else outcomes
        # Where nothing has to wait for the end, any number of documents fit in memory.
        rounds = chunks(outcomes, AT_ONCE) if apart and not keep else [list(outcomes)]
        results: list[tuple[str, float | None]] = []
        errors, find = 0, on_disk()
        for some in rounds:
            with checked(
                session, user, some, options, apart=apart, save=save, keep_in=target
            ) as checks:
                done = []
                for outcome, check in zip(some, checks, strict=True):
                    report = _print(session, user, outcome.name, check, as_json)
                    results.append((outcome.name, _similarity(report)))
                    errors += report is None
                    if report and isinstance(outcome, Reading):
                        done.append((report.check, outcome.origin))
                        if save and not stored_originals(session, report.check.id):
                            read = [(report.check, parts or [outcome])]
                            keep_originals(session, user, read, find)
                # Keeping may replace a source, so the reports are made first.
                if target:
                    _keep(session, done, target)
    if len(results) > 1 and not as_json:
        print_summary(results)
    if target:
        note(f"Kept {counted(len(results) - errors, 'document')} in {target.name}.")
    if errors:
        raise SystemExit(1)


def _all_read(outcomes: Iterable[Reading | Failure]) -> list[Reading]:
    """A thesis with a chapter missing must not get a figure."""
    parts = []
    for one in outcomes:
        if isinstance(one, Failure):
            raise MilaanError(f"{one.name}: {one.message}", one.code)
        parts.append(one)
    return parts


def _similarity(report: Report | None) -> float | None:
    return report.result.similarity if report and report.documents_searched else None


def _keep(session: Session, done: list[tuple[Check, str | None]], collection: Collection) -> None:
    for check, origin in done:
        added = keep_check(session, check, collection, origin=origin)
        if added.outcome == "replaced":
            warn(check.name, "It replaces the text that was kept from the same place.")
        elif added.name != check.name:
            warn(check.name, f"It is kept as {added.name}.")


def _print(
    session: Session, user: User, name: str, check: Check | MilaanError, as_json: bool
) -> Report | None:
    if isinstance(check, Check) and check.status == Status.FAILED:
        check = MilaanError(check.error or "", check.error_code or "error")
    if isinstance(check, MilaanError):
        complain(name, check.message)
        if as_json:
            print_json({"document": name, "error": check.message, "code": check.code})
        return None
    report = build_report(session, user, check)
    content = report.content
    for passage in (*content.unread, *content.unjudged, *content.flags):
        page = passage.get("page")
        where = f"page {page}" if page else f"characters {passage['start']}-{passage['end']}"
        is_of_whole = passage["code"] == WEB_INCOMPLETE
        warn(name, passage["reason"] if is_of_whole else f"{where}: {passage['reason']}")
    if as_json:
        document = report_as_json(report)
        print_json(document if check.expires_at is None else _without_check_ids(document))
    else:
        print_report(session, report)
    return report


def _without_check_ids(document: dict[str, Any]) -> dict[str, Any]:
    """Unsaved checks are gone when the command ends, so nothing may refer to them."""
    for match in document["matches"]:
        if match["source_id"] < 0:
            match.update(key=None, source_id=None)
    for source in document["sources"]:
        if source["id"] < 0:
            source["id"] = None
    return document | {"id": None}
