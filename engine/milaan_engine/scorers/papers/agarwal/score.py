"""The weighted score of section 3.2."""

from collections import Counter
from collections.abc import Sequence

from milaan_engine.scorers.papers.agarwal.paninian import Category

# Table 1, in the order in which words are aligned.
WEIGHTS: dict[Category, float] = {"verb": 0.4, "noun": 0.25, "adjective": 0.15, "adverb": 0.1}

Alignment = set[tuple[int, int]]
# A word with no category is left out of the score.
Categories = Sequence[Category | None]


def ratios(first: Categories, second: Categories, alignment: Alignment) -> dict[Category, float]:
    """Equations 1 to 3, for the categories that occur in either sentence."""
    aligned_first = Counter(first[i] for i in {i for i, _ in alignment})
    aligned_second = Counter(second[j] for j in {j for _, j in alignment})
    return {
        category: max(aligned_first[category], aligned_second[category])
        / max(1, min(first.count(category), second.count(category)))
        for category in WEIGHTS
        if category in first or category in second
    }


def equation_4(k: dict[Category, float]) -> float:
    return sum(WEIGHTS[category] * ratio for category, ratio in k.items())


def scaled_score(first: Categories, second: Categories, alignment: Alignment) -> float:
    """Equation 4 over what it would be with every word of both sentences linked, times 5."""
    if not alignment:
        return 0.0
    every_word = {(i, 0) for i in range(len(first))} | {(0, j) for j in range(len(second))}
    most = equation_4(ratios(first, second, every_word))
    return 5 * (equation_4(ratios(first, second, alignment)) / most) if most else 0.0
