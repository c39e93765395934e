"""Word lists as people write them, turned into the folds that texts are compared by."""

from milaan_engine.text.folds import fold


def folded(words: str) -> frozenset[str]:
    return frozenset(map(fold, words.split()))


def numbered(groups: str, start: int = 0) -> dict[str, int]:
    """Each word with the position of its group. Slashes join the words of a group."""
    return {
        fold(word): position
        for position, group in enumerate(groups.split(), start)
        for word in group.split("/")
    }
