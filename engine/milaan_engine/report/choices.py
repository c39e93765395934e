"""What a reviewer may leave out of a report, and the preset of India's UGC 2018 regulations."""

from bisect import bisect_left
from dataclasses import dataclass

# The highest percentage of levels 0, 1 and 2; above the last is level 3.
UGC_LEVEL_LIMITS = (10, 40, 60)


@dataclass(frozen=True, slots=True)
class Exclusions:
    """`sources` holds source keys; `matches` holds positions in the list of matches.

    Each field leaves something out, except `lone_sentences`, which counts them.
    """

    quotations: bool = False
    references: bool = False
    acknowledgements: bool = False
    min_words: int = 0
    sources: frozenset[int] = frozenset()
    matches: frozenset[int] = frozenset()
    lone_sentences: bool = False
    # The positions of matches with classmates, who do not take an excluded source's words over.
    peers: frozenset[int] = frozenset()


UGC = Exclusions(quotations=True, references=True, acknowledgements=True, min_words=14)


def percent(share: float) -> int:
    """A share as it is shown. Only none is 0 and only all is 100."""
    if share <= 0 or share >= 1:
        return round(share * 100)
    return min(99, max(1, round(share * 100)))


def ugc_level(similarity: float) -> int:
    """Level 0 to 3. It follows the percentage as shown, so that the two never disagree."""
    return bisect_left(UGC_LEVEL_LIMITS, percent(similarity))
