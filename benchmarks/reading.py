"""How much of each sample file Milaan recovers, and how fast it reads large ones.

Needs Chromium on the PATH and the Noto Devanagari fonts, to print the long PDF.
"""

import html
import io
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path

import click
import pypdfium2
import regex
from playwright.sync_api import sync_playwright

from milaan_engine.reading import Reading, read_path
from milaan_engine.reading.parts import pages_to_ocr

SAMPLES = Path(__file__).parents[1] / "tests/files"
HOLD_THE_ESSAY = [
    "essay_utf16.txt",
    "features.docx",
    "features.doc",
    "features.odt",
    "features.rtf",
    "news_page.html",
    "responses_bom.csv",
    "lms_export.zip",
    "chrome_noto.pdf",
    "lo_noto.pdf",
    "garbled_layer.pdf",
    "scan_noto.pdf",
    "phone_shadow_exif6.jpg",
]


def first_reading(path: Path) -> Reading:
    outcome = next(read_path(path))
    if not isinstance(outcome, Reading):
        raise click.ClickException(f"{path}: {outcome.message}")
    return outcome


def recall(text: str, truth: str, length: int) -> float:
    """The share of the truth's runs of `length` words in the text, nuktas aside."""

    def runs(one: str) -> Counter[tuple[str, ...]]:
        plain = regex.sub("[़\u200c\u200d]", "", unicodedata.normalize("NFD", one))
        words = regex.findall(r"[\p{L}\p{M}\d]+", plain)
        return Counter(zip(*(words[skip:] for skip in range(length)), strict=False))

    return (runs(text) & runs(truth)).total() / runs(truth).total()


def print_recall(name: str, text: str, truth: str) -> None:
    click.echo(f"| {name} | {recall(text, truth, 1):.1%} | {recall(text, truth, 5):.1%} |")


def print_pdf(paragraphs: list[str], style: str, path: Path) -> None:
    body = "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in paragraphs)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(f'<!doctype html><div style="overflow-wrap:anywhere;{style}">{body}</div>')
        margins = dict.fromkeys(["top", "bottom", "left", "right"], "25mm")
        page.pdf(path=path, format="A4", margin=margins, display_header_footer=True)


def print_time(name: str, path: Path) -> None:
    start, before = time.perf_counter(), os.times()
    command = [sys.executable, "-m", "milaan_cli", "read", str(path)]
    subprocess.run(command, capture_output=True, check=True)
    wall, after = time.perf_counter() - start, os.times()
    processor = sum(after[2:4]) - sum(before[2:4])
    click.echo(f"| {name} | {wall:.1f} s | {processor:.1f} s |")


def measure_recall(files: Path, paragraphs: list[str], scratch: Path) -> None:
    click.echo("| File | Words | Five-word runs |\n|---|---|---|")
    essay = (SAMPLES / "essay.txt").read_text(encoding="utf-8")
    for name in HOLD_THE_ESSAY:
        print_recall(name, first_reading(SAMPLES / name).text, essay)
    word = first_reading(files / "word365_nirmala.pdf")
    truth = (files / "word365_nirmala.p1.truth.txt").read_text(encoding="utf-8")
    print_recall("PDF saved by Word, page 1", word.text[: word.pages[0].end], truth)
    converted, typed = (
        first_reading(files / f"word_{name}.docx").text
        for name in ("krutidev010", "mangal_parallel")
    )
    print_recall("Kruti Dev DOCX", converted, typed)
    for font in ("Noto Sans Devanagari", "Noto Serif Devanagari", "Lohit Devanagari"):
        print_pdf(paragraphs, f"font:15px '{font}';column-count:2", scratch / "columns.pdf")
        text = first_reading(scratch / "columns.pdf").text
        print_recall(f"Two columns in {font}", text, "\n".join(paragraphs))


def measure_speed(corpus: Path, paragraphs: list[str], scratch: Path) -> None:
    click.echo("\n| `milaan read` of | Wall time | Processor time |\n|---|---|---|")
    print_time("one DOCX", SAMPLES / "lo_noto.docx")
    print_pdf(paragraphs, "font:16px 'Noto Serif Devanagari'", scratch / "long.pdf")
    scan = pypdfium2.PdfDocument(SAMPLES / "scan_noto.pdf")
    long = pypdfium2.PdfDocument(scratch / "long.pdf")
    for name, source, pages in [
        ("200 pages with a text layer", long, list(range(200))),
        ("10 scanned pages", scan, [0] * 10),
    ]:
        part = pypdfium2.PdfDocument.new()
        part.import_pages(source, pages)
        part.save(scratch / "part.pdf")
        print_time(f"a PDF of {name}", scratch / "part.pdf")
        if source is long and (numbers := pages_to_ocr((scratch / "part.pdf").read_bytes())):
            click.echo(f"(of which OCR read pages {numbers})")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for student in range(500):
            name = ("lo_noto.docx", "chrome_noto.pdf")[student % 2]
            archive.write(SAMPLES / name, f"Student_{student}_assignsubmission_file/{name}")
    (scratch / "class.zip").write_bytes(packed.getvalue())
    print_time("a ZIP of 250 DOCX and 250 PDF essays", scratch / "class.zip")
    print_time(corpus.name, corpus)


def count_warnings(path: Path, step: int = 1) -> None:
    """Of ordinary documents. With a step of 2, those that the spelling tables did not see."""
    outcomes = list(islice(read_path(path), step - 1, None, step))
    readings = [one for one in outcomes if isinstance(one, Reading)]
    failed = Counter(one.code for one in outcomes if not isinstance(one, Reading))
    listed = [one.name for one in readings if one.unchecked]
    flagged = sum(bool(one.flags) for one in readings)
    click.echo(
        f"{path.name}: {len(readings):,} read, {flagged} flagged, {len(listed)} with an unchecked "
        f"part {listed[:5]}, failed: {dict(failed)}"
    )


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option(
    "--files",
    type=click.Path(exists=True, path_type=Path),
    help="The folder of files saved by Word. Default: files/public beside the data folder.",
)
@click.option(
    "--ordinary",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="A folder of honest files. With it, only the warnings are counted.",
)
def main(data: Path, files: Path | None, ordinary: tuple[Path, ...]) -> None:
    if ordinary:
        for path in sorted((data / "corpora").glob("*.xz")):
            count_warnings(path, step=2)
        for path in ordinary:
            count_warnings(path)
        return
    corpus = data / "corpora/wikipedia-hi.jsonl.xz"
    articles = [one.text for one in islice(read_path(corpus), 3000) if isinstance(one, Reading)]
    paragraphs = [line for text in articles for line in text.splitlines() if len(line) > 200][:1500]
    with tempfile.TemporaryDirectory() as scratch:
        measure_recall(files or data.parent / "files/public", paragraphs[:40], Path(scratch))
        measure_speed(corpus, paragraphs, Path(scratch))


if __name__ == "__main__":
    main()
