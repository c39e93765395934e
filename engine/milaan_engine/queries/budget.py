from dataclasses import dataclass

QUERIES_PER_1000_WORDS = 12
PAGES_PER_1000_WORDS = 20
# A longer text gets no more queries, and so is only sampled.
FULLY_SEARCHED_WORDS = 5000


@dataclass(frozen=True, slots=True)
class Budget:
    queries: int
    pages: int

    @classmethod
    def of(cls, words: int) -> "Budget":
        thousands = min(max(words, 1000), FULLY_SEARCHED_WORDS) / 1000
        return cls(int(QUERIES_PER_1000_WORDS * thousands), int(PAGES_PER_1000_WORDS * thousands))
