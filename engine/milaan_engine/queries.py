"""What to ask a keyword search engine, in order to find a text's sources."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import regex

from milaan_engine.model.frequencies import RAREST, hashes, rarity
from milaan_engine.text.folds import clean, fold
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import written_words

QUERIES_PER_1000_WORDS = 12
PAGES_PER_1000_WORDS = 20
# A longer text gets no more queries, and so is only sampled.
FULLY_SEARCHED_WORDS = 5000
MOST_WORDS = 12
LEAST_SENTENCE_WORDS = 6
# Anything shorter with no full stop is a heading, a name line or a signature.
LEAST_UNFINISHED_WORDS = 13
# In bits. A word that the table lacks is as often a slip as a name.
UNKNOWN_RARITY = 15.0
COMMON_RARITY = 7.0
REPEAT_POWER = 0.7
USED_FACTOR = 0.8
INFLECTED_FACTOR = 0.5

_FINISHED = regex.compile(r"[.?!।॥|]\W*$")
_INFLECTED = regex.compile(r"(?:[ेूु]ं?ग[ाी]|कर|[तन][ाी]|ा(?:ई|या|ए)|[ोओे]|[ाुि](?:ए|या))$")
_ADDRESS = regex.compile(r"\S*(?:@|://|www\.)\S*")
# No longer number: it may be a roll number or a telephone's.
_SEARCHABLE = regex.compile(r"[\p{L}\p{M}]{3,40}|\d{4}")


@dataclass(frozen=True, slots=True)
class Budget:
    queries: int
    pages: int

    @classmethod
    def of(cls, words: int) -> "Budget":
        thousands = min(max(words, 1000), FULLY_SEARCHED_WORDS) / 1000
        return cls(int(QUERIES_PER_1000_WORDS * thousands), int(PAGES_PER_1000_WORDS * thousands))


def choose_queries(text: str, count: int, private: Collection[str] = ()) -> list[list[str]]:
    """The words of each of `count` stretches, the most telling first.

    `private` are folds that must not be sent.
    """
    stretches = [
        [(fold(word), word) for word in stretch]
        for stretch in _stretches(list(_sentences(text, private)), count)
    ]
    repeats = [Counter(folded for folded, _ in stretch) for stretch in stretches]
    used: Counter[str] = Counter()
    queries = []
    for at, stretch in enumerate(stretches):
        written = dict(stretch)
        around = sum(repeats[max(at - 1, 0) : at + 2], Counter())
        weights = {
            word: _telling(word, bits)
            * ((repeats[at][word] + around[word]) / 2) ** REPEAT_POWER
            * USED_FACTOR ** used[word]
            for word, bits in zip(written, rarity(hashes(written)), strict=True)
        }
        best = sorted(written, key=lambda word: -weights[word])[:MOST_WORDS]
        used.update(best[:2])
        queries.append([written[word] for word in best])
    return queries


def _telling(word: str, bits: float) -> float:
    """A rewriter changes verbs and endings, and keeps names and terms."""
    above_common = (UNKNOWN_RARITY if bits >= RAREST else bits) - COMMON_RARITY
    return above_common * (INFLECTED_FACTOR if _INFLECTED.search(word) else 1)


def _sentences(text: str, private: Collection[str]) -> Iterator[list[str]]:
    """The words of each sentence of prose that a query may hold."""
    for start, end in split_sentences(text):
        words = written_words(_ADDRESS.sub(" ", text[start:end]))
        is_finished = _FINISHED.search(text[start:end])
        if len(words) >= (LEAST_SENTENCE_WORDS if is_finished else LEAST_UNFINISHED_WORDS):
            # In capitals, AND and NOT are operators.
            yield [
                word.lower()
                for word in map(clean, words)
                if _SEARCHABLE.fullmatch(word)
                and not is_stop_word(fold(word))
                and fold(word) not in private
            ]


def _stretches(sentences: Sequence[list[str]], count: int) -> list[list[str]]:
    """Of whole sentences, and of about one length."""
    total, seen = sum(map(len, sentences)), 0
    stretches: list[list[str]] = [[] for _ in range(count)]
    for words in filter(None, sentences):
        stretches[(2 * seen + len(words)) * count // (2 * total)] += words
        seen += len(words)
    return [stretch for stretch in stretches if len(stretch) > 1]
