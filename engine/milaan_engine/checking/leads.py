"""Leads: candidates that might be sources, described by their rivals and their neighbours."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from math import log

from milaan_engine.checking.candidates import Candidate
from milaan_engine.checking.copies import Copy
from milaan_engine.scorers.default.alignment import Alignment
from milaan_engine.scorers.default.judge import align
from milaan_engine.search.query import Query
from milaan_engine.search.scope import Searcher

_LEAST_FIT = 0.2
_LEAST_MASS = 1.0
# A runner-up, or the other half of a merged sentence, fits nearly as well as the best.
_RUNNER_UP = 0.7
_RIVAL = 3
# Each may cost a run of the transformers.
_MOST_WORDINGS = 3
# Among this many sentences, chance resemblances are several times as common.
_LARGE = 150_000
# In characters: a sentence or two of the source may have been left out.
_NEAR = 250

# By sentence number and source key: the stretches of that source that fit, and how well.
Support = dict[tuple[int, int], list[tuple[int, int, float]]]


@dataclass(eq=False)
class Lead:
    """A sentence of the query and a candidate that might be its source."""

    number: int
    candidate: Candidate
    alignment: Alignment
    # What the search says of it, and last whether it was found in a large corpus.
    context: list[float]


def find_leads(
    query: Query, candidates: dict[int, list[Candidate]], copies: list[Copy], searcher: Searcher
) -> list[Lead]:
    support = _support(candidates, copies)
    return [
        lead
        for number, ranked in sorted(candidates.items())
        for lead in _leads(query, number, ranked, support, searcher)
    ]


def _support(candidates: dict[int, list[Candidate]], copies: list[Copy]) -> Support:
    support = defaultdict(list)
    for number, ranked in candidates.items():
        for candidate in ranked:
            for place, start in candidate.places:
                end = start + len(candidate.sentence.text)
                support[number, place.key].append((start, end, candidate.fit))
    for copy in copies:
        for number in copy.sentences:
            match = copy.match
            support[number, match.source].append((match.source_start, match.source_end, 0.9))
    return support


def _leads(
    query: Query,
    number: int,
    ranked: list[Candidate],
    support: Support,
    searcher: Searcher,
) -> Iterator[Lead]:
    sentence = query.sentences[number]
    for translated in (False, True):
        rivals = [c for c in ranked if (c.sentence.devanagari != sentence.devanagari) == translated]
        for candidate in rivals[:_MOST_WORDINGS]:
            least = max(_LEAST_FIT, _RUNNER_UP * rivals[0].fit)
            if candidate.fit < least or candidate.mass < _LEAST_MASS:
                continue
            before, after = (_neighbour(candidate, support, number, step) for step in (-1, 1))
            # Other versions of the source are no sign that the wording is common.
            others = [c.fit for c in rivals if c.fit < 0.9 * candidate.fit or c.fit < 0.5]
            context = [
                float(translated),
                candidate.fit,
                float(sentence.vector @ candidate.sentence.vector),
                log(candidate.mass),
                log(sentence.mass),
                log(candidate.sentence.mass),
                ranked[0].fit - candidate.fit,
                candidate.fit - max([0.15, *others[_RIVAL - 1 : _RIVAL]]),
                max(before, after),
                min(before, after),
                float(searcher.count > _LARGE),
            ]
            yield Lead(number, candidate, align(sentence, candidate.sentence), context)


def _neighbour(
    candidate: Candidate,
    support: Support,
    number: int,
    step: int,
) -> float:
    """How well the next or previous sentence fits the text beside the candidate."""
    fits = [0.0]
    for place, start in candidate.places:
        end = start + len(candidate.sentence.text)
        for other_start, other_end, fit in support.get((number + step, place.key), ()):
            gap = other_start - end if step > 0 else start - other_end
            if gap < _NEAR and (other_end >= end if step > 0 else other_start <= start):
                fits.append(fit)
    return max(fits)
