"""Sources that the web search finds: python -m benchmarks.web_search --data FOLDER

Hindi Wikipedia stands behind SQLite's full-text search, which speaks MediaWiki's API on loopback.
Each essay is honest prose of about 1,000 words with a copied and a rewritten passage in it.
"""

import html
import json
import os
import random
import sqlite3
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from wsgiref.simple_server import WSGIRequestHandler, make_server

import click
from fitting.data import records
from fitting.subjects import read_subjects
from werkzeug import Request, Response

from milaan_engine.queries.budget import Budget
from milaan_engine.queries.hunt import Hunt
from milaan_engine.queries.prose import read_prose
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import count_words
from milaan_worker.websearch.finding import find_sources
from milaan_worker.websearch.providers import MediaWiki

ESSAY_WORDS, COPIED_WORDS = 1000, 100
SCHEMA = """CREATE VIRTUAL TABLE pages USING
    fts5(id UNINDEXED, text, tokenize="unicode61 remove_diacritics 0 categories 'L* N* M*'")"""


class Wiki:
    def __init__(self, index: sqlite3.Connection) -> None:
        self.index, self.joint, self.has_snippets = index, "AND", True
        self.seconds = 0.0

    def text_at(self, url: str) -> str:
        row = url.split("/")[-2]
        return self.index.execute("SELECT text FROM pages WHERE rowid = ?", [row]).fetchone()[0]

    def __call__(self, environ, start_response):
        request, started = Request(environ), time.perf_counter()
        if request.path == "/api.php":
            query = f" {self.joint} ".join(
                f'"{word}"' for word in request.args["gsrsearch"].split()
            )
            shown = "snippet(pages, 1, '', '', '', 25), length(CAST(text AS BLOB))"
            columns = f"id, rowid, {shown}" if self.has_snippets else "id, rowid, '', 0"
            best = f"SELECT {columns} FROM pages(?) ORDER BY rank LIMIT ?"
            rows = self.index.execute(best, [query, request.args["gsrlimit"]])
            pages = [
                {"index": at, "fullurl": f"{request.host_url}{row}/{id_}"}
                | {"snippet": snippet, "length": length}
                for at, (id_, row, snippet, length) in enumerate(rows)
            ]
            response = Response(json.dumps({"batchcomplete": True, "query": {"pages": pages}}))
        elif request.path == "/robots.txt":
            response = Response(status=404)
        else:
            lines = self.text_at(request.path).splitlines()
            body = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
            response = Response(f"<html><article>{body}</article></html>", mimetype="text/html")
        self.seconds += time.perf_counter() - started
        return response(environ, start_response)


class Quiet(WSGIRequestHandler):
    def log_message(self, *arguments) -> None:
        pass


def indexed(data: Path, path: Path) -> sqlite3.Connection:
    index = sqlite3.connect(path, check_same_thread=False)
    if not index.execute("SELECT 1 FROM sqlite_master").fetchone():
        index.execute(SCHEMA)
        rows = records(data / "corpora/wikipedia-hi.jsonl.xz")
        index.executemany("INSERT INTO pages VALUES (:id, :text)", rows)
        index.commit()
    return index


def essays(subjects: list[dict], index: sqlite3.Connection) -> Iterator[tuple[str, dict[str, str]]]:
    """Each with the source of its two passages. The honest prose is on other subjects."""
    chance = random.Random(1)
    hindi = [one for one in subjects if one["source"].startswith("wiki-")]
    (articles,) = index.execute("SELECT max(rowid) FROM pages").fetchone()
    for subject in hindi:
        others = [own for one in hindi if one is not subject for own in one["honest"]]
        honest = [own["text"] for own in others if own["language"] == "hi"]
        for derived in subject["derived"]:
            if derived["language"] != "hi" or derived["style"] == "summary":
                continue
            text = ""
            while len(text.split()) < 3 * COPIED_WORDS:
                pick = "SELECT id, text FROM pages WHERE rowid = ?"
                id_, text = index.execute(pick, [chance.randint(1, articles)]).fetchone()
            sentences = [text[start:end] for start, end in split_sentences(text)]
            parts = [_up_to(sentences[chance.randrange(len(sentences) // 2 + 1) :], COPIED_WORDS)]
            parts.append(derived["text"])
            while (left := ESSAY_WORDS - count_words(" ".join(parts))) > 60:
                own = chance.choice(honest)
                parts.append(_up_to([own[a:b] for a, b in split_sentences(own)], left - 40))
            chance.shuffle(parts)
            yield "\n\n".join(parts), {"copied": id_, "rewritten": subject["source"]}


def _up_to(sentences: list[str], words: int) -> str:
    taken: list[str] = []
    for sentence in sentences:
        if count_words(" ".join(taken)) < words:
            taken.append(sentence)
    return " ".join(taken)


def fetched_for(text: str, wiki: Wiki, api: str) -> set[str]:
    ids = set()

    def fetch(url: str) -> str:
        ids.add(url.rpartition("/")[2])
        return wiki.text_at(url)

    find_sources(Hunt(read_prose(text)), [MediaWiki(api)], Budget.of(ESSAY_WORDS), {}, fetch)
    return ids


def timed_checks(wiki: Wiki, api: str, texts: list[str]) -> list[float]:
    """Wall seconds from submitting to the report, less the wiki's. The first loads the model."""
    from milaan_cli.session import as_administrator
    from milaan_store.checks.operations import CheckOptions, submit_text
    from milaan_store.checks.search import Search
    from milaan_store.websearch.settings import configure_web
    from milaan_worker.runner import run_waiting

    seconds = []
    with as_administrator() as (session, user):
        configure_web(session, is_on=True, mediawiki_url=api)
        for text in texts:
            started, wiki.seconds = time.perf_counter(), 0.0
            check = submit_text(session, user, "essay", text, CheckOptions(Search(web=True)))
            session.commit()
            run_waiting()
            seconds.append(time.perf_counter() - started - wiki.seconds)
            session.refresh(check)
            assert check.status == "done", check.error
    return seconds[1:]


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--index", "path", type=click.Path(path_type=Path), help="Keep the index here.")
@click.option("--tuning", is_flag=True, help="Use the subjects that the queries were tuned on.")
@click.option("--timed", default=0, help="Time so many whole checks instead.")
def main(data: Path, path: Path | None, tuning: bool, timed: int) -> None:
    held_out = Path(__file__).parent / "sets/subjects.jsonl"
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(MILAAN_HOME=home, MILAAN_ALLOWED_NETWORKS="127.0.0.1")
        wiki = Wiki(indexed(data, path or Path(home) / "pages.db"))
        server = make_server("127.0.0.1", 0, wiki, handler_class=Quiet)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        api = f"http://127.0.0.1:{server.server_port}/api.php"
        made = list(essays(read_subjects() if tuning else list(records(held_out)), wiki.index))
        if timed:
            wiki.joint = "OR"
            seconds = timed_checks(wiki, api, [text for text, _ in made[: timed + 1]])
            print(f"a check: median {statistics.median(seconds):.1f} s, most {max(seconds):.1f} s")
            return
        for wiki.joint, wiki.has_snippets in product(("OR", "AND"), (True, False)):
            found: Counter[str] = Counter()
            for text, sources in made:
                ids = fetched_for(text, wiki, api)
                found.update(kind for kind, source in sources.items() if source in ids)
            shares = (f"{kind} {found[kind]} of {len(made)}" for kind in ("copied", "rewritten"))
            print(f"{wiki.joint}, snippets {wiki.has_snippets}: {', '.join(shares)}", flush=True)


if __name__ == "__main__":
    main()
