"""Each chapter's own figures, and where the longest copied runs lie."""

from dataclasses import dataclass

from milaan_engine.report import ugc_level
from milaan_store.reports.building import Report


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


def chapters_of(report: Report) -> list[ChapterFigures]:
    chapters = report.layout.chapters
    ranges = report.layout.word_ranges([(chapter.start, chapter.end) for chapter in chapters])
    found = []
    for (start, end, title, _), words in zip(chapters, ranges, strict=True):
        own = _share(*report.result.words_in(words))
        ugc = _share(*report.ugc.words_in(words)) if report.is_academic else None
        level = None if ugc is None else ugc_level(ugc)
        page, size = report.page_at(start), words.stop - words.start
        found.append(ChapterFigures(title, start, end, page, size, own, ugc, level))
    return found


def long_runs_of(report: Report) -> list[LongRun]:
    found = []
    for start, end, source, words in report.longest_runs:
        group = report.grouping.group_of(*report.layout.word_ranges([(start, end)]))
        titles = (one.title for one in report.layout.chapters if one.end > (start + end) / 2)
        passages = enumerate(report.result.passages, 1)
        number = next((n for n, one in passages if one.start < end and start < one.end), None)
        page = report.page_at(start)
        found.append(LongRun(start, end, words, source, group, next(titles, None), page, number))
    return found


def _share(matched: int, counted: int) -> float | None:
    return matched / counted if counted else None
