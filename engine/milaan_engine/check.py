"""A check: split, search, align, judge, join into passages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from milaan_engine.checking.candidates import find_candidates
from milaan_engine.checking.copies import find_copies
from milaan_engine.checking.leads import Lead, find_leads
from milaan_engine.checking.passages import beside_copies, join_passages
from milaan_engine.checking.rewordings import LEAST_WORDS, sentence_matches
from milaan_engine.checking.screen import settled_odds
from milaan_engine.checking.sources import Sources, SourceTexts
from milaan_engine.errors import MilaanError
from milaan_engine.results import Findings, Match, Span, Unchecked
from milaan_engine.scorers import Scorer
from milaan_engine.scorers.default import DefaultScorer
from milaan_engine.search.query import Query
from milaan_engine.search.scope import Scope, Searcher
from milaan_engine.text.language import is_romanised, unjudged_passages
from milaan_engine.text.sentences import split_sentences
from milaan_engine.text.words import WORD

__all__ = ["Scope", "check"]

# Log odds of reuse from which a lead is judged; chosen on `fitting.planting`'s documents.
_LIKELY = 0.0
# Sentences whose candidates are held in memory together.
_STRETCH = 1_000


@dataclass(eq=False)
class Evidence:
    """What the search found for one text, before any pair is judged."""

    query: Query
    unchecked: list[Unchecked]
    copies: list[Match] = field(default_factory=list)
    # By the number of each sentence that they reach into.
    copies_in: dict[int, list[Match]] = field(default_factory=lambda: defaultdict(list))
    leads: list[Lead] = field(default_factory=list)


def check(
    texts: Sequence[str],
    scopes: Sequence[Sequence[Scope]],
    source_texts: SourceTexts,
    scorer: Scorer | None = None,
) -> list[Findings | MilaanError]:
    """Check each text against its own scopes. Keys must be distinct over a text's scopes."""
    sources = Sources(source_texts)
    outcomes: list[Future[Findings] | MilaanError] = []
    # The transformers let go of the interpreter, so one text is judged while the next is searched.
    with ThreadPoolExecutor(1) as judge:
        for text, own in zip(texts, scopes, strict=True):
            try:
                evidence = gather(text, own, sources)
            except MilaanError as error:
                outcomes.append(error)
            else:
                outcomes.append(judge.submit(_findings, evidence, scorer or DefaultScorer()))
    return [each if isinstance(each, MilaanError) else each.result() for each in outcomes]


def gather(text: str, scopes: Sequence[Scope], sources: Sources) -> Evidence:
    spans = split_sentences(text)
    unchecked = unjudged_passages(text, spans)
    _require_checkable(spans, unchecked)
    query = Query(text, spans)
    evidence = Evidence(query, unchecked)
    starts = np.array(spans)[:, 0]
    judged = np.diff(query.bounds) >= LEAST_WORDS
    for passage in unchecked:
        for number in range(*np.searchsorted(starts, [passage.start, passage.end])):
            judged[number] &= is_romanised(WORD.findall(query.sentences[number].text))
    for searcher in map(Searcher, scopes):
        copies = find_copies(query, searcher, sources)
        wanted = judged.copy()
        for copy in copies:
            first = np.searchsorted(query.bounds, copy.first)
            wanted[first : np.searchsorted(query.bounds, copy.last, side="right") - 1] = False
            for number in copy.sentences:
                evidence.copies_in[number].append(copy.match)
        evidence.copies += [copy.match for copy in copies]
        for at in range(0, len(spans), _STRETCH):
            stretch = np.zeros_like(wanted)
            stretch[at : at + _STRETCH] = wanted[at : at + _STRETCH]
            candidates = find_candidates(query, stretch, searcher, sources)
            evidence.leads += find_leads(query, candidates, copies, searcher)
    return evidence


def _require_checkable(spans: list[Span], unchecked: list[Unchecked]) -> None:
    if not spans:
        raise MilaanError("the text has no words", "empty")
    unread = [passage for passage in unchecked if passage.code != "copying-only"]
    if 2 * sum(p.end - p.start for p in unread) > sum(end - start for start, end in spans):
        longest = max(unread, key=lambda passage: passage.end - passage.start)
        raise MilaanError(longest.reason, longest.code)


def _findings(evidence: Evidence, scorer: Scorer) -> Findings:
    matches = evidence.copies + list(_judged(evidence, scorer))
    return Findings(join_passages(evidence.query.text, matches), evidence.unchecked)


def _judged(evidence: Evidence, scorer: Scorer) -> Iterator[Match]:
    query = evidence.query
    leads = list(compress(evidence.leads, settled_odds(evidence.leads) >= _LIKELY))
    pairs = [(query.sentences[lead.number].text, lead.candidate.sentence.text) for lead in leads]
    for lead, comparison in zip(leads, scorer.compare(pairs) if pairs else [], strict=True):
        if comparison.label != "NP":
            copies = evidence.copies_in[lead.number]
            yield from (beside_copies(m, copies) for m in sentence_matches(query, lead, comparison))
