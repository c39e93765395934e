"""What one submission shares with one classmate's.

A passage keeps only its best classmates, so two of a crowd may have no match with each other. What
both have copied word for word from a third text is then set side by side through that text.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sqlalchemy.orm import Session

from milaan_engine.report import Layout
from milaan_store.checks.models import Check, StoredMatch
from milaan_store.checks.reports import visible_sources
from milaan_store.classes.results import Row
from milaan_store.classes.summaries import LEAST_RUN, SAME_WORD
from milaan_store.reports.building import Report, build_report
from milaan_store.users.models import User

# By a classmate's key and where a word begins there: where its copy begins, and the link's kind.
Copied = dict[int, dict[int, tuple[int, str]]]
_NO_PARTNER = -2


def pair_report(session: Session, viewer: User, first: Row, second: Row) -> Report:
    """Of a pair that `Results.pair` gave."""
    key, whole = second.key or 0, build_report(session, viewer, first.check)
    report = whole.against(key)
    # One student's files, and a group's, have their matches, which do not count.
    is_together = first.code == second.code or (first.team and first.team == second.team)
    if is_together or not second.is_done:
        return report
    more = list(_through_others(report, second.check, key))
    sources = report.sources | visible_sources(session, viewer, [key] if more else [])
    return replace(report, matches=[*report.matches, *more], sources=sources)


def _copied_words(check: Check) -> Copied:
    copied: Copied = defaultdict(dict)
    for match in check.matches:
        if match.is_with_peer and not match.excluded:
            copies = (match.links[at] for p in match.pairs if p.kind == "copied" for at in p.links)
            for start, _, there, _, kind in match.links if match.kind == "copied" else copies:
                if kind in SAME_WORD:
                    copied[match.source][there] = start, kind
    return copied


def _through_others(report: Report, other: Check, key: int) -> Iterator[StoredMatch]:
    assert other.content is not None
    ours, theirs = report.layout, Layout(other.content.text)
    mine, hers = _copied_words(report.check), _copied_words(other)
    partners = np.full(len(ours), _NO_PARTNER)
    is_free = ~ours.mask([(m.start, m.end) for m in report.matches if m.source == key])
    kinds = {}
    for third in (third for third in mine if third in hers):
        for there in mine[third].keys() & hers[third].keys():
            (start, kind), (other_start, other_kind) = mine[third][there], hers[third][there]
            word = int(ours.ends.searchsorted(start, "right"))
            if is_free[word]:
                partners[word] = theirs.ends.searchsorted(other_start, "right")
                is_free[word], kinds[word] = False, kind if other_kind == "same" else other_kind
    for words in np.split(np.arange(len(ours)), np.flatnonzero(np.diff(partners) != 1) + 1):
        if len(words) >= LEAST_RUN:
            twins = partners[words]
            edges = ours.starts[words], ours.ends[words], theirs.starts[twins], theirs.ends[twins]
            spans = np.transpose(edges).tolist()
            yield StoredMatch(
                source=key,
                start=spans[0][0],
                end=spans[-1][1],
                source_start=spans[0][2],
                source_end=spans[-1][3],
                kind="copied",
                label="P",
                score=5.0,
                changes=[],
                links=[[*span, kinds[word]] for span, word in zip(spans, words, strict=True)],
                basis="copy",
                cover=1.0,
                source_cover=1.0,
                is_with_peer=True,
            )
