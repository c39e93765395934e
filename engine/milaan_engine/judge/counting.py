"""Which matches count, and their order in the report."""

from collections import defaultdict
from itertools import islice

import numpy as np

from milaan_engine.align.copies import Copy
from milaan_engine.align.pairs import COPIED_SHARE
from milaan_engine.document import Document
from milaan_engine.languages import LANGUAGES
from milaan_engine.results import LONE_SENTENCE, STOCK_PHRASE, Match, Span
from milaan_engine.stock import stock_spans
from milaan_engine.text.folds import fold
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.word_lists import folded
from milaan_engine.text.words import split_words

_LEAST_OWN_WORDS = 4
_AROUND = 200
# The limits below lie just above what the honest essays that are fitted on share with a source.
# Words of a copied sentence, and of an unbroken run inside another sentence.
_COPIED_WORDS = 10
_RUN_WORDS = 12
# Words that a lightly edited sentence keeps.
_KEPT_WORDS = 17
# Words of a faithful rewording or translation, and its score.
_LONG_SENTENCE = 30
_FAITHFUL = 4.0
# Words of neighbouring sentences, and of those from a peer.
_NEIGHBOURS_WORDS = 28
_PEERS_NEIGHBOURS_WORDS = 60
# Separate pieces from one source.
_MOSAIC = 4
_SENTENCE_WORDS = 30
# A sentence of at most so many words is common knowledge if so many documents state it.
_COMMONPLACE_WORDS = 30
_MANY_DOCUMENTS = 4
# A birth or a death takes no more words than this.
_STOCK_FACT_WORDS = 25
_LIFE_EVENTS = folded(" ".join(language.life_events for language in LANGUAGES))


def counted_and_ranked(
    document: Document, matches: list[Match], copies: list[Copy], peers: np.ndarray
) -> list[Match]:
    """Best first: every match comes before the weaker ones that overlap it."""
    stock = {span: _is_stock(document.text, *span) for span in {match.span for match in matches}}
    common = _commonplaces(document, copies)
    are_peers = np.isin([match.source for match in matches], peers)
    # The words of matches that are more than a sentence.
    explained = document.within([m.span for m in matches if _words(document, m) > _SENTENCE_WORDS])
    lone = []
    for match, is_peer in zip(matches, are_peers, strict=True):
        part = document.words_in(match.span)
        # Another source has this sentence and the text around it too.
        is_outdone = _words(document, match) <= _SENTENCE_WORDS and explained[part].all()
        if stock[match.span]:
            match.excluded = STOCK_PHRASE
        elif is_outdone or (is_peer and _is_shared_lesson(document, match)):
            match.excluded = LONE_SENTENCE
        elif _is_lone(document, match, common):
            match.excluded = LONE_SENTENCE
            lone.append(match)
    for match in _mosaics(document, lone, [match for match in matches if not match.excluded]):
        match.basis, match.excluded = "mosaic", None
    return sorted(matches, key=_weakness)


def _words(document: Document, match: Match) -> int:
    part = document.words_in(match.span)
    return part.stop - part.start


def _mosaics(document: Document, lone: list[Match], counted: list[Match]) -> list[Match]:
    """The lone sentences of a source that has many scattered pieces in the text."""
    pieces: dict[int, set[tuple[int, ...]]] = defaultdict(set)
    for match in (*lone, *counted):
        # One fact that a text repeats is still one.
        pieces[match.source].add(_folds(document, match.span))
    return [match for match in lone if len(pieces[match.source]) >= _MOSAIC]


def _commonplaces(document: Document, copies: list[Copy]) -> np.ndarray:
    """For each word, whether many different documents have it in the same run of words."""
    keys, settings = defaultdict(set), defaultdict(set)
    for copy in copies:
        if copy.last - copy.first <= _COMMONPLACE_WORDS:
            for word in range(copy.first, copy.last):
                keys[word].add(copy.key)
                settings[word].add(copy.setting)
    common = np.zeros(len(document.words), bool)
    common[[w for w in keys if min(len(keys[w]), len(settings[w])) >= _MANY_DOCUMENTS]] = True
    return common


def _folds(document: Document, span: Span) -> tuple[int, ...]:
    return tuple(document.typed[document.words_in(span)].tolist())


def _is_lone(document: Document, match: Match, common: np.ndarray) -> bool:
    """Whether an honest writer could well have written it."""
    if match.basis == "passage":
        return False
    part = document.words_in(match.span)
    words = part.stop - part.start
    if document.owners[part.start] != document.owners[part.stop - 1] and words >= _NEIGHBOURS_WORDS:
        return False
    is_common = common[part].mean() >= COPIED_SHARE
    if is_common or (words <= _STOCK_FACT_WORDS and _is_stock_fact(document, part)):
        return True
    return not (
        (match.kind == "copied" and words >= _COPIED_WORDS)
        or _longest_run(document, match) >= _RUN_WORDS
        or max(sum(x.is_verbatim for x in pair.links) for pair in match.pairs) >= _KEPT_WORDS
        or (words >= _LONG_SENTENCE and match.label == "P" and match.score >= _FAITHFUL)
    )


def _is_shared_lesson(document: Document, match: Match) -> bool:
    """Peers tell the same facts in like words, often several in a row. These make no mosaic."""
    part = document.words_in(match.span)
    return not (
        match.basis != "sentence"
        or part.stop - part.start >= _PEERS_NEIGHBOURS_WORDS
        or _longest_run(document, match) >= _RUN_WORDS
    )


def _is_stock_fact(document: Document, part: slice) -> bool:
    is_event = not _LIFE_EVENTS.isdisjoint(map(fold, document.words[part]))
    return is_event and bool(document.traits["number"][part].any())


def _longest_run(document: Document, match: Match) -> int:
    """Of neighbouring words that the source has in the same order."""
    links = [link for link in match.links if link.is_verbatim]
    places = np.searchsorted(document.word_starts, [link.a.start for link in links])
    in_order = np.diff([link.b.start for link in links]) > 0
    breaks = np.flatnonzero((np.diff(places) != 1) | ~in_order)
    return int(np.diff([-1, *breaks, len(links) - 1]).max())


def _weakness(match: Match) -> tuple[bool, float, int, int]:
    same = sum(link.is_verbatim for link in match.links)
    return bool(match.excluded), -(len(match.links) + same) * match.score, match.start, match.source


def _is_stock(text: str, start: int, end: int) -> bool:
    """Whether next to nothing is left of the passage without its stock phrases."""
    offset = max(0, start - _AROUND)
    phrases = [(a + offset, b + offset) for a, b in stock_spans(text[offset : end + _AROUND])]
    phrases = [(a, b) for a, b in phrases if a < end and b > start]
    if not phrases:
        return False
    own = (
        word
        for word in split_words(text[start:end])
        if not is_stop_word(word.fold) and not any(a <= start + word.start < b for a, b in phrases)
    )
    return len(list(islice(own, _LEAST_OWN_WORDS))) < _LEAST_OWN_WORDS
