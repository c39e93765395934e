"""What to ask a keyword search engine, in order to find a text's sources."""

import math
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
# A wiki's search wants every word, so each further one may be a rewriter's own and lose the page.
QUERY_WORDS = 3
LEAST_SENTENCE_WORDS = 6
# Anything shorter with no full stop is a heading, a name line or a signature.
LEAST_UNFINISHED_WORDS = 13
# In bits. A word that the table lacks is as often a slip as a name.
UNKNOWN_RARITY = 15.0
REPEAT_BONUS = 2.0
USED_PENALTY = 4.0

_FINISHED = regex.compile(r"[.?!।॥|]\W*$")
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


def choose_queries(text: str, count: int, private: Collection[str] = ()) -> list[str]:
    """The most telling words of each of `count` stretches. `private` are folds never to send."""
    sentences = list(_sentences(text, private))
    repeats = Counter(fold(word) for sentence in sentences for word in sentence)
    weights = {
        word: (UNKNOWN_RARITY if bits >= RAREST else bits) + REPEAT_BONUS * math.log2(times)
        for (word, times), bits in zip(repeats.items(), rarity(hashes(repeats)), strict=True)
    }
    queries = []
    for stretch in _stretches(sentences, count):
        written = {fold(word): word for word in stretch}
        best = sorted(written, key=lambda word: -weights[word])[:QUERY_WORDS]
        for word in best:
            weights[word] -= USED_PENALTY
        queries.append(" ".join(written[word] for word in sorted(best)))
    return list(dict.fromkeys(queries))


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
