"""How often a match is put in the right citation group, on the theses in `sets/theses`.

There, ⟦group|words⟧ is a match. The matches are given, so the matcher plays no part.
"""

import re
from collections import Counter
from pathlib import Path

from milaan_engine.report import Layout, measure
from milaan_engine.report.groups import group_matches
from milaan_engine.results import Match

THESES = Path(__file__).parent / "sets" / "theses"
_MATCH = re.compile(r"⟦(\w+)\|(.*?)⟧")


def judged(marked: str) -> list[tuple[str, str, str]]:
    """Each match's right group, the one found, and its words."""
    first, *rest = _MATCH.split(marked)
    text, matches = first, []
    for words, after in zip(rest[1::3], rest[2::3], strict=True):
        matches.append(Match(len(text), len(text + words), 1, 0, 1, "copied", "P", 5.0, []))
        text += words + after
    layout = Layout(text)
    found = group_matches(layout, measure(layout, matches), lambda *_: False).groups
    return list(zip(rest[::3], found, rest[1::3], strict=True))


def report(folder: Path) -> None:
    print(f"\n{folder.name}")
    counts: Counter[str] = Counter()
    for path in sorted(folder.glob("*.txt")):
        for right, found, words in judged(path.read_text(encoding="utf-8")):
            is_uncited = "cited" not in right
            counts.update(all=1, right=right == found, uncited=is_uncited)
            counts.update(excused=is_uncited and "cited" in found)
            if right != found:
                print(f"{path.stem}: {right} taken for {found}: {words[:60]}")
    print(f"In the right group: {counts['right']} of {counts['all']}")
    print(f"Uncited, and called cited: {counts['excused']} of {counts['uncited']}")


if __name__ == "__main__":
    for name in ("tuning", "held-out"):
        report(THESES / name)
