"""Leads: sentences that might be sources, described by their rivals and their neighbours."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import log

from milaan_engine.align.candidates import Candidate
from milaan_engine.align.copies import Copy
from milaan_engine.align.words import Alignment
from milaan_engine.document import Document
from milaan_engine.model.sentence import Sentence
from milaan_engine.scorers.default.judge import align

_LEAST_FIT = 0.2
_LEAST_MASS = 1.0
# A runner-up, or the other half of a merged sentence, fits nearly as well as the best.
_RUNNER_UP = 0.7
# The fit of a rival that is not there.
_NO_RIVAL = 0.1
# Each may cost a run of the transformers.
_MOST_WORDINGS = 3
# In characters: a sentence or two of the source may have been left out.
_NEAR = 250
_COPIED_FIT = 0.9
# In sentences.
_SUBJECT_REACH = 15

# By sentence number and source key: the stretches of that source that fit, and how well.
Support = dict[tuple[int, int], list[tuple[int, int, float]]]


@dataclass(eq=False)
class Lead:
    """A sentence of the document and a candidate that might be its source."""

    number: int
    sentence: Sentence
    candidate: Candidate
    # What the search says of it.
    context: dict[str, float]

    @property
    def is_best(self) -> bool:
        return not self.context["behind the best"]

    @cached_property
    def alignment(self) -> Alignment:
        return align(self.sentence, self.candidate.sentence)


def find_leads(
    document: Document, candidates: dict[int, list[Candidate]], copies: list[Copy]
) -> list[Lead]:
    support = _support(document, candidates, copies)
    return [
        lead
        for number, ranked in sorted(candidates.items())
        for lead in _leads(document, number, ranked, support)
    ]


def _support(
    document: Document, candidates: dict[int, list[Candidate]], copies: list[Copy]
) -> Support:
    support = defaultdict(list)
    for number, ranked in candidates.items():
        for candidate in ranked:
            for place, start in candidate.places:
                end = start + len(candidate.sentence.text)
                support[number, place.key].append((start, end, candidate.fit))
    for copy in copies:
        # Only the sentences at a copy's ends have neighbours that are still in question.
        for number in set(document.owners[[copy.first, copy.last - 1]].tolist()):
            support[number, copy.key].append((*copy.pair.source_span, _COPIED_FIT))
    return support


def _leads(
    document: Document, number: int, ranked: list[Candidate], support: Support
) -> Iterator[Lead]:
    sentence = document.sentence(number)
    for translated in (False, True):
        rivals = [c for c in ranked if (c.sentence.language != sentence.language) == translated]
        for candidate in rivals[:_MOST_WORDINGS]:
            least = max(_LEAST_FIT, _RUNNER_UP * rivals[0].fit)
            if candidate.fit < least or candidate.mass < _LEAST_MASS:
                continue
            before, after = (_neighbour(candidate, support, number, step) for step in (-1, 1))
            # Other versions of the source are no sign that the wording is common.
            others = [
                c.fit
                for c in rivals
                if c is not candidate and c.fit < max(0.9 * candidate.fit, 0.5)
            ]
            first, second, third, fourth = [*others, *[_NO_RIVAL] * 4][:4]
            context = {
                "translated": float(translated),
                "fit": candidate.fit,
                "cosine": float(sentence.vector @ candidate.sentence.vector),
                "shared mass": log(candidate.mass),
                "mass": log(sentence.mass),
                "source mass": log(candidate.sentence.mass),
                "behind the best": ranked[0].fit - candidate.fit,
                "first rival": first,
                "second rival": second,
                "further rivals": (third + fourth) / 2,
                "on the subject": _on_the_subject(document, number, candidate),
                "better neighbour": max(before, after),
                "worse neighbour": min(before, after),
            }
            yield Lead(number, sentence, candidate, context)


def _on_the_subject(document: Document, number: int, candidate: Candidate) -> float:
    """How much of the candidate is words that the rest of the document has too.

    Texts on one subject resemble one another by chance far more often than strangers do.
    """
    theirs = candidate.sentence.traits
    before = document.part(max(0, number - _SUBJECT_REACH), max(0, number - 1))
    after = document.part(*(min(len(document), number + step) for step in (2, _SUBJECT_REACH)))
    stems = {*document.traits["stem"][before].tolist(), *document.traits["stem"][after].tolist()}
    elsewhere = [stem in stems for stem in theirs["stem"].tolist()]
    weights = theirs["weight"] ** 2
    return float(weights @ elsewhere / weights.sum())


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
