"""Comparing two stories."""

import numpy as np

from milaan_engine.align.cover import Grid
from milaan_engine.align.passages import Passage
from milaan_engine.align.regions import Region
from milaan_engine.document import Document
from milaan_engine.judge.passages import LENIENCY, load_passage_judge
from milaan_engine.results import Span
from milaan_engine.stories import kinds
from milaan_engine.stories.differences import changed_in, says_more
from milaan_engine.stories.figures import changed_numbers, have_other_numbers
from milaan_engine.stories.kinds import ChangedFact, Kind, Relation, kind_of
from milaan_engine.stories.matching import (
    Counterparts,
    Place,
    counterparts,
    fit_of_the_best,
    mark_copies,
    mark_passages,
    mark_retold,
    nearness,
    regions_of,
)
from milaan_engine.stories.retelling import barely_touched, retelling_odds, whole
from milaan_engine.stories.sides import Side, language_of

# Chosen on the subjects that the passage judge is fitted on.
# In log odds. That two stories cover one another is evidence too, so a part must be surer.
_WHOLE_ODDS = -0.5
_PART_ODDS = 2.0
# Retelling odds that suffice, and that do with the judge's word.
_RETOLD = 1.3
_MAYBE_RETOLD = -2.5
# Sentences that fit less well are not worth the judge's time.
_PART_FIT = 0.3
# Two stories whose `nearness` is less are not worth aligning.
_NEAR = 0.24
_NEAR_TRANSLATED = 0.17
_NEAR_PART = 0.28
# Two sentences state the same facts only if this share of their words is linked.
_COMPARABLE = 0.4
_CLOSE = 0.75
# With this many changed sentences, and fewer unchanged, two stories fill in one form with other
# facts, as two days' market reports do.
_FORM_LINES = 4
# An outlet may also end story after story on one short tally, with the day's numbers.
_TALLY_LINES = 2


def relate(
    earlier: Document,
    later: Document,
    boilerplate: tuple[np.ndarray, np.ndarray],
    *,
    same_outlet: bool,
    located: bool = True,
) -> Relation | None:
    """None for independent stories. `boilerplate` marks sentences of the one and the other.

    Unless `located`, the relation does not say where the shared text lies.
    """
    if not (earlier.words and later.words):
        return None
    a = Side(earlier, _either(earlier, later, *boilerplate), later)
    b = Side(later, _either(later, earlier, *boilerplate[::-1]), earlier)
    places = mark_copies(a, b)
    if np.array_equal(earlier.typed, later.typed):
        # Too few words to be a copy inside a longer text may still be all of a flash.
        a.copied[:] = b.copied[:] = b.verbatim[:] = True
    kind, passages = _kind(a, b)
    if kind is None:
        return None
    places |= {(there, j) for passage in passages for j, there in passage.pairs()}
    pairs = counterparts(a, b, places)
    compared = _one_to_one(a, b, pairs)
    changed = {pair: fact for pair in compared if (fact := changed_in(earlier, later, pair))}
    unchanged = len(compared) - len(changed) + int(b.twinned.sum())
    lines = _TALLY_LINES if kind == "partial" and same_outlet else _FORM_LINES
    if kind != "duplicate" and unchanged < len(changed) >= min(lines, len(b.body)):
        return None
    facts = list(changed.values()) if kind == "duplicate" else _retold_facts(a, b, kind, changed)
    adds = kind != "duplicate" or says_more(a, b, pairs, same_outlet=same_outlet)
    coverage = a.coverage(), b.coverage()
    if not located:
        return Relation(kind, *coverage, facts, adds)
    spans = a.shared_spans(), b.shared_spans()
    return Relation(kind, *coverage, facts, adds, *spans, _aligned(a, b, places, facts))


def _retold_facts(
    a: Side, b: Side, kind: Kind, changed: dict[Counterparts, ChangedFact]
) -> list[ChangedFact]:
    """A loose pair of sentences says less about its numbers than the whole stories do."""
    facts = {
        fact.later: fact
        for pair, fact in changed.items()
        if pair.likeness >= _CLOSE or fact.changes != ["number"]
    }
    for fact in changed_numbers(a, b, is_whole=kind != "partial"):
        known = facts.get(fact.later)
        if known is None or known.changes == ["number"]:
            # It marks the numbers alone, and not every word that was reworded.
            facts[fact.later] = fact
        elif "number" not in known.changes:
            known.changes.insert(0, "number")
    return [facts[sentence] for sentence in sorted(facts)]


