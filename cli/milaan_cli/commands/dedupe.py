"""Cluster an archive of stories, and write it out without its duplicates."""

import gzip
import json
import lzma
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from milaan_cli.inputs import read_paths
from milaan_cli.stories import Line, print_cluster
from milaan_cli.terminal import complain, counted, note, print_json, progress_bar, warn
from milaan_engine.errors import MilaanError
from milaan_engine.model.setup import ensure_model
from milaan_engine.reading import Failure, Reading
from milaan_engine.settings import threads
from milaan_engine.stories.agencies import agencies_in
from milaan_engine.stories.dedupe import Cluster, Member, Story, dedupe
from milaan_engine.stories.kinds import KINDS
from milaan_engine.stories.records import field_of, has_id
from milaan_engine.stories.times import Published, published_time

OPENERS: dict[str, Any] = {".jsonl": open, ".jsonl.gz": gzip.open, ".jsonl.xz": lzma.open}


@click.command("dedupe")
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False, writable=True),
    help="Write the stories that are kept to this JSON Lines file (also .gz or .xz).",
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a story, in input order.")
def command(paths: tuple[Path, ...], output: Path | None, as_json: bool) -> None:
    """Cluster stories as duplicates, rewrites, translations and partial reuse.

    A story is dropped only if it duplicates one that is kept, changes no fact and adds nothing.
    The inputs are never changed, and nothing is added to the corpus.
    """
    if output:
        _require_usable(output, paths)
    ensure_model()
    inputs = _Inputs(paths)
    readings, stories = inputs.readings, inputs.stories
    with progress_bar() as bar:
        task = bar.add_task("Reading", total=None)

        def show(stage: str, done: int) -> None:
            bar.update(task, description=stage, completed=done, total=len(stories))

        clusters = dedupe(inputs, show, threads())
    members = {member.story: member for cluster in clusters for member in cluster}
    dropped = {number for number, member in members.items() if member.dropped}
    if output and readings:
        _write(output, (r for number, r in enumerate(readings) if number not in dropped))
    if as_json:
        firsts = {member.story: cluster[0].story for cluster in clusters for member in cluster}
        for number, story in enumerate(stories):
            member = members.get(number, Member(number))
            print_json(_as_json(readings, story, member, firsts.get(number, number)))
    else:
        for cluster in clusters:
            print_cluster([_line(readings, stories[member.story], member) for member in cluster])
            click.echo()
    note(_summary(len(readings), clusters, len(dropped), output))
    if inputs.failures:
        note(f"{counted(inputs.failures, 'input')} could not be read, and no output holds them.")
        raise SystemExit(1)


def _require_usable(output: Path, paths: Iterable[Path]) -> None:
    if not output.name.endswith(tuple(OPENERS)):
        raise click.BadParameter(f"End its name in {', '.join(OPENERS)}.", param_hint="--output")
    if not output.parent.is_dir():
        raise click.BadParameter(f"There is no folder {output.parent}.", param_hint="--output")
    if any(output.resolve().is_relative_to(path.resolve()) for path in paths):
        raise click.BadParameter("It lies among the inputs.", param_hint="--output")


class _Inputs:
    """Keeps what it has read."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._outcomes = read_paths(paths)
        self.readings: list[Reading] = []
        self.stories: list[Story] = []
        self.failures = 0

    def __iter__(self) -> Iterator[Story]:
        for one in self._outcomes:
            if isinstance(one, Failure):
                self.failures += 1
                complain(one.name, one.message)
                continue
            for passage in one.unchecked:
                warn(one.name, passage.reason)
            self.readings.append(one)
            self.stories.append(Story(one.text, field_of(one.metadata, "outlet"), _time(one)))
            yield self.stories[-1]


def _time(reading: Reading) -> Published | None:
    try:
        return published_time(reading.metadata)
    except MilaanError as error:
        warn(reading.name, error.message)
        return None


def _write(output: Path, readings: Iterable[Reading]) -> None:
    """The file gets its name last, so that a part of an archive is never taken for the whole."""
    opener = next(opener for ending, opener in OPENERS.items() if output.name.endswith(ending))
    partial = output.with_name(f".{output.name}.partial")
    try:
        with opener(partial, "wt", encoding="utf-8", errors="backslashreplace") as file:
            for reading in readings:
                named = {"id": reading.name} if has_id(reading) else {}
                record = named | reading.metadata | {"text": reading.text}
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
        partial.replace(output)
    except OSError as error:
        raise MilaanError(f"{output}: {error.strerror}", "unwritable") from error
    finally:
        partial.unlink(missing_ok=True)


def _line(readings: Sequence[Reading], story: Story, member: Member) -> Line:
    own = readings[member.story]
    line = Line(own.name, story.outlet, story.published, agencies_in(own.text, own.metadata))
    if member.relation and member.source is not None:
        source = readings[member.source]
        line.kind, line.source, line.dropped = member.relation.kind, source.name, member.dropped
        line.share = member.relation.later.share
        line.changed = [fact.quote(source.text, own.text) for fact in member.relation.changed]
    return line


def _as_json(
    readings: Sequence[Reading], story: Story, member: Member, first: int
) -> dict[str, Any]:
    line = _line(readings, story, member)
    return line.as_json() | {"cluster": readings[first].name, "dropped": line.dropped}


def _summary(stories: int, clusters: list[Cluster], dropped: int, output: Path | None) -> str:
    kinds = Counter(m.relation.kind for cluster in clusters for m in cluster if m.relation)
    found = ", ".join(f"{kinds[kind]:,} {kind}" for kind in KINDS)
    summary = f"Stories: {stories:,}. Clusters: {len(clusters):,} ({found})."
    if output and stories:
        return f"{summary} Dropped {dropped:,} and wrote {stories - dropped:,} to {output}."
    return f"{summary} --output would drop {dropped:,}."
