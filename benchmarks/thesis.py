"""Times a Hindi thesis in PDF, from its upload to its marked pages, in Chromium."""

from html import escape
from pathlib import Path

import click
from benchmarks.chat import PAINTED, seconds, send, show, signed_in, words_from
from benchmarks.planted_set import PlantedSet
from playwright.sync_api import Page

# More than a page holds, so that the PDF can be cut to its length.
WORDS_A_PAGE, CHAPTERS = 520, 6
STYLE = "body { font: 12pt/1.9 'Noto Serif Devanagari'; } h1 { break-before: page; }"


def thesis_html(texts: list[str], words: int) -> str:
    lines = words_from(texts, words).splitlines()
    size = -(-len(lines) // CHAPTERS)
    body = "".join(
        f"<h1>अध्याय {at // size + 1}</h1>" * (at % size == 0) + f"<p>{escape(line)}</p>"
        for at, line in enumerate(lines)
    )
    return f"<style>{STYLE}</style>{body}"


def printed(page: Page, html: str, pages: int) -> bytes:
    sheet = page.context.browser.new_page()
    sheet.set_content(html)
    margin = dict.fromkeys(("top", "right", "bottom", "left"), "2.5cm")
    return sheet.pdf(format="A4", margin=margin, page_ranges=f"1-{pages}")


def time_thesis(page: Page, pdf: bytes) -> None:
    def check_and_show() -> None:
        page.goto("/")
        page.set_input_files(
            "#files", [{"name": "t.pdf", "mimeType": "application/pdf", "buffer": pdf}]
        )
        page.click("#send")
        page.goto(page.get_by_role("link", name="Open the report").get_attribute("href") + "/pages")
        page.locator(".sheet .passage").first.wait_for(state="attached")
        page.locator("[data-mapping]").wait_for(state="detached")

    def opens(address: str) -> float:
        return seconds(lambda: (page.goto(address), page.evaluate(PAINTED)))

    def download(name: str) -> None:
        with page.expect_download():
            page.get_by_text(name, exact=True).click()

    click.echo(f"read, checked and shown on its pages: {seconds(check_and_show):.1f} s")
    counts = [
        page.locator(what).count() for what in (".sheet", ".passage[id]", ".document .warning a")
    ]
    click.echo("{} pages; {} passages are on them, and {} are not placed".format(*counts))
    address = page.url
    show("the pages open", [opens(address) for _ in range(5)])
    show("the report opens", [opens(address.removesuffix("/pages")) for _ in range(5)])
    for name in ("PDF", "Marked pages"):
        click.echo(f"{name}: exported in {seconds(lambda name=name: download(name)):.1f} s")


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--pages", default=300, show_default=True)
def main(data: Path, pages: int) -> None:
    planted = PlantedSet(data)
    texts = list(planted.submissions.values())
    with signed_in([planted.corpus_file]) as (page, _, _):
        # The worker loads its models.
        send(page, texts[0])
        time_thesis(page, printed(page, thesis_html(texts, pages * WORDS_A_PAGE), pages))


if __name__ == "__main__":
    main()
