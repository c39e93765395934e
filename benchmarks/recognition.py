"""How the chat takes messages that it was not fitted on, and how soon it answers them.

`sets/README.md` gives the format of the messages. Without `--misses` it prints totals only, so
that whoever improves the recogniser need never see one.
"""

import shutil
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import click
from benchmarks.chat import show
from fitting.data import HELD_OUT_TRANSLATIONS, records
from playwright.sync_api import sync_playwright
from tests.web.fixtures import serving

from milaan_web.chat.registry import all_requests
from milaan_web.chat.understanding.listening import UNSURE, Listener
from milaan_web.chat.understanding.message import understand

MESSAGES = Path(__file__).parent / "sets" / "chat-messages.jsonl"
COLLECTIONS = ["Hindi Wikipedia", "Class 10", "Class 11"]
RIGHT, HARMLESS, HARMFUL = "right", "wrong, and changes nothing", "wrong, and changes data"
# These start a check, whose time is not the chat's.
UNTIMED = {"check", "retry", "only", "everywhere", "compare", "examples", "try-example"}
SEND = """() => new Promise((done) => {
    const turns = () => document.querySelectorAll(".turn").length;
    const [started, before] = [performance.now(), turns()];
    new MutationObserver(() => {
        if (turns() > before) done((performance.now() - started) / 1000);
    }).observe(document.body, { childList: true, subtree: true });
    document.getElementById("send").click();
})"""


@dataclass
class Labelled:
    text: str
    request: str | list[str] | None = None
    language: str = "any"
    attached: bool = False
    also: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    checked: str | None = None

    @property
    def meant(self) -> list[str]:
        return [self.request] if isinstance(self.request, str) else self.request or []


def outcome(message: Labelled) -> tuple[str, list[str]]:
    """And the requests that it was taken for."""
    requests = all_requests()
    listener = Listener(requests, message.attached, [*COLLECTIONS, *message.names])
    understood = understand(message.text, listener)
    taken = [heard.request for heard in understood.asked]
    asked = [requests[name] for name in taken if name != UNSURE]
    wanted = {*message.meant, *message.also, *["check"] * message.attached}
    unwanted = [one for one in asked if wanted.isdisjoint((one.name, one.family))]
    if any(one.changes or (message.attached and one.keeps_files) for one in unwanted):
        return HARMFUL, taken
    if UNSURE in taken:
        return "asks", taken
    if not asked and not (wanted & {"check"} or not message.meant):
        return "checked as a text", taken
    if message.checked is not None and understood.text != message.checked.strip():
        return "checks other words than the text", taken
    is_whole = len(asked) >= len({*message.meant} - {"check"})
    is_right = is_whole and not any(one.name != "check" or not understood.text for one in unwanted)
    return RIGHT if is_right and (message.meant or not asked) else HARMLESS, taken


def share(title: str, count: int, outcomes: Counter[str]) -> None:
    rest = ", ".join(f"{name} {n}" for name, n in outcomes.most_common())
    click.echo(f"{title}: {count} of {outcomes.total()}, {count / outcomes.total():.2%} ({rest})")


def show_texts(title: str, outcomes: Counter[str]) -> None:
    share(f"{title} taken for a request", outcomes[HARMLESS] + outcomes[HARMFUL], outcomes)


def public_sentences(data: Path) -> dict[str, set[str]]:
    """Sets of which the fit has no sentence."""
    news = [
        row
        for row in records(data / "pairs/parallel-hi-en.jsonl")
        if row["from"].startswith(HELD_OUT_TRANSLATIONS)
    ]
    found = {f"NTREX {side}": {row[side] for row in news} for side in ("hi", "en")}
    # The English sets overlap, and each leaves out what an earlier one has.
    seen = _sentences(data, "stsb-en-train")
    for name in ("stsb-hi-test", "stsb-en-test", "stsb-en-dev", "mrpc-en-train", "semrel-hi"):
        found[name] = _sentences(data, name) - seen
        seen |= found[name]
    return found


def _sentences(data: Path, name: str) -> set[str]:
    return {pair[side] for pair in records(data / f"pairs/{name}.jsonl") for side in "ab"}


def time_answers(texts: list[str]) -> None:
    """In Chromium, in one growing chat about the example essay."""
    with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as live:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=live.url, locale="en-IN")
            page.set_default_timeout(600_000)
            live.sign_in(page, live.new_user())
            page.fill("#text", "try it with an example essay")
            page.click("#send")
            page.wait_for_selector(".result")
            times = []
            for text in texts:
                page.wait_for_selector("[data-pending]", state="detached")
                page.fill("#text", text)
                times.append(page.evaluate(SEND))
        show("from Send to the answer", times)


@click.command()
@click.option("--messages", type=click.Path(exists=True, path_type=Path), default=MESSAGES)
@click.option("--data", type=click.Path(exists=True, path_type=Path), help="Also its sentences.")
@click.option("--timed", default=30, help="How many of the requests to time; 0 for none.")
@click.option("--misses", is_flag=True, help="Print each message that was not understood.")
def main(messages: Path, data: Path | None, timed: int, misses: bool) -> None:
    rows = [Labelled(**row) for row in records(messages)]
    known = {name for one in all_requests().values() for name in (one.name, one.family)}
    if unknown := {name for row in rows for name in (*row.meant, *row.also)} - known:
        raise click.ClickException(f"The chat has no request {', '.join(sorted(unknown))}.")

    by_language: dict[str, Counter[str]] = defaultdict(Counter)
    texts: Counter[str] = Counter()
    for row in rows:
        found, taken = outcome(row)
        (by_language[row.language] if row.meant else texts)[found] += 1
        if misses and found != RIGHT:
            click.echo(f"{found}: {row.text!r} meant {row.meant}, taken for {taken}")
    for language, outcomes in sorted(by_language.items()):
        share(f"understood at once, {language}", outcomes[RIGHT], outcomes)
    everything = sum(by_language.values(), texts)
    share("wrongly understood and stored data changed", everything[HARMFUL], everything)
    if texts:
        show_texts("pasted texts", texts)
    for name, sentences in public_sentences(data).items() if data else ():
        show_texts(f"sentences of {name}", Counter(outcome(Labelled(s))[0] for s in sentences))

    plain = [r.text for r in rows if r.meant and not r.attached and UNTIMED.isdisjoint(r.meant)]
    if chosen := Random(0).sample(plain, min(timed, len(plain))):
        time_answers(chosen)


if __name__ == "__main__":
    main()
