"""What one submission shares with each classmate, and why they may both have it."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from milaan_engine.report import Layout, measure
from milaan_store.checks.models import CLASS_TEXT, Check, StoredMatch
from milaan_store.checks.search import OWN_WORK
from milaan_store.classes.models import Assignment
from milaan_store.corpus.models import Content
from milaan_store.reports.choices import Choices

# Honest writers on one topic share a sentence or two. More than this joins two students.
LEAST_WORDS = 50
LEAST_SHARE = 0.1
# Two copies of one source do not begin and end alike; a few words over prove nothing.
LEAST_RUN = 8
SAME_WORD = ("same", "spelling")


@dataclass(frozen=True, slots=True)
class Overlap:
    """Words shared with a classmate's text: words that the source `via` has too, or no source."""

    key: int
    via: int | None
    words: int
    share: float


@dataclass(frozen=True, slots=True)
class Summary:
    # The reviewer's exclusions under which it was made.
    choices: dict[str, Any] = field(default_factory=dict)
    # Shares of the counted words. Together they are the similarity.
    from_sources: float = 0.0
    from_classmates: float = 0.0
    # The part of the similarity that most of the class has.
    class_text: float = 0.0
    main_source: int | None = None
    # Not counted: the share that the student's own other work has, and the key of the chief one.
    own_work: float = 0.0
    own_source: int | None = None
    overlaps: list[Overlap] = field(default_factory=list)
    # The codes of what a reader of the figure must know: tricks, and unchecked passages.
    cautions: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Summary":
        return cls(**{**stored, "overlaps": [Overlap(**one) for one in stored["overlaps"]]})


def keys_by_document(session: Session, assignment: Assignment) -> dict[int, int]:
    query = select(Content.document_id, Content.key)
    return dict(session.execute(query.filter_by(collection_id=assignment.collection_id)).all())


def summarise(check: Check, choices: dict[str, Any], classmates: Collection[int]) -> Summary:
    """Of a check that has a report. `classmates` are the keys of the assignment's texts."""
    content, matches = check.content, check.matches
    assert content is not None
    layout = content.layout()
    result = measure(layout, matches, Choices(**choices).exclusions(matches), content.unchecked)
    whole = max(result.counted_words, 1)
    matched = layout.mask([(passage.start, passage.end) for passage in result.passages])
    common = layout.mask([(f["start"], f["end"]) for f in content.flags if f["code"] == CLASS_TEXT])

    outside: dict[int, list[StoredMatch]] = defaultdict(list)
    inside: dict[int, list[StoredMatch]] = defaultdict(list)
    for match, reason in zip(matches, result.excluded, strict=True):
        if match.source in classmates:
            if reason is None:
                inside[match.source].append(match)
        elif reason is None or match.excluded is None:
            # Even a source that the reviewer has set aside explains what two students share.
            outside[match.source].append(match)

    sources = {key: _covered(layout, own) for key, own in outside.items()}
    borrowed = _words_of_sources(layout, [match for own in outside.values() for match in own])
    overlaps = [
        Overlap(key, via, words, words / whole)
        for key, own in sorted(inside.items())
        for via, words in _explain(layout, own, matched, common, sources, borrowed).items()
        if words >= max(LEAST_RUN, min(LEAST_WORDS, LEAST_SHARE * whole))
    ]
    cited = [share for share in result.sources if share.source in outside and share.words]
    from_sources = sum(share.words for share in cited)
    own_work = [match for match in matches if match.excluded == OWN_WORK]
    own_words = min(
        int((_covered(layout, own_work) & ~matched).sum()), whole - result.matched_words
    )
    notes = (*content.flags, *content.unread, *content.unjudged)
    return Summary(
        choices=choices,
        from_sources=from_sources / whole,
        from_classmates=(result.matched_words - from_sources) / whole,
        class_text=int((matched & common).sum()) / whole,
        own_work=own_words / whole,
        own_source=max(own_work, key=lambda m: m.end - m.start).source if own_words else None,
        main_source=cited[0].source if cited else None,
        overlaps=overlaps,
        cautions=sorted({note["code"] for note in notes} - {CLASS_TEXT}),
    )


def _covered(layout: Layout, matches: list[StoredMatch]) -> np.ndarray:
    return layout.mask([(match.start, match.end) for match in matches])


def _words_of_sources(layout: Layout, matches: list[StoredMatch]) -> np.ndarray:
    """The words that a source accounts for. Two people's machine translations come out alike."""
    reworded = [match for match in matches if match.kind == "reworded"]
    kept = [(link[0], link[1]) for m in reworded for link in m.links if link[4] in SAME_WORD]
    return layout.mask(kept) | _covered(layout, [m for m in matches if m.kind != "reworded"])


def _explain(
    layout: Layout,
    matches: list[StoredMatch],
    counted: np.ndarray,
    common: np.ndarray,
    sources: Mapping[int, np.ndarray],
    borrowed: np.ndarray,
) -> dict[int | None, int]:
    """How many of the words shared with one classmate each source explains, and how many none."""
    shared = _covered(layout, matches) & counted
    direct = shared & ~np.logical_or.reduce([np.zeros_like(shared), *sources.values()])
    parts = [part for m in matches for part in ([m] if m.kind == "copied" else m.pairs)]
    copies = [(part.start, part.end) for part in parts if part.kind == "copied"]
    for words in layout.word_ranges(copies):
        # Two people do not reword a source in the very same words.
        own = shared[words] & ~borrowed[words]
        if own.sum() >= max(LEAST_RUN, (words.stop - words.start) / 4):
            direct[words] = shared[words]
            for first, last in long_runs(borrowed[words]):
                direct[words][first:last] = False
    explained: dict[int | None, int] = {None: int((direct & ~common).sum())}
    left = shared & ~direct
    for key in sorted(sources, key=lambda key: -(sources[key] & left).sum()):
        explained[key] = int((sources[key] & left).sum())
        left &= ~sources[key]
    return explained


def long_runs(words: np.ndarray) -> np.ndarray:
    """The first word and the end of each run of `LEAST_RUN` or more."""
    edges = np.flatnonzero(np.diff(words, prepend=False, append=False)).reshape(-1, 2)
    return edges[edges[:, 1] - edges[:, 0] >= LEAST_RUN]
