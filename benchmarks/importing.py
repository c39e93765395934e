"""Times a MediaWiki import, then the pages and API calls of the collection that it made."""

import bz2
import json
import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import click
from flask.testing import FlaskClient
from tests.importing.wiki import HEAD, page

from milaan_store.accounts import tickets
from milaan_store.db import transaction
from milaan_store.users.operations import administrator, create_token
from milaan_web.app import create_app

INFOBOX = "{{ज्ञानसन्दूक\n" + "".join(f"| खाना{n} = [[मान {n}]]\n" for n in range(12)) + "}}\n"
REFERENCE = "<ref>{{cite web|url=https://news.example/a|title=समाचार|date=2020}}</ref>"


def marked_up(text: str) -> str:
    """An infobox, a link on every tenth word and a reference every hundred words."""
    words = text.split(" ")
    words[::10] = (f"[[{word}]]" if "\n" not in word else word for word in words[::10])
    words[99::100] = (word + REFERENCE for word in words[99::100])
    return f"{INFOBOX}{' '.join(words)}\n[[श्रेणी:लेख]]"


def write_dump(corpus: Path, path: Path, count: int) -> None:
    with lzma.open(corpus, "rt") as lines, bz2.open(path, "wt", encoding="utf-8") as dump:
        dump.write(HEAD)
        for record in map(json.loads, islice(lines, count)):
            dump.write(page(record["id"], marked_up(record["text"])))
        dump.write("</mediawiki>")


def time_command(title: str, dump: Path) -> None:
    started, used = time.perf_counter(), os.times()
    subprocess.run([sys.executable, "-m", "milaan_cli", "corpus", "add", dump], check=True)
    processor = sum(os.times()[2:4]) - sum(used[2:4])
    click.echo(f"{title}: {time.perf_counter() - started:.1f} s ({processor:.1f} s of processor)")


def time_request(title: str, send: Callable[[], int], repeats: int = 5) -> None:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        status = send()
        times.append(time.perf_counter() - started)
        if status >= 300:
            raise click.ClickException(f"{title}: status {status}")
    click.echo(f"{title}: {statistics.median(times) * 1000:.0f} ms")


def signed_in() -> FlaskClient:
    client = create_app().test_client()
    with transaction() as session, client.session_transaction() as cookie:
        user = administrator(session)
        cookie["_user_id"] = tickets.issue(session, user, tickets.Purpose.SIGN_IN)
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {create_token(session, user, 'b')}"
    return client


@click.command()
@click.option("--data", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--articles", default=10_000, show_default=True)
def main(data: Path, articles: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MILAAN_HOME"] = folder
        dump = Path(folder) / "wiki.xml.bz2"
        write_dump(data / "corpora" / "wikipedia-hi.jsonl.xz", dump, articles)
        time_command("Import", dump)
        time_command("The same again", dump)
        size = sum(path.stat().st_size for path in Path(folder).rglob("*")) - dump.stat().st_size
        click.echo(f"Dump {dump.stat().st_size / 1e6:.0f} MB, data folder {size / 1e6:.0f} MB")

        client = signed_in()
        pages = {
            "List of collections": "/collections",
            "Last page of documents": "/collections/1?page=999999",
            "Search, a common word": "/collections/1?q=भारत",
            "Search, words that no text has": "/collections/1?q=ज़ेबरा झींगुर",
            "A document": "/documents/1",
        }
        for title, address in pages.items():
            time_request(title, lambda address=address: client.get(address).status_code)
        documents = (f"/api/v1/documents/{number}" for number in range(1, 6))
        time_request("Deleting a document", lambda: client.delete(next(documents)).status_code)
        everything = "/api/v1/collections/1"
        time_request("Deleting the collection", lambda: client.delete(everything).status_code, 1)


if __name__ == "__main__":
    main()
