"""From evidence to pieces of matches: the judges decide, and the scorer scores each pair."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from milaan_engine.align.copies import Copy
from milaan_engine.align.joining import Piece
from milaan_engine.align.pairs import beside_copy, moved, reused_part, whole_pair
from milaan_engine.align.passages import Passage
from milaan_engine.document import Document
from milaan_engine.evidence import Evidence
from milaan_engine.judge.leads import Lead
from milaan_engine.judge.passages import load_passage_judge
from milaan_engine.judge.screen import are_likely
from milaan_engine.model.sentence import Sentence
from milaan_engine.results import Comparison, SentencePair, Span
from milaan_engine.scorers import Scorer
from milaan_engine.scorers.default import DefaultScorer

# In fit.
_FAR_BETTER = 0.25
# A score.
_UNRELATED = 1.5

# By sentence number: the copies that reach into it.
Copies = dict[int, list[Copy]]
Scores = dict[tuple[str, str], Comparison]


class _Aligned(NamedTuple):
    number: int
    here: Sentence
    there: Sentence
    source_start: int


def judged_pieces(evidence: Evidence, scorer: Scorer) -> list[Piece]:
    document, copies = evidence.document, _by_sentence(evidence)
    judge = load_passage_judge()
    passages = list(chain.from_iterable(map(judge.settle_all, evidence.proposals)))
    is_chosen = not isinstance(scorer, DefaultScorer)
    if is_chosen:
        # Whoever chooses a scorer wants its view, so no screen of ours goes before it.
        leads = [lead for lead in evidence.leads if lead.is_best]
    else:
        leads = _unexplained(document, evidence.leads, passages)
        leads = list(compress(leads, are_likely(leads)))
    aligned = [_to_score(passage, copies) for passage in passages]
    sentences = [(pair.here, pair.there) for pairs in aligned for pair in pairs]
    scores = _scores(scorer, sentences + [(x.sentence, x.candidate.sentence) for x in leads])

    pieces = [Piece.of(copy.key, "copy", copy.pair, (1, 1)) for copy in evidence.copies]
    for passage, pairs in zip(passages, aligned, strict=True):
        pieces += _passage_pieces(
            *_without_stray_ends(passage, pairs, scores), scores, copies, is_chosen
        )
    for lead in leads:
        pieces += _sentence_pieces(document, lead, scores, copies[lead.number])
    return pieces


def _by_sentence(evidence: Evidence) -> Copies:
    copies = defaultdict(list)
    for copy in evidence.copies:
        first, last = evidence.document.owners[[copy.first, copy.last - 1]].tolist()
        for number in range(first, last + 1):
            copies[number].append(copy)
    return copies


def _unexplained(document: Document, leads: list[Lead], passages: list[Passage]) -> list[Lead]:
    """Inside a passage, a lead matters only if it is far better than the sentence's counterpart."""
    explained = np.zeros(len(document))
    for passage in passages:
        numbers = list(passage.region().sentences)
        fits = passage.grid.counterpart_fits[passage.sentences] + _FAR_BETTER
        explained[numbers] = np.maximum(explained[numbers], fits)
    return [lead for lead in leads if lead.candidate.fit > explained[lead.number]]


def _to_score(passage: Passage, copies: Copies) -> list[_Aligned]:
    """A copied sentence has its pair already."""
    region, pairs = passage.grid.region, []
    document, source = region.document, region.source
    for number, there in passage.pairs():
        words = document.part(number, number + 1)
        own = (copy for copy in copies[number] if copy.key == region.key)
        if not any(copy.first <= words.start and words.stop <= copy.last for copy in own):
            counterpart = source.sentence(there.start, len(there))
            start = source.spans[there.start].start
            pairs.append(_Aligned(number, document.sentence(number), counterpart, start))
    return pairs


def _scores(scorer: Scorer, pairs: list[tuple[Sentence, Sentence]]) -> Scores:
    """A pair that is repeated, in the text or among its sources, is scored once."""
    distinct = list(dict.fromkeys((here.text, there.text) for here, there in pairs))
    return dict(zip(distinct, scorer.compare(distinct) if distinct else [], strict=True))


def _without_stray_ends(
    passage: Passage, aligned: list[_Aligned], scores: Scores
) -> tuple[Passage, list[_Aligned]]:
    """A first or last sentence that the scorer finds unrelated is the writer's own."""
    numbers = passage.region().sentences
    stray = {x.number for x in aligned if scores[x.here.text, x.there.text].score < _UNRELATED}
    first, last = int(numbers[0] in stray), len(numbers) - int(numbers[-1] in stray)
    if last - first in (len(numbers), 0):
        return passage, aligned
    start = passage.sentences.start
    trimmed = replace(passage, sentences=slice(start + first, start + last))
    return trimmed, [pair for pair in aligned if pair.number in numbers[first:last]]


def _passage_pieces(
    passage: Passage, aligned: list[_Aligned], scores: Scores, copies: Copies, is_chosen: bool
) -> Iterator[Piece]:
    region, pairs = passage.region(), []
    start, end = region.span
    for number, here, there, source_start in aligned:
        whole = whole_pair(here, there, scores[here.text, there.text])
        whole = moved(whole, region.document.spans[number].start, source_start)
        pairs.append(pair := _beside_copies(whole, region.key, copies[number]))
        start = pair.start if whole.start == start else start
        end = pair.end if whole.end == end else end
    if not is_chosen or any(pair.label != "NP" for pair in pairs):
        covers = passage.grid.linked.of_stretches(passage.sentences, passage.source_sentences)
        yield Piece(region.key, "passage", Span(start, end), region.source_span, pairs, *covers)


def _sentence_pieces(
    document: Document, lead: Lead, scores: Scores, copies: list[Copy]
) -> Iterator[Piece]:
    """One for each source in which the candidate's wording stands."""
    here, there = lead.sentence, lead.candidate.sentence
    if pair := reused_part(here, there, scores[here.text, there.text]):
        covers = lead.candidate.mass / here.mass, lead.candidate.mass / there.mass
        for place, start in lead.candidate.places:
            placed = moved(pair, document.spans[lead.number].start, start)
            yield Piece.of(place.key, "sentence", _beside_copies(placed, place.key, copies), covers)


def _beside_copies(pair: SentencePair, key: int, copies: list[Copy]) -> SentencePair:
    return reduce(beside_copy, (copy.pair for copy in copies if copy.key != key), pair)
