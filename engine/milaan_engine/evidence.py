"""All that can be found out about a text without a transformer: copies, passages and leads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from milaan_engine.align.candidates import find_candidates
from milaan_engine.align.copies import Copy, find_copies
from milaan_engine.align.pairs import LEAST_WORDS
from milaan_engine.align.passages import Passage
from milaan_engine.align.regions import Region, find_regions, with_more_source
from milaan_engine.document import Document, read_documents
from milaan_engine.errors import MilaanError
from milaan_engine.judge.leads import Lead, find_leads
from milaan_engine.judge.passages import load_passage_judge
from milaan_engine.results import Span, Unchecked
from milaan_engine.search.scope import Scope, Searcher, SourceWindow
from milaan_engine.search.sources import Sources
from milaan_engine.text.language import is_romanised, unjudged_passages
from milaan_engine.text.words import written_words

# Sentences whose candidates are held in memory together.
_STRETCH = 1_000
_TWO_FITS = 0.6


@dataclass(eq=False)
class Evidence:
    document: Document
    unchecked: list[Unchecked]
    # The keys of the text's peers.
    peers: np.ndarray
    copies: list[Copy] = field(default_factory=list)
    # A list for each scope.
    proposals: list[list[Passage]] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)


def gather(
    text: str, scopes: Sequence[Scope], sources: Sources, sentences: list[Span] | None = None
) -> Evidence:
    (document,) = read_documents([text], None if sentences is None else [sentences])
    unchecked = unjudged_passages(text, document.spans)
    _require_checkable(document.spans, unchecked)
    peers = [scope.allowed for scope in scopes if scope.are_peers]
    evidence = Evidence(document, unchecked, np.concatenate([np.empty(0, np.int64), *peers]))
    judged = _judged_sentences(document, unchecked)
    for searcher in map(Searcher, scopes):
        copies = find_copies(document, searcher, sources)
        evidence.copies += copies
        wanted = judged & ~wholly_copied(document, copies)
        leads = list(_leads(document, wanted, copies, searcher, sources))
        evidence.leads += leads
        hits = _short_passages(leads) | searcher.windows(document, wanted)
        regions = find_regions(document, hits, searcher, sources)
        evidence.proposals.append([p for region in regions for p in _proposals(region, searcher)])
    return evidence


def _leads(
    document: Document, wanted: np.ndarray, copies: list[Copy], searcher: Searcher, sources: Sources
) -> Iterator[Lead]:
    for at in range(0, len(document), _STRETCH):
        stretch = np.zeros_like(wanted)
        stretch[at : at + _STRETCH] = wanted[at : at + _STRETCH]
        yield from find_leads(
            document, find_candidates(document, stretch, searcher, sources), copies
        )


def _short_passages(leads: list[Lead]) -> dict[SourceWindow, float]:
    """A passage of two or three sentences is lost in a window, but its sentences are found."""
    return {
        SourceWindow(key, range(lead.number, lead.number + 1), range(there, there + length)): 1.0
        for lead in leads
        if lead.is_best and lead.candidate.fit + lead.context["better neighbour"] >= _TWO_FITS
        for (key, there, length), _ in lead.candidate.places[:1]
    }


def _proposals(region: Region, searcher: Searcher) -> list[Passage]:
    judge = load_passage_judge()
    proposals = judge.propose(region)
    if any(proposal.condenses for proposal in proposals):
        wider = with_more_source(region, searcher)
        if len(wider.source) > len(region.source):
            return judge.propose(wider) or proposals
    return proposals


def wholly_copied(document: Document, copies: list[Copy]) -> np.ndarray:
    """For each sentence, whether one of the copies holds it."""
    copied = np.zeros(len(document), bool)
    for copy in copies:
        first = np.searchsorted(document.bounds, copy.first)
        copied[first : np.searchsorted(document.bounds, copy.last, side="right") - 1] = True
    return copied


def _judged_sentences(document: Document, unchecked: list[Unchecked]) -> np.ndarray:
    """Those that could be rewordings: prose, in a language that Milaan judges."""
    judged = document.per_sentence(document.prose.astype(np.int32)) >= LEAST_WORDS
    starts = [span.start for span in document.spans]
    for passage in unchecked:
        for number in range(*np.searchsorted(starts, [passage.start, passage.end])):
            judged[number] &= is_romanised(written_words(document.sentence(number).text))
    return judged


def _require_checkable(spans: list[Span], unchecked: list[Unchecked]) -> None:
    if not spans:
        raise MilaanError("the text has no words", "empty")
    unread = [passage for passage in unchecked if passage.code != "copying-only"]
    if 2 * sum(p.end - p.start for p in unread) > sum(end - start for start, end in spans):
        longest = max(unread, key=lambda passage: passage.end - passage.start)
        raise MilaanError(longest.reason, longest.code)
