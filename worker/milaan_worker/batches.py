from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# The engine analyses fastest, in little memory, at about this much text a call.
ANALYSIS_CHARACTERS = 500_000


def batched(
    items: Iterable[T],
    length: Callable[[T], int],
    characters: int = ANALYSIS_CHARACTERS,
    count: int = 1000,
) -> Iterator[list[T]]:
    """A batch closes when it has `count` items, or that many characters."""
    batch: list[T] = []
    total = 0
    for item in items:
        batch.append(item)
        total += length(item)
        if total >= characters or len(batch) >= count:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
