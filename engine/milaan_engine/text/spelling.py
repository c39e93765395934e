"""How unlike Hindi or English a word is spelt, by tables of which letter follows which two."""

import lzma
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

# A table's byte counts this many to a bit.
STEPS_A_BIT = 4


@dataclass(frozen=True, slots=True)
class Alphabet:
    name: str
    first: str
    last: str

    @property
    def size(self) -> int:
        """The letters, and 0 for a word's edge."""
        return ord(self.last) - ord(self.first) + 2

    @property
    def path(self) -> Path:
        return Path(__file__).parents[1] / "fitted" / f"spelling-{self.name}.xz"

    def words(self, text: str) -> list[str]:
        return re.findall(f"[{self.first}-{self.last}]+", text.lower())

    def trigrams(self, word: str) -> Iterator[int]:
        size, zero, place = self.size, ord(self.first) - 1, 0
        for letter in [*(ord(letter) - zero for letter in word), 0]:
            place = place % (size * size) * size + letter
            yield place


ENGLISH = Alphabet("en", "a", "z")
HINDI = Alphabet("hi", "\u0901", "\u0963")


def bits(text: str, alphabet: Alphabet) -> float:
    """The surprise of the text's words in that alphabet, each with its end."""
    return sum(_bits(word, alphabet) for word in alphabet.words(text))


def bits_a_letter(words: Iterable[str], alphabet: Alphabet) -> float:
    """About 3 for prose in the alphabet's language, and 8 or more for letters at random."""
    words = list(words)
    letters = sum(len(word) + 1 for word in words)
    return sum(_bits(word, alphabet) for word in words) / max(letters, 1)


@lru_cache(1 << 12)
def _bits(word: str, alphabet: Alphabet) -> float:
    return sum(map(_table(alphabet).__getitem__, alphabet.trigrams(word))) / STEPS_A_BIT


@cache
def _table(alphabet: Alphabet) -> bytes:
    return lzma.decompress(alphabet.path.read_bytes())
