"""How much of printed pages OCR recovers. Needs Chromium, and a folder of Devanagari fonts."""

import base64
import html
import json
import lzma
import re
import shutil
from itertools import islice
from pathlib import Path

import click
from benchmarks.reading import recall
from playwright.sync_api import sync_playwright

from milaan_engine.reading import Reading, read_bytes

STYLES = {
    "plain": "",
    "italic": "font-style:italic",
    "justified, with wide spaces": "text-align:justify;width:420px;word-spacing:14px",
    "two columns": "column-count:2;column-gap:40px",
    "white on colour": "color:white;background:#2e8b57",
    "small screenshot": "font-size:10px;width:330px",
    "English": "font-family:serif",
}


def paragraphs_with_numbers(corpus: Path, skip: int) -> list[str]:
    with lzma.open(corpus, "rt", encoding="utf-8") as records:
        texts = [json.loads(record)["text"] for record in islice(records, skip, skip + 900)]
    openings = (" ".join(text.split()[20:100]) for text in texts if len(text.split()) > 100)
    return [opening for opening in openings if re.search(r"\b1[0-9]+\b", opening)]


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--fonts", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--skip", default=1650, help="Records to pass over, for pages not seen before.")
def main(data: Path, fonts: Path, skip: int) -> None:
    hindi = iter(paragraphs_with_numbers(data / "corpora/wikipedia-hi.jsonl.xz", skip))
    english = iter(paragraphs_with_numbers(data / "corpora/books-en.jsonl.xz", skip))
    faces = [base64.b64encode(font.read_bytes()).decode() for font in sorted(fonts.rglob("*.ttf"))]
    click.echo("| Pages | Words | Five-word runs | Numbers | Warnings |\n|---|---|---|---|---|")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(device_scale_factor=1.5)
        for name, style in STYLES.items():
            truths, texts, warnings = [], [], 0
            for face in faces:
                truths.append(next(english if name == "English" else hindi))
                page.set_content(
                    f"<style>@font-face{{font-family:F;src:url(data:font/ttf;base64,{face})}}"
                    f"</style><div style='font:18px/1.6 F;width:700px;padding:30px;{style}'>"
                    f"{html.escape(truths[-1])}</div>"
                )
                page.evaluate("document.fonts.ready")
                [outcome] = read_bytes("a.png", page.locator("div").screenshot())
                texts.append(outcome.text if isinstance(outcome, Reading) else "")
                warnings += not isinstance(outcome, Reading) or bool(outcome.unchecked)
            text, truth = " ".join(texts), " ".join(truths)
            numbers = (" ".join(re.findall("[0-9]+", one)) for one in (text, truth))
            shares = recall(text, truth, 1), recall(text, truth, 5), recall(*numbers, 1)
            cells = " | ".join(f"{share:.1%}" for share in shares)
            click.echo(f"| {name} | {cells} | {warnings} of {len(faces)} |")


if __name__ == "__main__":
    main()
