"""One very long document: as a source, and as a check with its report."""

from benchmarks.wide import steps
from benchmarks.wide.bench import Bench
from benchmarks.wide.table import API, CLI, PAGES, WAYS

WORDS = 30_000
# Its report holds the text three times.
EXPORTED_COPY_WORDS = 4_000


def one_document(bench: Bench) -> None:
    words = WORDS * bench.scale
    size = f"{words:,} words"
    for way in WAYS:
        collection, text = steps.new_collection(bench), bench.texts.fresh(words)
        source, copy = bench.file(".txt", text), bench.file(".txt", text)
        with bench.timed("Long document: add", size, way):
            steps.add(bench, way, collection, source)
        with bench.timed("Long document: check a whole copy", size, way):
            steps.check(bench, way, copy)
        steps.delete(bench, API, collection)
    # In one way only, as it is the longest job of the run.
    file = bench.file(".txt", bench.texts.essay(words))
    with bench.timed("Long document: check, a tenth copied", size, API):
        check_id = steps.check(bench, API, file)
    _review(bench, check_id, size)
    _export(bench, check_id, size)
    with bench.timed("Report: delete", size, API):
        bench.call("DELETE", f"/checks/{check_id}")
    _export_copy(bench)


def _review(bench: Bench, check_id: int, size: str) -> None:
    api, page = f"/checks/{check_id}", f"/reports/{check_id}"
    bench.time_reading("Report: open", size, api=api, page=page)
    with bench.timed("Report: open a passage", size, API):
        bench.get(f"{api}/passages/1")
    with bench.timed("Report: open a passage", size, PAGES):
        bench.page.locator("#p1").click()
        bench.page.locator("#chosen .sides").wait_for()

    sources = [str(source["id"]) for source in bench.get(api)["report"]["sources"]]
    with bench.timed("Report: exclude a source", size, API):
        bench.call("PATCH", f"{api}/exclusions", json={"sources": sources[:1]})
    with bench.timed("Report: exclude a source", size, PAGES):
        bench.open(
            bench.send_form(f"{page}/excluded", exclude_source=sources[1], reason="Set text")
        )
    with bench.timed("Report: the UGC's exclusions", size, API):
        bench.call("PATCH", f"{api}/exclusions", json={"preset": "ugc"})
    with bench.timed("Report: the UGC's exclusions", size, PAGES):
        bench.open(bench.send_form(f"{page}/exclusions", ugc="1"))


def _export(bench: Bench, check_id: int, size: str) -> None:
    for kind in ("JSON", "HTML", "PDF"):
        feature = f"Report: export {kind}"
        with bench.timed(feature, size, CLI):
            bench.cli("export", check_id, "--output", bench.new_path(f".{kind.lower()}"))
        with bench.timed(feature, size, API):
            _download(bench, check_id, kind)
        with bench.timed(feature, size, PAGES):
            bench.download(kind)


def _export_copy(bench: Bench) -> None:
    """One match as long as the document, and then cut into many passages by its quotations."""
    words = EXPORTED_COPY_WORDS * bench.scale
    size, collection = f"{words:,} words", steps.new_collection(bench)
    parts = [f"{bench.texts.fresh(90)} “{bench.texts.fresh(10)}”" for _ in range(words // 100)]
    source, copy = (bench.file(".txt", "\n\n".join(parts)) for _ in range(2))
    steps.add(bench, API, collection, source)
    check_id = steps.check(bench, API, copy)
    with bench.timed("Report of a whole copy: export PDF", size, API):
        _download(bench, check_id, "PDF")
    bench.call("PATCH", f"/checks/{check_id}/exclusions", json={"quotations": True})
    with bench.timed("The same, less quotations: export HTML", size, API):
        _download(bench, check_id, "HTML")
    steps.delete(bench, API, collection)


def _download(bench: Bench, check_id: int, kind: str) -> None:
    if kind != "PDF":
        bench.call("GET", f"/checks/{check_id}/report.{kind.lower()}")
        return
    export = bench.call("POST", f"/checks/{check_id}/exports").json()["id"]
    bench.wait_for_job(f"/exports/{export}")
    bench.call("GET", f"/exports/{export}/file")
