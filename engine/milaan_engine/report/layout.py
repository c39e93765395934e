"""A text's words and the regions that exclusions can remove, each found once."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from milaan_engine.report.quotations import find_quotations
from milaan_engine.report.sections import find_acknowledgements, find_references
from milaan_engine.results import Span
from milaan_engine.text.words import word_spans

# Each name is also a field of Exclusions.
REGION_FINDERS: dict[str, Callable[[str], list[Span]]] = {
    "references": find_references,
    "acknowledgements": find_acknowledgements,
    "quotations": find_quotations,
}


class Layout:
    """Keep one to measure the same text under several sets of exclusions."""

    def __init__(self, text: str) -> None:
        self.text = text
        spans = np.array(word_spans(text), dtype=np.int64).reshape(-1, 2)
        self.starts = np.ascontiguousarray(spans[:, 0])
        self.ends = np.ascontiguousarray(spans[:, 1])
        self._regions: dict[str, NDArray[np.bool_]] = {}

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
        """True for the words in quotations, references or acknowledgements."""
        if name not in self._regions:
            self._regions[name] = self.mask(REGION_FINDERS[name](self.text))
        return self._regions[name]