def _aligned(
    a: Side, b: Side, places: set[Place], facts: list[ChangedFact]
) -> list[tuple[Span, Span]]:
    """Of a sentence's counterparts, that of a changed fact stands for all, or else the longest."""
    shortest_first = sorted(places, key=lambda place: (place[1], len(place[0]), place[0].start))
    found = {j: i for i, j in shortest_first if not b.boilerplate[j]}
    spans = {b.story.spans[j]: a.story.span(i.start, i.stop) for j, i in found.items()}
    spans |= {fact.later: fact.earlier for fact in facts}
    return [(spans[later], later) for later in sorted(spans)]


def _either(story: Document, other: Document, ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    """A footer is boilerplate also where it was copied along with the story."""
    marks = ours | np.isin(story.prints, other.prints[theirs]) if theirs.any() else ours
    return ours if marks.all() else marks


def _kind(a: Side, b: Side) -> tuple[Kind | None, list[Passage]]:
    """With the passages that it rests on, which stay marked. No transformer runs."""
    translated = language_of(a.story) != language_of(b.story)

    def named() -> Kind | None:
        return kind_of(a.coverage(), b.coverage(), translated=translated)

    kind = named() if b.copied.any() else None
    if kind == "duplicate":
        touched = b.story.per_sentence(b.copied).astype(bool) | b.twinned | b.boilerplate
        return kind, [] if touched.all() else [whole(Grid(r)) for r in regions_of(a, b, ~touched)]
    if kind is None and not translated and have_other_numbers(a.story, b.story):
        return None, []
    grids = list(map(Grid, _worth_aligning(a, b, translated)))
    if not grids:
        return kind, []
    odds = {grid: retelling_odds(grid, is_part=len(grids) > 1) for grid in grids}
    if retold := [whole(grid) for grid in grids if odds[grid] > _RETOLD]:
        mark_retold(a, b, retold)
        if named() not in (None, "partial"):
            return named(), retold
    sure = retold + [passage for grid in grids for passage in barely_touched(grid)]
    may_be_retold = max(odds.values()) > _MAYBE_RETOLD
    proposals = []
    if may_be_retold or fit_of_the_best(grids, _least_words(a, b)) >= _PART_FIT:
        judge = load_passage_judge().by_words
        proposals = [passage for grid in grids for passage in judge.judge(grid, LENIENCY)]
    for least in (_WHOLE_ODDS, _PART_ODDS) if may_be_retold else (_PART_ODDS,):
        passages = sure + [passage for passage in proposals if passage.odds > least]
        mark_passages(a, b, passages)
        if (kind := named()) != "partial":
            break
    if kind and not may_be_retold and b.copied.sum() < kinds.PARTIAL_WORDS:
        # The judge saw passages, but the two stories do not pair off as wholes.
        return "partial", passages
    return kind, passages


def _least_words(a: Side, b: Side) -> float:
    """Of partial reuse in other words."""
    shorter = min(len(side.story.words) for side in (a, b))
    return max(kinds.PARTIAL_WORDS, kinds.REWORDED_PARTIAL_SHARE * shorter)


def _worth_aligning(a: Side, b: Side, translated: bool) -> list[Region]:
    """Most stories are told apart by their lengths or their sentences' vectors."""
    shorter, longer = sorted(len(side.story.words) for side in (a, b))
    sentences = min(len(a.body), len(b.body))
    if translated:
        may_be_whole = sentences >= kinds.TRANSLATED_SENTENCES
    else:
        may_be_whole = sentences >= kinds.SENTENCES and kinds.are_of_a_length(shorter, longer)
    if not may_be_whole and shorter < kinds.PARTIAL_WORDS:
        return []
    wanted = b.story.per_sentence(~b.copied).astype(bool) & ~b.boilerplate
    regions = regions_of(a, b, wanted)
    least = _NEAR_PART if not may_be_whole else _NEAR_TRANSLATED if translated else _NEAR
    return regions if regions and nearness(regions, _least_words(a, b)) >= least else []


def _one_to_one(a: Side, b: Side, pairs: list[Counterparts]) -> list[Counterparts]:
    """Each sentence with at most one other, the likest first.

    Two lines of a list may be alike but for a number, and neither is a change of the other.
    """
    taken_a, taken_b = a.twinned.copy(), b.twinned.copy()
    chosen = []
    for pair in sorted(pairs, key=lambda pair: -pair.likeness):
        is_free = not (taken_a[pair.earlier].any() or taken_b[pair.later])
        if is_free and pair.likeness >= _COMPARABLE:
            taken_a[pair.earlier] = taken_b[pair.later] = True
            chosen.append(pair)
    return sorted(chosen, key=lambda pair: pair.later)
