"""Matches joined into passages, and put in the order of the report."""

from collections import defaultdict
from dataclasses import replace
from itertools import groupby, islice

from milaan_engine.results import Match
from milaan_engine.stock import stock_spans
from milaan_engine.text.stop_words import is_stop_word
from milaan_engine.text.words import WORD, split_words

STOCK_PHRASE = "stock phrase"
# In characters: the source may have a few words more, as where a clause was dropped.
_SOURCE_GAP = 40
_LEAST_OWN_WORDS = 4
_AROUND = 200
# Any sentence links this share of a stranger's words by chance.
_STRAY_LINKS = 0.3


def join_passages(text: str, matches: list[Match]) -> list[Match]:
    """Best first: every passage comes before the weaker ones that overlap it."""
    by_source = defaultdict(list)
    for match in matches:
        by_source[match.source].append(match)
    passages = [p for own in by_source.values() for p in _joined(text, _without_repeats(own))]
    stock: dict[tuple[int, int], bool] = {}
    for passage in passages:
        span = passage.start, passage.end
        if span not in stock:
            stock[span] = _is_stock(text, *span)
        passage.excluded = STOCK_PHRASE if stock[span] else None
    return sorted(passages, key=_weakness)


def beside_copies(match: Match, copies: list[Match]) -> Match:
    """A rewording, less a piece of another source that was run into its start or its end."""
    for copy in copies:
        if copy.source == match.source or copy.end <= match.start or match.end <= copy.start:
            continue
        outside = [link for link in match.links if not copy.start <= link.a[0] < copy.end]
        if not outside or len(match.links) - len(outside) > _STRAY_LINKS * len(copy.links):
            continue
        if outside[0].a[0] >= copy.end:
            match = replace(match, start=outside[0].a[0], links=outside)
        elif outside[-1].a[1] <= copy.start:
            match = replace(match, end=outside[-1].a[1], links=outside)
    return match


def _weakness(match: Match) -> tuple[bool, float, int, int]:
    same = sum(link.kind in ("same", "spelling") for link in match.links)
    return bool(match.excluded), -(len(match.links) + same) * match.score, match.start, match.source


def _without_repeats(matches: list[Match]) -> list[Match]:
    """Of one source's matches over the same words, keep the one that shows the most."""
    kept: list[Match] = []
    covered: set[int] = set()
    # A changed fact comes first: a copy around it would hide the change.
    for match in sorted(matches, key=lambda m: (not m.changes, m.start - m.end, -m.score)):
        fresh = [link for link in match.links if link.a[0] not in covered]
        if len(fresh) == len(match.links):
            kept.append(match)
        elif (fresh and match.kind == "copied") or len(fresh) >= 3:
            kept += _remainders(match, covered)
        else:
            continue
        covered.update(range(match.start, match.end))
    return kept


def _remainders(match: Match, covered: set[int]) -> list[Match]:
    remainders = []
    for taken, group in groupby(match.links, lambda link: link.a[0] in covered):
        if not taken:
            links = list(group)
            remainders.append(
                replace(
                    match,
                    start=match.start if links[0] is match.links[0] else links[0].a[0],
                    end=match.end if links[-1] is match.links[-1] else links[-1].a[1],
                    source_start=min(link.b[0] for link in links),
                    source_end=max(link.b[1] for link in links),
                    links=links,
                )
            )
    return remainders


def _joined(text: str, matches: list[Match]) -> list[Match]:
    groups: list[list[Match]] = []
    for match in sorted(matches, key=lambda m: m.start):
        if groups and _continues(text, groups[-1][-1], match):
            groups[-1].append(match)
        else:
            groups.append([match])
    return [_passage(group) for group in groups]


def _continues(text: str, last: Match, match: Match) -> bool:
    return (
        match.kind == last.kind
        and match.source_start <= last.source_end + _SOURCE_GAP
        and match.source_end >= last.source_start - _SOURCE_GAP
        and not WORD.search(text, last.end, max(last.end, match.start))
    )


def _passage(parts: list[Match]) -> Match:
    length = sum(part.end - part.start for part in parts)
    return replace(
        parts[0],
        end=max(part.end for part in parts),
        source_start=min(part.source_start for part in parts),
        source_end=max(part.source_end for part in parts),
        label="P" if all(part.label == "P" for part in parts) else "SP",
        score=round(sum(part.score * (part.end - part.start) for part in parts) / length, 2),
        links=[link for part in parts for link in part.links],
        changes=sorted({change for part in parts for change in part.changes}),
    )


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
