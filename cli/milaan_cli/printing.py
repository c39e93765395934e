"""A report for a person at a terminal."""

from collections.abc import Sequence
from typing import Any

import click

from milaan_cli.terminal import coloured, counted, one_line
from milaan_engine.exclusions import percent

COLOURS = {"copied": "red", "reworded": "yellow", "translated": "cyan"}
EXCERPT_CHARACTERS = 240


def print_report(report: dict[str, Any], source_texts: Sequence[str]) -> None:
    name = click.style(one_line(report["document"]), bold=True)
    if not report["documents_searched"]:
        click.echo(f"{name}: nothing to compare it with yet")
        return
    shares = [
        click.style(f"{percent(share)}% {kind}", fg=COLOURS[kind])
        for kind, share in report["shares"].items()
        if share
    ]
    total = click.style(f"{percent(report['similarity'])}% similar", bold=True)
    searched = f"{counted(report['documents_searched'], 'document')} searched"
    saved = f"; saved as check {report['id']}" if report["id"] else ""
    click.echo(f"{name}: {total}{f' ({_listed(shares)})' if shares else ''}; {searched}{saved}")
    for number, (position, rivals) in enumerate(_passages(report["matches"]), 1):
        _print_match(number, report["text"], report["matches"][position], source_texts[position])
        if rivals:
            click.secho(one_line(f"     also in {_listed(rivals)}"), dim=True)
    click.echo()


def _listed(items: Sequence[str]) -> str:
    return ", ".join(items)


def _passages(matches: list[dict[str, Any]]) -> list[tuple[int, list[str]]]:
    """The best match of each passage, in the order of the text, with its runner-up sources."""
    best: dict[int, list[str]] = {}
    owners: dict[int, int] = {}
    for position, match in enumerate(matches):
        if match["excluded"]:
            continue
        places = range(match["start"], match["end"])
        taken = [owners[place] for place in places if place in owners]
        if len(taken) < len(places) / 2:
            best[position] = []
            owners |= dict.fromkeys(places, position)
        elif match["source"] not in (None, matches[taken[0]]["source"], *best[taken[0]]):
            best[taken[0]].append(match["source"])
    return sorted(best.items(), key=lambda item: matches[item[0]]["start"])


def _print_match(number: int, text: str, match: dict[str, Any], source_text: str) -> None:
    kind = click.style(match["kind"], fg=COLOURS[match["kind"]], bold=True)
    line = text.count("\n", 0, match["start"]) + 1
    changes = f", changed: {_listed(match['changes'])}" if match["changes"] else ""
    source = one_line(match["source"] or "a deleted source")
    verdict = f"{match['label']}, {match['score']:.1f}/5{changes}"
    click.echo(f"{number:>3}. line {line}: {kind} from {source} ({verdict})")
    click.echo(f"     here:   {_excerpt(text, match, 'a', match['start'], match['end'])}")
    there = _excerpt(source_text, match, "b", match["source_start"], match["source_end"])
    click.echo(f"     source: {there}")


def _excerpt(text: str, match: dict[str, Any], side: str, start: int, end: int) -> str:
    """With the linked words in colour. A long one is cut between words."""
    is_cut = end - start > EXCERPT_CHARACTERS
    if is_cut:
        space = text.rfind(" ", start, start + EXCERPT_CHARACTERS)
        end = space if space > start else start + EXCERPT_CHARACTERS
    linked = {tuple(link[side]): COLOURS[match["kind"]] for link in match["links"]}
    return coloured(text, linked, start, end) + (" …" if is_cut else "")


def print_summary(results: Sequence[tuple[str, float | None]]) -> None:
    """The most similar first; what could not be checked last."""
    click.secho("Summary", bold=True)
    for name, similarity in sorted(results, key=lambda r: 1 if r[1] is None else -r[1]):
        figure = "not checked" if similarity is None else f"{percent(similarity)}%"
        click.echo(f"{figure:>12}  {one_line(name)}")
