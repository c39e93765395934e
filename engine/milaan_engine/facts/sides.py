"""One sentence of an aligned pair: its words, its clauses and where each word is linked."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property

import regex

from milaan_engine.languages import ENGLISH, LANGUAGES, Language, language_of_word
from milaan_engine.results import Link
from milaan_engine.text.stems import stem
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import split_words

_PAUSE = regex.compile(r"[,;:।॥|!?—–]|\s-|-\s")
_CONJUNCTIONS = folded("""
और लेकिन परंतु किंतु मगर बल्कि जबकि क्योंकि इसलिए ताकि कि जो जिसे जिसने जिससे जिसमें जिन्हें जिन्होंने जब तब
अगर यदि हालाँकि तथा and but because while whereas although though which who that if when unless
""")
# After one of these, पर is "but" and तो is "then".
_CLAUSE_FINAL = folded("है हैं था थी थे हूँ हो हुआ हुई गया गई किया आया सका दिया होगा")
_AFTER_VERB = folded("पर तो")


class Side:
    """Words are known by position. `partners[i]` are the other side's words linked to word i."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = split_words(text)
        self.folds = [word.fold for word in self.words]
        self.partners: list[set[int]] = [set() for _ in self.words]
        self._starts = [word.start for word in self.words]

    def position(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def fold(self, at: int) -> str:
        """Empty beyond either end."""
        return self.folds[at] if 0 <= at < len(self.folds) else ""

    def stem(self, at: int) -> str:
        return stem(self.folds[at])

    def gap_before(self, at: int) -> str:
        return self.text[self.words[at - 1].end if at else 0 : self.words[at].start]

    def content(self, positions: Iterable[int]) -> list[int]:
        return [at for at in positions if not is_stop_word(self.folds[at])]

    def linked_to(self, positions: Iterable[int]) -> set[int]:
        return {partner for at in positions for partner in self.partners[at]}

    @cached_property
    def stems(self) -> set[str]:
        return set(map(stem, self.folds))

    @cached_property
    def language(self) -> Language:
        """That of more than half the words, or else English."""
        found = list(map(language_of_word, self.folds))
        return next((one for one in LANGUAGES if 2 * found.count(one) > len(found)), ENGLISH)

    @cached_property
    def clauses(self) -> list[range]:
        starts = [at for at in range(len(self.words)) if not at or self._opens_clause(at)]
        return [range(*ends) for ends in zip(starts, [*starts[1:], len(self.words)], strict=False)]

    def clause_of(self, at: int) -> range:
        return self.clauses[bisect_right(self.clauses, at, key=lambda clause: clause.start) - 1]

    def _opens_clause(self, at: int) -> bool:
        word, gap = self.folds[at], self.gap_before(at)
        if word in _CONJUNCTIONS or (word in _AFTER_VERB and self.folds[at - 1] in _CLAUSE_FINAL):
            return True
        return gap != " " and bool(_PAUSE.search(gap))

    def neighbours(self, first: int, last: int, reach: int) -> tuple[list[int], list[int]]:
        """The nearest content words before and after a run of words, `reach` of each at most."""
        window = 2 * reach + 1
        before = self.content(range(first - 1, max(first - 1 - window, -1), -1))
        after = self.content(range(last + 1, min(last + 1 + window, len(self.words))))
        return before[:reach], after[:reach]


def sides(a: str, b: str, links: Sequence[Link]) -> tuple[Side, Side]:
    first, second = Side(a), Side(b)
    for link in links:
        left, right = first.position(link.a[0]), second.position(link.b[0])
        first.partners[left].add(right)
        second.partners[right].add(left)
    return first, second
