"""Files of each type. LibreOffice saves the documents, and Chromium prints the PDFs."""

import csv
import html
import io
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.reading import print_pdf
from benchmarks.wide.bench import Bench
from PIL import Image
from tests.importing.wiki import dump_of, page
from tests.reading.samples import saved, xlsx, zipped

ROW_WORDS, PICTURE_WORDS = 200, 60
SCAN_DOTS_PER_INCH = 200
FONT = "Noto Serif Devanagari"
INFOBOX = "{{ज्ञानसन्दूक\n" + "".join(f"| खाना{n} = [[मान {n}]]\n" for n in range(12)) + "}}\n"
REFERENCE = "<ref>{{cite web|url=https://news.example/a|title=समाचार|date=2020}}</ref>"

# Given a size, in the unit of its row of the table.
Maker = Callable[[Bench, int], Path]


def text(bench: Bench, words: int) -> Path:
    return bench.file(".txt", bench.texts.fresh(words))


def web_page(bench: Bench, words: int) -> Path:
    body = "".join(f"<p>{html.escape(line)}</p>" for line in bench.texts.fresh(words).split("\n\n"))
    menu = '<nav><a href="/">मुखपृष्ठ</a></nav>'
    return bench.file(".html", f'<!doctype html><meta charset="utf-8">{menu}<article>{body}')


def pdf(bench: Bench, words: int) -> Path:
    path, paragraphs = bench.new_path(".pdf"), bench.texts.fresh(words).split("\n\n")
    # A thread has only one Playwright.
    with ThreadPoolExecutor() as other:
        other.submit(print_pdf, paragraphs, f"font:16px '{FONT}'", path).result()
    return path


def _pictures(bench: Bench, pages: int) -> list[Image.Image]:
    """Short pages, which keep the OCR short."""
    pictures, browser = [], bench.page.context.browser
    with browser.new_page() as sheet:
        for _ in range(pages):
            words = html.escape(bench.texts.fresh(PICTURE_WORDS))
            sheet.set_content(f"<p style=\"margin:80px;font:30px '{FONT}'\">{words}")
            pictures.append(Image.open(io.BytesIO(sheet.screenshot())).convert("L"))
    return pictures


def scan(bench: Bench, pages: int) -> Path:
    path, (first, *others) = bench.new_path(".pdf"), _pictures(bench, pages)
    first.save(path, save_all=True, append_images=others, resolution=SCAN_DOTS_PER_INCH)
    return path


def photos(bench: Bench, pages: int) -> Path:
    pictures = enumerate(_pictures(bench, pages))
    return bench.file(".zip", zipped({f"{n}.jpg": saved(one, "JPEG") for n, one in pictures}))


def table(bench: Bench, rows: int) -> Path:
    written = io.StringIO()
    writer = csv.DictWriter(written, ["id", "text"])
    writer.writeheader()
    writer.writerows(bench.texts.articles(rows, ROW_WORDS))
    return bench.file(".csv", written.getvalue())


def workbook(bench: Bench, rows: int) -> Path:
    articles = bench.texts.articles(rows, ROW_WORDS)
    return bench.file(".xlsx", xlsx([["id", "text"], *(one.values() for one in articles)]))


def json_lines(bench: Bench, rows: int) -> Path:
    return bench.records_file(bench.texts.articles(rows, ROW_WORDS))


def archive(bench: Bench, files: int) -> Path:
    articles = bench.texts.articles(files, ROW_WORDS)
    return bench.file(".zip", zipped({f"{one['id']}.txt": one["text"] for one in articles}))


def _marked_up(text: str) -> str:
    """An infobox, a link on every tenth word and a reference every hundred words."""
    words = text.split(" ")
    words[::10] = (f"[[{word}]]" if "\n" not in word else word for word in words[::10])
    words[99::100] = (word + REFERENCE for word in words[99::100])
    return f"{INFOBOX}{' '.join(words)}\n[[श्रेणी:लेख]]"


def dump(bench: Bench, articles: int) -> Path:
    records = bench.texts.articles(articles, ROW_WORDS)
    return bench.file(".xml.bz2", dump_of(page(r["id"], _marked_up(r["text"])) for r in records))


def saved_as(suffix: str, paths: list[Path]) -> list[Path]:
    """One call takes all the texts, since LibreOffice is slow to start."""
    folder = paths[0].parent
    profile = f"-env:UserInstallation={(folder / 'office').as_uri()}"
    options = [profile, "--headless", "--infilter=Text (encoded):UTF8", "--convert-to", suffix]
    subprocess.run(["soffice", *options, *paths], cwd=folder, check=True, capture_output=True)
    return [path.with_suffix(f".{suffix}") for path in paths]
