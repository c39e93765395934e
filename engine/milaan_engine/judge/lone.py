"""Lone sentences: matches that an honest writer could well have written.

The limits lie just above what the honest essays that are fitted on share with a source.
"""

from collections import defaultdict

import numpy as np
import regex

from milaan_engine.align.copies import Copy
from milaan_engine.align.pairs import COPIED_SHARE
from milaan_engine.document import Document
from milaan_engine.languages import LANGUAGES
from milaan_engine.results import Match, SentencePair, Span
from milaan_engine.text.folds import fold
from milaan_engine.text.word_lists import folded

# In words: an ordinary sentence at its longest.
_SENTENCE = 30
# A copied sentence, and an unbroken run inside another sentence.
_COPIED = 10
_RUN = 12
# Neighbouring sentences, and those from a peer.
_NEIGHBOURS = 28
_PEERS_NEIGHBOURS = 60
# A lightly edited sentence keeps this many words, and this share of its own.
_KEPT = 15
_KEPT_SHARE = 0.7
# The score and the cover of a faithful rewording or translation.
_FAITHFUL = 4.0
_FAITHFUL_COVER = 0.55
_MANY_DOCUMENTS = 4
_YEAR = regex.compile(r"1\d{3}|20\d\d")
_LIFE_EVENTS = folded(" ".join(language.life_events for language in LANGUAGES))


class LoneSentences:
    def __init__(self, document: Document, matches: list[Match], copies: list[Copy]) -> None:
        self._document = document
        self._common = _commonplaces(document, copies)
        self._in_longer = document.within(
            [match.span for match in matches if self._words(match.span) > _SENTENCE]
        )

    def is_outdone(self, match: Match) -> bool:
        """Whether another source has this sentence, and the text around it too."""
        words = self._in_longer[self._document.words_in(match.span)]
        return len(words) <= _SENTENCE and bool(words.all())

    def is_shared_lesson(self, match: Match) -> bool:
        """Peers tell the same facts in like words, often several in a row."""
        is_short = self._words(match.span) < _PEERS_NEIGHBOURS
        return match.basis == "sentence" and is_short and self._longest_run(match) < _RUN

    def is_lone(self, match: Match) -> bool:
        return not (match.basis == "passage" or self._are_neighbours(match)) and (
            self._is_stock_fact(match) or not self._is_too_close(match)
        )

    def worth(self, pair: SentencePair) -> float:
        """As evidence. What happened in a year is a fact that anybody may know and reword."""
        is_dated = any(map(_YEAR.fullmatch, self._folds(pair.span)))
        return 0.5 if is_dated and pair.kind != "copied" else 1.0

    def _are_neighbours(self, match: Match) -> bool:
        owners = self._document.owners[self._document.words_in(match.span)]
        words = sum(self._words(pair.span) * self.worth(pair) for pair in match.pairs)
        is_close = match.score >= _FAITHFUL or match.cover >= _KEPT_SHARE
        return owners[0] != owners[-1] and words >= _NEIGHBOURS and is_close

    def _is_stock_fact(self, match: Match) -> bool:
        """A birth, a death, or what many documents state."""
        part = self._document.words_in(match.span)
        if part.stop - part.start > _SENTENCE:
            return False
        is_event = not _LIFE_EVENTS.isdisjoint(self._folds(match.span))
        is_dated = self._document.traits["number"][part].any()
        return bool((is_event and is_dated) or self._common[part].mean() >= COPIED_SHARE)

    def _is_too_close(self, match: Match) -> bool:
        is_copied = match.kind == "copied" and self._words(match.span) >= _COPIED
        is_covered = match.cover >= _FAITHFUL_COVER
        return (
            is_copied
            or self._longest_run(match) >= _RUN
            or any(self._is_lightly_edited(pair) for pair in match.pairs)
            or any(is_covered and self._is_long_and_faithful(pair) for pair in match.pairs)
        )

    def _is_lightly_edited(self, pair: SentencePair) -> bool:
        kept = sum(link.is_verbatim for link in pair.links)
        return kept >= max(_KEPT, _KEPT_SHARE * self._words(pair.span))

    def _is_long_and_faithful(self, pair: SentencePair) -> bool:
        return pair.label == "P" and pair.score >= _FAITHFUL and self._words(pair.span) >= _SENTENCE

    def _longest_run(self, match: Match) -> int:
        """Of neighbouring words that the source has in the same order."""
        links = [link for link in match.links if link.is_verbatim]
        places = np.searchsorted(self._document.word_starts, [link.a.start for link in links])
        in_order = np.diff([link.b.start for link in links]) > 0
        breaks = np.flatnonzero((np.diff(places) != 1) | ~in_order)
        return int(np.diff([-1, *breaks, len(links) - 1]).max())

    def _words(self, span: Span) -> int:
        part = self._document.words_in(span)
        return part.stop - part.start

    def _folds(self, span: Span) -> list[str]:
        return list(map(fold, self._document.words[self._document.words_in(span)]))


def _commonplaces(document: Document, copies: list[Copy]) -> np.ndarray:
    """For each word, whether many different documents have it in the same short run of words."""
    keys, settings = defaultdict(set), defaultdict(set)
    for copy in copies:
        if copy.last - copy.first <= _SENTENCE:
            for word in range(copy.first, copy.last):
                keys[word].add(copy.key)
                settings[word].add(copy.setting)
    common = np.zeros(len(document.words), bool)
    common[[w for w in keys if min(len(keys[w]), len(settings[w])) >= _MANY_DOCUMENTS]] = True
    return common
