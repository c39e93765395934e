"""Which matches count, and their order in the report."""

from collections import defaultdict
from itertools import islice

import numpy as np

from milaan_engine.align.copies import Copy
from milaan_engine.document import Document
from milaan_engine.judge.lone import LoneSentences
from milaan_engine.results import LONE_SENTENCE, STOCK_PHRASE, Match
from milaan_engine.stock import stock_spans
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import split_words

_LEAST_OWN_WORDS = 4
_AROUND = 200
# Separate pieces from one source.
_MOSAIC = 4


def counted_and_ranked(
    document: Document, matches: list[Match], copies: list[Copy], peers: np.ndarray
) -> list[Match]:
    """Best first: every match comes before the weaker ones that overlap it."""
    stock = {span: _is_stock(document.text, *span) for span in {match.span for match in matches}}
    are_peers = np.isin([match.source for match in matches], peers)
    sentences, scattered = LoneSentences(document, matches, copies), []
    for match, is_peer in zip(matches, are_peers, strict=True):
        if stock[match.span]:
            match.excluded = STOCK_PHRASE
        elif sentences.is_outdone(match) or (is_peer and sentences.is_shared_lesson(match)):
            match.excluded = LONE_SENTENCE
        elif sentences.is_lone(match):
            match.excluded = LONE_SENTENCE
            scattered.append(match)
    # By their words, since one fact that a text repeats is still one.
    pieces: dict[int, dict[bytes, float]] = defaultdict(dict)
    for match in (*scattered, *(match for match in matches if not match.excluded)):
        words = document.typed[document.words_in(match.span)].tobytes()
        pieces[match.source][words] = max(map(sentences.worth, match.pairs))
    mosaics = {source for source, own in pieces.items() if sum(own.values()) >= _MOSAIC}
    for match in scattered:
        if match.source in mosaics:
            match.basis, match.excluded = "mosaic", None
    return sorted(matches, key=_weakness)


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
