"""Regions: some sentences of a document beside those of a source that the search points to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter

import numpy as np

from milaan_engine.document import Document, read_documents
from milaan_engine.results import Span
from milaan_engine.search.scope import Searcher, SourceWindow
from milaan_engine.search.sources import Sources

# In characters. A passage may go on past the windows that were found, and a summary far past them.
_MARGIN = 350
_SOURCE_MARGIN = 1_500
_SUMMARY_MARGIN = 4_000
# Longer reuse is aligned region by region, so that its cost follows its length.
_LONGEST = 3_500
_LONGEST_SOURCE = 6_000
# Most regions only share the subject. The strongest few are aligned, and of the others those with
# this strength, unless their sentences already lie in so many stronger ones.
_TRIED = 3
_STRENGTH_BY_RIVALS = (0.6, 1.5, 2.5)


@dataclass(frozen=True, eq=False)
class Region:
    document: Document
    sentences: range
    key: int
    source: Document
    source_sentences: range

    @property
    def span(self) -> Span:
        return self.document.span(self.sentences.start, self.sentences.stop)

    @property
    def source_span(self) -> Span:
        return self.source.span(self.source_sentences.start, self.source_sentences.stop)


def find_regions(
    document: Document, hits: dict[SourceWindow, float], searcher: Searcher, sources: Sources
) -> Iterator[Region]:
    """`hits` are places where the two texts resemble each other, with the strength of each."""
    spans = np.array(document.spans)
    strengths: dict[SourceWindow, float] = {}
    ordered = sorted(hits.items(), key=lambda hit: _place(hit[0]))
    for key, own in groupby(ordered, lambda hit: hit[0].key):
        strengths |= _merged(own, spans, searcher.sentence_spans(key))
    for text, windows in sources.each(_worth_aligning(strengths, len(spans)), attrgetter("key")):
        source_spans = searcher.sentence_spans(windows[0].key)
        for key, here, there in windows:
            if excerpt := _excerpt(text, source_spans, there, _SOURCE_MARGIN):
                here = _widened(here, spans, _MARGIN)
                yield Region(document, here, key, excerpt, range(len(excerpt)))


def _worth_aligning(strengths: dict[SourceWindow, float], count: int) -> Iterator[SourceWindow]:
    rivals = np.zeros(count, np.int64)
    for rank, window in enumerate(sorted(strengths, key=strengths.__getitem__, reverse=True)):
        own = rivals[window.sentences.start : window.sentences.stop]
        least = _STRENGTH_BY_RIVALS[min(own.min(), len(_STRENGTH_BY_RIVALS) - 1)]
        if rank < _TRIED or strengths[window] >= least:
            own += 1
            yield window


def with_more_source(region: Region, searcher: Searcher) -> Region:
    """As much as a summary may tell."""
    spans = searcher.sentence_spans(region.key)
    there = range(*np.searchsorted(spans[:, 0], region.source_span))
    excerpt = _excerpt(region.source.text, spans, there, _SUMMARY_MARGIN) or region.source
    return replace(region, source=excerpt, source_sentences=range(len(excerpt)))


def _excerpt(text: str, spans: np.ndarray, sentences: range, margin: int) -> Document | None:
    """None if the source was erased from the index since the search."""
    if not sentences:
        return None
    sentences = _widened(sentences, spans, margin)
    own = list(map(Span._make, spans[sentences.start : sentences.stop].tolist()))
    return read_documents([text], [own])[0] if own and all(span.end for span in own) else None


def _place(window: SourceWindow) -> tuple[int, int, int]:
    return window.key, window.sentences.start, window.source_sentences.start


def _merged(
    hits: Iterable[tuple[SourceWindow, float]], spans: np.ndarray, source_spans: np.ndarray
) -> dict[SourceWindow, float]:
    """One source's windows, with those that lie near one another on both sides as one."""
    merged: list[tuple[SourceWindow, float]] = []
    open_from = 0
    for window, strength in hits:
        start = spans[window.sentences.start, 0]
        for at in range(open_from, len(merged)):
            other, so_far = merged[at]
            if start - spans[other.sentences.start, 0] > _LONGEST:
                open_from = at + 1
                continue
            there = _hull(other.source_sentences, window.source_sentences)
            is_near = start - spans[other.sentences.stop - 1, 1] <= 2 * _MARGIN
            if is_near and _length(there, source_spans) <= _LONGEST_SOURCE:
                here = _hull(other.sentences, window.sentences)
                merged[at] = SourceWindow(window.key, here, there), so_far + strength
                break
        else:
            merged.append((window, strength))
    return dict(merged)


def _hull(a: range, b: range) -> range:
    return range(min(a.start, b.start), max(a.stop, b.stop))


def _length(sentences: range, spans: np.ndarray) -> int:
    return int(spans[sentences.stop - 1, 1] - spans[sentences.start, 0])


def _widened(sentences: range, spans: np.ndarray, margin: int) -> range:
    first = np.searchsorted(spans[:, 1], spans[sentences.start, 0] - margin)
    last = np.searchsorted(spans[:, 0], spans[sentences.stop - 1, 1] + margin)
    return range(first, last)
