"""The sentences of a text, and those of their words that may be sent outside."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import regex

from milaan_engine.model.romanised import in_devanagari
from milaan_engine.queries.budget import FULLY_SEARCHED_WORDS
from milaan_engine.text.folds import clean, fold
from milaan_engine.text.language import is_romanised
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import written_words

LEAST_SENTENCE_WORDS = 6
# Anything shorter with no full stop is a heading, a name line or a signature.
LEAST_UNFINISHED_WORDS = 13
# A text without full stops is cut into sentences of this length.
MOST_SENTENCE_WORDS = 60
SAMPLE_WORDS = 125

_FINISHED = regex.compile(r"[.?!।॥|]\W*$")
_ADDRESS = regex.compile(r"\S*(?:@|://|www\.)\S*")
# No longer number: it may be a roll number or a telephone's. No longer word: Wikipedia takes
# 300 characters.
_SEARCHABLE = regex.compile(r"[\p{L}\p{M}]{3,20}|\d{4}")


@dataclass(frozen=True, slots=True)
class Sentence:
    words: list[str]
    # By place among the words. They are in small letters, since AND and NOT are operators.
    terms: dict[int, str]
    opens_paragraph: bool


def read_prose(text: str, private: Collection[str] = ()) -> list[Sentence]:
    """`private` are folds that must not be sent. A long text gives evenly spread samples."""
    sentences = list(_sentences(text, private))
    total = sum(len(sentence.words) for sentence in sentences)
    period = SAMPLE_WORDS * total / FULLY_SEARCHED_WORDS
    sample, seen = [], 0
    for sentence in sentences:
        if seen % period < SAMPLE_WORDS:
            sample.append(sentence)
        seen += len(sentence.words)
    return sample


def _sentences(text: str, private: Collection[str]) -> Iterator[Sentence]:
    last = 0
    for start, end in split_sentences(text):
        words = list(map(clean, written_words(_ADDRESS.sub(" ", text[start:end]))))
        is_finished = _FINISHED.search(text[start:end])
        if len(words) < (LEAST_SENTENCE_WORDS if is_finished else LEAST_UNFINISHED_WORDS):
            continue
        words = _in_script(words, private)
        for first in range(0, len(words), MOST_SENTENCE_WORDS):
            some = words[first : first + MOST_SENTENCE_WORDS]
            terms = {
                place: word.lower()
                for place, word in enumerate(some)
                if _SEARCHABLE.fullmatch(word)
                and not is_stop_word(fold(word))
                and fold(word) not in private
            }
            if terms:
                yield Sentence(some, terms, not last or "\n" in text[last:start])
                last = end


def _in_script(words: list[str], private: Collection[str]) -> list[str]:
    """The source of romanised Hindi is in Devanagari, and lacks the words that have no reading."""
    if not is_romanised(words):
        return words
    read = (in_devanagari(word) for word in words if fold(word) not in private)
    return [word for word in read if word.isdigit() or not word.isascii()]
