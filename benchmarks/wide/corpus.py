"""Collections of many documents: ordinary articles, and stubs that are nearly the same."""

from benchmarks.wide import steps
from benchmarks.wide.bench import Bench
from benchmarks.wide.table import API, CLI, PAGES, WAYS

ARTICLES, ARTICLE_WORDS = 500, 100
STUBS = 500


def collections(bench: Bench) -> None:
    count = ARTICLES * bench.scale
    size = f"{count:,} documents"
    filled = {way: steps.new_collection(bench) for way in WAYS}
    for way, collection in filled.items():
        file = bench.records_file(bench.texts.articles(count, ARTICLE_WORDS))
        with bench.timed("Collection: add", size, way):
            steps.add(bench, way, collection, file)
    _browse(bench, filled[CLI], size)
    _delete_one(bench, filled[CLI], size)
    _back_up(bench, f"{len(WAYS) * count:,} documents")
    for way, collection in filled.items():
        with bench.timed("Collection: delete", size, way):
            steps.delete(bench, way, collection)


def _browse(bench: Bench, collection: steps.Collection, size: str) -> None:
    page = f"/collections/{collection['id']}"
    api, cli = f"{page}/documents", ("corpus", "list", "--collection", collection["name"])
    bench.time_reading("Collection: list", size, cli=cli, api=api, page=page)
    for title, words in (("a common word", "भारत"), ("finding nothing", "ज़ेबरा+झींगुर")):
        feature = f"Collection: search, {title}"
        bench.time_reading(feature, size, api=f"{api}?q={words}", page=f"{page}?q={words}")


def _delete_one(bench: Bench, collection: steps.Collection, size: str) -> None:
    feature, address = "Collection: delete a document", f"/collections/{collection['id']}/documents"
    first, second, third = bench.get(f"{address}?per_page=3")["items"]
    with bench.timed(feature, size, CLI):
        bench.cli("corpus", "remove", first["name"], "--collection", collection["name"])
    with bench.timed(feature, size, API):
        bench.call("DELETE", f"/documents/{second['id']}")
    with bench.timed(feature, size, PAGES):
        bench.open(bench.send_form(f"{address}/delete", document=str(third["id"])))


def _back_up(bench: Bench, size: str) -> None:
    backup = bench.new_path(".db")
    with bench.timed("Backup", size, CLI):
        bench.cli("backup", backup)
    with bench.timed("Restore", size, CLI):
        bench.cli("restore", backup, "--replace")


def stubs(bench: Bench) -> None:
    count = STUBS * bench.scale
    size = f"{count:,} stubs"
    for way in WAYS:
        collection, file = steps.new_collection(bench), bench.records_file(bench.texts.stubs(count))
        with bench.timed("Stubs: add", size, way):
            steps.add(bench, way, collection, file)
        one_more = bench.file(".txt", bench.texts.stubs(1)[0]["text"])
        with bench.timed("Stubs: check one more", size, way):
            steps.check(bench, way, one_more)
        steps.delete(bench, API, collection)
    file = bench.records_file(bench.texts.stubs(count))
    with bench.timed("Stubs: dedupe", size, CLI):
        bench.cli("dedupe", file, "--json")
