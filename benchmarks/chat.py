"""Times the chat and the report in Chromium, against a real `milaan serve` and the planted set."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle
from os import environ
from pathlib import Path

import click
from benchmarks.planted_set import PlantedSet
from playwright.sync_api import Page, sync_playwright
from tests.web.fixtures import Live, serving

from milaan_store.base import now
from milaan_store.chat.models import Conversation, Subject, Turn
from milaan_store.checks.models import Check
from milaan_store.corpus.models import Collection
from milaan_store.users.models import User

OPEN_CHATS = 50
# The pause between two polls of a chat that has waited 20 seconds.
POLL_SECONDS = 2
PAINTED = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def words_from(texts: list[str], count: int) -> str:
    """Whole lines of the texts, over again if they run out, up to about `count` words."""
    lines, words = [], 0
    for line in cycle(line for text in texts for line in text.splitlines()):
        if words >= count:
            break
        lines.append(" ".join(line.split()[: count - words]))
        words += len(line.split())
    return "\n".join(lines)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def show(title: str, times: list[float]) -> None:
    median, worst = statistics.median(times), max(times)
    click.echo(f"{title}: median {median:.3f} s, worst {worst:.3f} s of {len(times)}")


def send(page: Page, text: str) -> float:
    """From the press of Send until the card is on the page."""
    page.goto("/")
    page.evaluate("(text) => { document.getElementById('text').value = text; }", text)
    return page.evaluate(
        """() => new Promise((done) => {
            const started = performance.now();
            new MutationObserver(() => {
                if (document.querySelector(".result")) done((performance.now() - started) / 1000);
            }).observe(document.body, { childList: true, subtree: true });
            document.getElementById("send").click();
        })"""
    )


def time_thesis(page: Page, thesis: str) -> None:
    page.goto("/")
    file = {"name": "thesis.txt", "mimeType": "text/plain", "buffer": thesis.encode()}
    page.set_input_files("#files", [file])
    page.click("#send")
    click.echo(f"thesis, check: {seconds(page.locator('.result').wait_for):.1f} s")
    address = page.get_by_role("link", name="Open the report").get_attribute("href")

    def open_report() -> None:
        page.goto(address)
        page.evaluate(PAINTED)

    show("thesis, report opens", [seconds(open_report) for _ in range(5)])
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    open_report()
    metrics = {m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]}
    click.echo(f"thesis, the browser's processor time to open it: {metrics['TaskDuration']:.2f} s")
    click.echo(f"thesis, passages: {page.locator('.passage[id]').count()}")

    def choose() -> None:
        page.locator("#p1").click()
        page.locator("#chosen .sides").wait_for()

    def exclude() -> None:
        page.click("#ugc")
        page.locator("#cited_quotations:checked").wait_for()
        page.evaluate(PAINTED)

    def download(name: str) -> None:
        with page.expect_download():
            page.get_by_text(name, exact=True).click()

    click.echo(f"thesis, a passage opens: {seconds(choose):.2f} s")
    click.echo(f"thesis, an exclusion applies: {seconds(exclude):.2f} s")
    for name in ("JSON", "HTML", "PDF"):
        click.echo(f"thesis, {name} export: {seconds(lambda name=name: download(name)):.1f} s")


def time_beside_open_chats(page: Page, live: Live, user: User) -> None:
    with live.session() as session:
        # Not due until tomorrow, so the chats go on polling.
        check = Check(owner_id=user.id, name="waiting", due_at=now() + timedelta(days=1))
        session.add(check)
        session.flush()
        turns = [
            Turn(request="check", subjects=[Subject(check_id=check.id)]) for _ in range(OPEN_CHATS)
        ]
        chats = [Conversation(owner_id=user.id, turns=[turn]) for turn in turns]
        session.add_all(chats)
        session.commit()
    cookie = "; ".join(f"{c['name']}={c['value']}" for c in page.context.cookies())
    over = threading.Event()

    def get(path: str) -> None:
        with urllib.request.urlopen(
            urllib.request.Request(live.url + path, headers={"Cookie": cookie})
        ) as answer:
            answer.read()

    def poll(at: int) -> None:
        over.wait(POLL_SECONDS * at / OPEN_CHATS)
        while not over.wait(POLL_SECONDS):
            get(f"/chat/{chats[at].id}/turns")

    def other_page() -> list[float]:
        return [seconds(lambda: get("/collections")) for _ in range(200)]

    show("another page, alone", other_page())
    for at in range(OPEN_CHATS):
        threading.Thread(target=poll, args=(at,), daemon=True).start()
    time.sleep(2 * POLL_SECONDS)
    show(f"another page, beside {OPEN_CHATS} chats in mid-check", other_page())
    over.set()


@contextmanager
def signed_in(files: list[Path]) -> Iterator[tuple[Page, Live, User]]:
    """A member's browser, at a new server with this corpus."""
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as live:
        add = [sys.executable, "-m", "milaan_cli", "corpus", "add", *files]
        subprocess.run(add, env={**environ, "MILAAN_HOME": str(live.home)}, check=True)
        user = live.new_user()
        with live.session() as session:
            session.query(Collection).update({"shared_with_everyone": True})
            session.commit()
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=live.url, locale="en-IN")
            page.set_default_timeout(900_000)
            live.sign_in(page, user)
            yield page, live, user


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--large", is_flag=True, help="Search the large corpus.")
def main(data: Path, large: bool) -> None:
    planted = PlantedSet(data)
    texts = list(planted.submissions.values())
    with signed_in(planted.large_files if large else [planted.corpus_file]) as (page, live, user):
        # Each text is new to the worker, and the first only warms it up.
        essays = [words_from(texts[at : at + 5], 1000) for at in range(0, 55, 5)]
        show("1,000 words, send to result", [send(page, essay) for essay in essays][1:])
        time_thesis(page, words_from(texts, 100_000))
        time_beside_open_chats(page, live, user)


if __name__ == "__main__":
    main()
