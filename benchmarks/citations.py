"""How often a match is put in the right citation group, on the theses in `sets/theses`.

There, ⟦group|words⟧ is a match. The matches are given, so the matcher plays no part. A `.txt`
extract is taken as it is. An `.md` one is read from a Word file, and from LibreOffice's PDF of it.
"""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import cycle
from pathlib import Path

import click
from benchmarks.thesis_files import LOOKS, as_docx, print_pdfs

from milaan_engine.reading import Reading, read_bytes
from milaan_engine.report import Layout, measure
from milaan_engine.report.groups import group_matches
from milaan_engine.results import Match
from milaan_engine.text.words import split_words

THESES = Path(__file__).parent / "sets" / "theses"
_MATCH = re.compile(r"⟦(\w+)\|(.*?)⟧")
_NOTES = re.compile(r"\^\^?\[[^\]]*\]|[\^{}]")
# More words than this within a match are a page's footnotes.
_MISREAD_WORDS = 3


def judged(marked: str, reading: Reading) -> list[tuple[str, str, str]]:
    """Each match's right group, the one found, and its words."""
    first, *rest = _MATCH.split(_NOTES.sub("", marked))
    words, read = split_words(first), split_words(reading.text)
    ranges = []
    for own, after in zip(map(split_words, rest[1::3]), map(split_words, rest[2::3]), strict=True):
        ranges.append(range(len(words), len(words) + len(own)))
        words += own + after
    aligned = SequenceMatcher(None, [w.fold for w in words], [w.fold for w in read], False)
    places = {a + at: b + at for a, b, size in aligned.get_matching_blocks() for at in range(size)}
    spans = [_longest_piece([places[at] for at in own if at in places]) for own in ranges]
    matches = [Match(read[a].start, read[b].end, 1, 0, 1, "copied", "P", 5.0, []) for a, b in spans]
    layout = Layout(reading.text, reading.outline)
    found = group_matches(layout, measure(layout, matches), lambda *_: False).groups
    return list(zip(rest[::3], found, rest[1::3], strict=True))


def _longest_piece(places: list[int]) -> tuple[int, int]:
    pieces = [places[:1]]
    for place in places[1:]:
        if place - pieces[-1][-1] > _MISREAD_WORDS:
            pieces.append([])
        pieces[-1].append(place)
    longest = max(pieces, key=len)
    return longest[0], longest[-1]


def readings(extracts: Path, files: Path) -> Iterator[tuple[str, str, Reading]]:
    """Each with its form and its marked text."""
    for path in sorted(extracts.glob("*.txt")):
        marked = path.read_text(encoding="utf-8")
        yield "text", marked, Reading(path.name, _MATCH.sub(r"\2", marked))
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(extracts.glob("*.md"))}
    for (name, marked), look in zip(texts.items(), cycle(LOOKS)):
        (files / f"{name}.docx").write_bytes(as_docx(_MATCH.sub(r"\2", marked), look))
    print_pdfs(files)
    for form in ("docx", "pdf"):
        for name, marked in texts.items():
            (reading,) = read_bytes(f"{name}.{form}", (files / f"{name}.{form}").read_bytes())
            assert isinstance(reading, Reading), reading
            yield form, marked, reading


@click.command()
@click.option(
    "--tuning", is_flag=True, help="The extracts that the rules were tuned on, and misses."
)
def main(tuning: bool) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as files:
        extracts = THESES / ("tuning" if tuning else "held-out")
        for form, marked, reading in readings(extracts, Path(files)):
            for right, found, words in judged(marked, reading):
                is_uncited = "cited" not in right
                counts[form].update(all=1, right=right == found, uncited=is_uncited)
                counts[form].update(excused=is_uncited and "cited" in found)
                if tuning and right != found:
                    click.echo(f"{reading.name}: {right} taken for {found}: {words[:60]}")
    for form, own in counts.items():
        click.echo(
            f"{form}: {own['right']} of {own['all']} in the right group; "
            f"{own['excused']} of {own['uncited']} uncited are called cited"
        )


if __name__ == "__main__":
    main()
