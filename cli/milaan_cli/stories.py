"""Printing clusters of stories, for `dedupe` and `newsroom` alike."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

import click

from milaan_cli.terminal import coloured, one_line
from milaan_engine.results import Span
from milaan_engine.stories.kinds import QuotedFact
from milaan_engine.stories.times import Published


@dataclass(slots=True)
class Line:
    """One story of a cluster."""

    name: str
    outlet: str | None
    published: Published | None
    agencies: list[str]
    kind: str | None = None
    source: str | None = None
    share: float | None = None
    changed: list[QuotedFact] = field(default_factory=list)
    dropped: bool = False

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.name,
            "outlet": self.outlet,
            "published": self.published and self.published.isoformat(),
            "agencies": self.agencies,
            "kind": self.kind,
            "source": self.source,
            "share": self.share and round(self.share, 3),
            "changes": sorted({change for fact in self.changed for change in fact.changes}),
            "changed": [asdict(fact) for fact in self.changed],
        }


def written_time(published: Published | None) -> str | None:
    if isinstance(published, datetime):
        return published.isoformat(" ", "minutes")
    return published.isoformat() if published else None


def print_cluster(lines: Sequence[Line]) -> None:
    for number, line in enumerate(lines):
        about = ", ".join(filter(None, [line.outlet, written_time(line.published), *line.agencies]))
        heading = click.style(one_line(line.name), bold=not number)
        heading += one_line(f" ({about})" if about else "")
        if line.kind:
            verb = "partial reuse" if line.kind == "partial" else line.kind
            heading += one_line(f": {verb} of {line.source}, {line.share:.0%} shared")
        click.echo(("  " if number else "") + heading + (", dropped" if line.dropped else ""))
        for fact in line.changed:
            click.secho(f"    changed {', '.join(fact.changes)}:", fg="yellow")
            click.echo(f"      - {_marked(fact.source_text, fact.source_words)}")
            click.echo(f"      + {_marked(fact.text, fact.words)}")


def _marked(sentence: str, words: list[Span]) -> str:
    return coloured(sentence, dict.fromkeys(words, "yellow"), 0, len(sentence))
