"""How the chat takes phrasings that it was not built from, and sentences that are no request."""

import json
import tomllib
from collections import Counter
from pathlib import Path

import click

from milaan_web.chat.recognition import recognise

PHRASINGS = Path(__file__).parent / "sets" / "requests.toml"
COLLECTIONS = ["Hindi Wikipedia", "Class 10", "Class 11"]


def outcome(message: str, meant: str) -> str:
    found = recognise(message, COLLECTIONS)
    if found.kind == "request":
        return "right" if found.request == meant else "wrong request"
    if found.kind == "text":
        return "right" if meant == "text" else "checked as a text"
    return "asks, offering it" if found.request == meant else "asks"


def show(title: str, outcomes: Counter[str]) -> None:
    total = outcomes.total()
    shares = ", ".join(f"{name} {n} ({n / total:.1%})" for name, n in outcomes.most_common())
    click.echo(f"{title} ({total}): {shares}")


@click.command()
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    overall: Counter[str] = Counter()
    for language, requests in tomllib.loads(PHRASINGS.read_text(encoding="utf-8")).items():
        outcomes = Counter(outcome(said, meant) for meant in requests for said in requests[meant])
        show(language, outcomes)
        overall += outcomes
    show("all requests", overall)
    for name in ("dpil-hi", "semrel-hi", "stsb-en-test"):
        lines = (data / "pairs" / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
        sentences = {pair[side] for pair in map(json.loads, lines) for side in "ab"}
        show(f"sentences of {name}", Counter(outcome(sentence, "text") for sentence in sentences))


if __name__ == "__main__":
    main()
