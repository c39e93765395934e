"""Words that are no prose: a name, class and date at the top, and tables of figures.

Any two such texts are alike, so they are no evidence of reuse.
"""

from collections import Counter
from collections.abc import Iterator

import regex

from milaan_engine.languages import LANGUAGES
from milaan_engine.results import Span
from milaan_engine.text.folds import fold
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import WORD, written_words

_LABELS = folded(" ".join(language.form_labels for language in LANGUAGES))
_LINE = regex.compile(r"[^\n]+")
# A label ends in a colon or a dash, or has its number right after it: Class 9.
_AFTER_LABEL = regex.compile(r"ः|[^\S\n]*+(?:[:：=\-–—]|\.?[^\S\n]*+(?:\d|[IVX]+\b))")
_WORDS_BEFORE_LABEL = 3
_WORDS_A_LABEL = 9
_ADDRESS_WORDS = 15
# Prose has about 0.4.
_FUNCTION_WORDS = 0.08
# A register's marks, such as "present", are its commonest words.
_MARKS = 3
_LEAST_MARKS = 6
_FIGURES = 0.45


def form_spans(text: str) -> list[Span]:
    spans, bare = [], {}
    for line in _LINE.finditer(text):
        words = written_words(line[0])
        folds = list(map(fold, words))
        # A lone letter is a mark here, even if it could be the article.
        function_words = sum(len(word) > 1 and is_stop_word(word) for word in folds)
        if not _LABELS.isdisjoint(folds[: _WORDS_BEFORE_LABEL + 1]) and _is_labelled(line[0]):
            spans.append(Span(*line.span()))
        elif function_words < _FUNCTION_WORDS * len(folds):
            bare[Span(*line.span())] = folds
    # A school's name and address stand on a line of their own, next to a labelled one.
    edges = {edge for span in spans for edge in (span.start - 1, span.end + 1)}
    addresses = [
        span
        for span, words in bare.items()
        if not edges.isdisjoint(span) and len(words) <= _ADDRESS_WORDS
    ]
    return spans + addresses + list(_rows(bare))


def _is_labelled(line: str) -> bool:
    words = list(WORD.finditer(line))
    labels = [
        number
        for number, word in enumerate(words)
        if fold(word[0]) in _LABELS and _AFTER_LABEL.match(line, word.end() - word[0].endswith("ः"))
    ]
    fits = len(words) <= _WORDS_A_LABEL * len(labels)
    return fits and labels[0] <= _WORDS_BEFORE_LABEL


def _rows(lines: dict[Span, list[str]]) -> Iterator[Span]:
    counts = Counter(word for words in lines.values() for word in words if not _is_figure(word))
    marks = {word for word, count in counts.most_common(_MARKS) if count >= _LEAST_MARKS}
    for span, words in lines.items():
        if sum(word in marks or _is_figure(word) for word in words) >= _FIGURES * len(words):
            yield span


def _is_figure(word: str) -> bool:
    return len(word) == 1 or word[0].isdigit()
