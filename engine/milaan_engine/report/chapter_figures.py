"""Each chapter's own figures, and where the longest copied runs lie."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from milaan_engine.report.figures import Similarity
from milaan_engine.report.groups import Grouping
from milaan_engine.report.layout import Layout
from milaan_engine.report.longest import CopiedRun
from milaan_engine.report.ugc import ugc_level

PageAt = Callable[[int], int | None]


@dataclass(frozen=True, slots=True)
class ChapterFigures:
    """A share is None where none of the chapter's words is counted."""

    title: str
    start: int
    end: int
    page: int | None
    words: int
    similarity: float | None
    ugc_similarity: float | None
    ugc_level: int | None


@dataclass(frozen=True, slots=True)
class LongRun:
    """`passage` is the number of the first one that counts in it, if any does."""

    start: int
    end: int
    words: int
    source: int
    group: str
    chapter: str | None
    page: int | None
    passage: int | None


def chapter_figures(
    layout: Layout, result: Similarity, ugc: Similarity | None, page_at: PageAt
) -> list[ChapterFigures]:
    """`ugc` is None for a text that has no level."""
    ranges = layout.word_ranges([(chapter.start, chapter.end) for chapter in layout.chapters])
    found = []
    for (start, end, title, _), words in zip(layout.chapters, ranges, strict=True):
        own = _share(*result.words_in(words))
        ruled = _share(*ugc.words_in(words)) if ugc else None
        level = None if ruled is None else ugc_level(ruled)
        page, size = page_at(start), words.stop - words.start
        found.append(ChapterFigures(title, start, end, page, size, own, ruled, level))
    return found


def placed_runs(
    layout: Layout,
    result: Similarity,
    grouping: Grouping,
    runs: Sequence[CopiedRun],
    page_at: PageAt,
) -> list[LongRun]:
    found = []
    for start, end, source, words in runs:
        group = grouping.group_of(*layout.word_ranges([(start, end)]))
        title = next((one.title for one in layout.chapters if one.end > (start + end) / 2), None)
        passages = enumerate(result.passages, 1)
        number = next((n for n, one in passages if one.start < end and start < one.end), None)
        found.append(LongRun(start, end, words, source, group, title, page_at(start), number))
    return found


def _share(matched: int, counted: int) -> float | None:
    return matched / counted if counted else None
