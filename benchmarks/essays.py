"""Derived texts caught and honest ones flagged: python -m benchmarks.essays --data FOLDER

The corpus is Hindi Wikipedia, the English texts and the news stories. Only totals are printed,
because `sets/subjects.jsonl` is set aside for measuring.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
from benchmarks.checking import (
    DATA,
    Texts,
    add,
    at_home,
    check,
    json_lines,
    json_output,
    print_table,
    share,
)
from benchmarks.news_stories import news_stories
from benchmarks.planted_set import Report
from fitting.data import records
from fitting.subjects import Subject, source_texts

CAUGHT_FROM, FLAGGED_OVER = 0.5, 0.1
PARTS = ("essays", "halves", "news")
SUBJECTS = click.option(
    "--subjects",
    "subjects_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=Path(__file__).parent / "sets/subjects.jsonl",
    help="Another file of subjects.",
)


class Essay(NamedTuple):
    text: str
    is_derived: bool
    # The rows of the table that it counts in.
    groups: tuple[str, ...]

    def is_reported(self, similarity: float) -> bool:
        return similarity >= CAUGHT_FROM if self.is_derived else similarity > FLAGGED_OVER


class Halves(NamedTuple):
    text: str
    taken: range
    own: range


def essays_of(subjects: list[Subject]) -> dict[str, Essay]:
    essays = []
    for subject in subjects:
        for row in subject["derived"]:
            languages = f"languages: {subject['language']} to {row['language']}"
            essays.append(Essay(row["text"], True, ("all", f"style: {row['style']}", languages)))
        for row in subject["honest"]:
            essays.append(Essay(row["text"], False, ("all", f"voice: {row['voice']}")))
    return {f"essay-{number}": essay for number, essay in enumerate(essays)}


def halves_of(subjects: list[Subject]) -> Iterator[Halves]:
    """Each derived text but the summaries, before or after an honest one of its language."""
    chance = random.Random(0)
    for subject in subjects:
        for derived in subject["derived"]:
            hosts = [row for row in subject["honest"] if row["language"] == derived["language"]]
            if hosts and derived["style"] != "summary":
                order = chance.choice([1, -1])
                first, second = [derived["text"], chance.choice(hosts)["text"]][::order]
                text = f"{first}\n\n{second}"
                spans = range(len(first)), range(len(text) - len(second), len(text))
                yield Halves(text, *spans[::order])


def measure_essays(subjects: list[Subject]) -> None:
    essays = essays_of(subjects)
    reports = check({name: essay.text for name, essay in essays.items()})
    for is_derived, head in (
        (True, ("Derived texts", f"Similarity of {CAUGHT_FROM:.0%} or more")),
        (False, ("Honest texts", f"Similarity over {FLAGGED_OVER:.0%}")),
    ):
        groups = defaultdict(list)
        for name, essay in essays.items():
            for group in essay.groups if essay.is_derived == is_derived else ():
                groups[group].append(essay.is_reported(reports[name]["similarity"]))
        print_table(head, ((name, share(sum(of), len(of))) for name, of in sorted(groups.items())))


def measure_halves(subjects: list[Subject]) -> None:
    texts = {f"halves-{number}": each for number, each in enumerate(halves_of(subjects))}
    reports = check({name: each.text for name, each in texts.items()})
    counted, total = Counter[str](), Counter[str]()
    for name, halves in texts.items():
        if len(reports[name]["text"]) != len(halves.text):
            click.echo(f"{name} was read at another length, which shifts its halves", err=True)
        characters = _counted_characters(reports[name])
        for half, span in (("taken half", halves.taken), ("own half", halves.own)):
            counted[half] += len(characters.intersection(span))
            total[half] += len(span)
    rows = ((half, f"{counted[half] / total[half]:.1%}") for half in total)
    print_table((f"{len(texts)} half-and-half texts", "Characters counted"), rows)


def _counted_characters(report: Report) -> set[int]:
    matches = (match for match in report["matches"] if not match["excluded"])
    return {at for match in matches for at in range(match["start"], match["end"])}


def measure_news(data: Path, count: int) -> None:
    stories = news_stories(data)
    with at_home():
        with json_lines(stories) as path:
            rows = json_output("dedupe", path)
        related = {row[key] for row in rows if row["source"] for key in ("id", "source")}
        others: Texts = {story["id"]: story["text"] for story in stories}
        # All are shuffled, so that two commits that relate a few differently share most of it.
        shuffled = random.Random(0).sample(list(others), len(others))
        originals = (name for name in shuffled if name not in related)
        sample = {name: others.pop(name) for name in islice(originals, count)}
        add(others)
        reports = check(sample, apart=False)
    flagged = sum(report["similarity"] > FLAGGED_OVER for report in reports.values())
    title = f"a sample of the {len(stories) - len(related)} that `dedupe` relates to no other"
    head = "Real news stories", f"Similarity over {FLAGGED_OVER:.0%}"
    print_table(head, [(title, share(flagged, len(sample)))])


@click.command(help=__doc__)
@DATA
@SUBJECTS
@click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    help="Load the corpus into this MILAAN_HOME and keep it. One that has a database is reused.",
)
@click.option("--stories", default=100, show_default=True, help="The size of the news sample.")
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def main(
    data: Path, subjects_file: Path, home: Path | None, stories: int, parts: tuple[str, ...]
) -> None:
    parts = parts or PARTS
    subjects = list(records(subjects_file))
    if {"essays", "halves"} & set(parts):
        with at_home(home):
            if not (home and (home / "milaan.db").exists()):
                add(source_texts(data))
            if "essays" in parts:
                measure_essays(subjects)
            if "halves" in parts:
                measure_halves(subjects)
    if "news" in parts:
        measure_news(data, stories)


if __name__ == "__main__":
    main()
