"""A text's words and the regions that exclusions can remove, each found once."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from milaan_engine.report.attribution import Attribution, find_attribution
from milaan_engine.report.chapters import Chapter, find_chapters, find_preface
from milaan_engine.report.notes import Note, find_notes
from milaan_engine.report.quotations import find_quotations
from milaan_engine.report.sections import (
    find_acknowledgements,
    find_contents,
    find_equations,
    find_references,
    is_entry,
)
from milaan_engine.results import Span
from milaan_engine.text.outline import Element
from milaan_engine.text.words import word_spans

_FINDERS: dict[str, Callable[["Layout"], list[Span]]] = {
    "references": lambda layout: layout.references + layout.citing_notes,
    "acknowledgements": lambda layout: find_acknowledgements(layout.text),
    "front_matter": lambda layout: layout.contents + find_preface(layout.text, layout.chapters),
    "equations": lambda layout: find_equations(layout.text),
    "cited_quotations": lambda layout: layout.attribution.cited_quotations,
    "quotations": lambda layout: find_quotations(layout.text) + layout.attribution.cited_quotations,
}


def runs_of(words: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The first word and the end of each run of true ones."""
    return np.flatnonzero(np.diff(words, prepend=False, append=False)).reshape(-1, 2)


class Layout:
    """Keep one to measure the same text under several sets of exclusions."""

    def __init__(self, text: str, outline: Sequence[Element] = ()) -> None:
        self.text: str = text
        self.outline = outline
        spans = np.array(word_spans(text), dtype=np.int64).reshape(-1, 2)
        self.starts = np.ascontiguousarray(spans[:, 0])
        self.ends = np.ascontiguousarray(spans[:, 1])
        self._regions: dict[str, NDArray[np.bool_]] = {}

    @cached_property
    def references(self) -> list[Span]:
        return find_references(self.text)

    @cached_property
    def contents(self) -> list[Span]:
        return find_contents(self.text)

    @cached_property
    def notes(self) -> list[Note]:
        return find_notes(self.text, self.outline)

    @cached_property
    def citing_notes(self) -> list[Span]:
        """The footnotes that are a reference and no more."""
        citing = (note.span for note in self.notes if note.cites)
        return [span for span in citing if is_entry(self.text[slice(*span)])]

    @cached_property
    def attribution(self) -> Attribution:
        return find_attribution(self.text, self.outline, self.references, self.notes)

    @cached_property
    def chapters(self) -> list[Chapter]:
        return find_chapters(self.text, self.outline, self.contents)

    def __len__(self) -> int:
        return len(self.starts)

    def word_ranges(self, spans: Sequence[tuple[int, int]]) -> list[slice]:
        """For each span of characters, the words that it touches."""
        firsts = np.searchsorted(self.ends, [start for start, _ in spans], side="right")
        lasts = np.searchsorted(self.starts, [end for _, end in spans], side="left")
        return [slice(*pair) for pair in zip(firsts.tolist(), lasts.tolist(), strict=True)]

    def mask(self, spans: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
        """True for the words that lie in any of the spans."""
        mask = np.zeros(len(self), dtype=bool)
        for words in self.word_ranges(spans):
            mask[words] = True
        return mask

    def region(self, name: str) -> NDArray[np.bool_]:
        """True for the words in one of `REGIONS`."""
        if name not in self._regions:
            self._regions[name] = self.mask(_FINDERS[name](self))
        return self._regions[name]
