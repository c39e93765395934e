"""The longest runs of copied words, which a small total must not hide."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from milaan_engine.report.figures import Matched
from milaan_engine.report.layout import Layout

LEAST_WORDS = 40
MOST_RUNS = 5


class CopiedRun(NamedTuple):
    start: int
    end: int
    source: int
    words: int


def longest_runs(
    layout: Layout, matches: Sequence[Matched], skipped: Collection[int] = ()
) -> list[CopiedRun]:
    """The longest first, quoted or not. `skipped` holds positions in the list of matches."""
    copies = [
        (match.source, (part.start, part.end))
        for at, match in enumerate(matches)
        if match.excluded is None and at not in skipped
        for part in ([match] if match.kind == "copied" else match.pairs)
        if part.kind == "copied"
    ]
    ranges = layout.word_ranges([span for _, span in copies])
    joined: dict[int, list[list[int]]] = defaultdict(list)
    for first, last, source in sorted(
        (w.start, w.stop, s) for w, (s, _) in zip(ranges, copies, strict=True)
    ):
        own = joined[source]
        if own and first <= own[-1][1]:
            own[-1][1] = max(own[-1][1], last)
        else:
            own.append([first, last])
    runs = [
        CopiedRun(int(layout.starts[first]), int(layout.ends[last - 1]), source, last - first)
        for source, own in joined.items()
        for first, last in own
        if last - first >= LEAST_WORDS
    ]
    longest: list[CopiedRun] = []
    for run in sorted(runs, key=lambda run: (-run.words, run.start)):
        # A second source of the same words is no second run.
        middle = (run.start + run.end) / 2
        if len(longest) < MOST_RUNS and not any(one.start <= middle < one.end for one in longest):
            longest.append(run)
    return longest
