"""Fitting the passage judge on the regions that the search really brings up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitting.lessons import Lesson
from fitting.networks import fit_network
from milaan_engine.align.cover import Grid
from milaan_engine.align.passages import Passage, find_passages
from milaan_engine.align.regions import Region
from milaan_engine.fitted.network import Network, table
from milaan_engine.judge.passages import (
    LENIENCY,
    PassageJudge,
    Stage,
    closer_look,
    is_doubtful,
    may_hold_passage,
    passage_columns,
    sentence_columns,
)
from milaan_engine.results import Span

# Wikipedia's articles and PAN's web pages copy one another where nobody planted anything.
_REAL_REUSE = 0.5
_CLOSE = 0.45
_RETOLD_SENTENCES = 3
_IN_SIGHT = 0.6
_FOLDS = 3
_NO_FIT = 0.12
_EASY_STEP = 5
_SENTENCE_WEIGHTS = {
    "honest": 1.5, "derived": 1.0, "mixed": 1.0, "scattered": 0.5, "reversed": 0.5, "planted": 1.5,
    "pan": 0.7, "edited": 0.5,
}  # fmt: skip
# An accused honest writer weighs the most.
_PASSAGE_WEIGHTS = _SENTENCE_WEIGHTS | {"honest": 3.0, "planted": 3.0, "mixed": 0.7}


@dataclass(eq=False)
class Example:
    lesson: Lesson
    grid: Grid
    earlier: Passage | None = None

    @cached_property
    def features(self) -> np.ndarray:
        return table(sentence_columns(self.grid, self.earlier))

    @cached_property
    def truth(self) -> np.ndarray:
        return taken_sentences(self.lesson, self.grid)


def taken_sentences(lesson: Lesson, grid: Grid) -> np.ndarray:
    """For each sentence: 1 if it is of a passage from the region's source, 0 if not, else NaN."""
    region, host = grid.region, lesson.host
    truth = np.full(len(region.sentences), np.nan)
    for at, number in enumerate(region.sentences):
        stretch = host.at(sum(region.document.spans[number]) // 2)
        if stretch.source is None:
            if stretch.kind == "honest" or grid.counterpart_fits[at] < _REAL_REUSE:
                truth[at] = 0
        elif stretch.source == region.key and host.kind not in ("planted", "scattered"):
            truth[at] = 1 if _is_in_sight(stretch.source_span, region) else np.nan
    # One model wrote all of a subject's honest texts, and often it retells one in another.
    is_classmate = host.kind == "honest" and region.key in lesson.keys[1:]
    if is_classmate and np.count_nonzero(grid.counterpart_fits >= _CLOSE) >= _RETOLD_SENTENCES:
        truth[:] = np.nan
    return truth


def _is_in_sight(span: Span | None, region: Region) -> bool:
    if span is None:
        return True
    sight = region.source_span
    shared = min(span.end, sight.end) - max(span.start, sight.start)
    return shared >= _IN_SIGHT * min(span.end - span.start, sight.end - sight.start)


def fit_stage(examples: list[Example], leniency: float) -> Stage:
    """The passages' network learns from proposals for texts that the sentences' has not seen."""
    sentences = _fit_sentences(examples)
    proposals = []
    for fold in range(_FOLDS):
        others = _fit_sentences([e for e in examples if e.lesson.group % _FOLDS != fold], seeds=1)
        proposals += [
            (example, passage)
            for example in examples
            if example.lesson.group % _FOLDS == fold
            for passage in _proposals(example.grid, others(example.features)[:, 0], leniency)
        ]
    features = np.vstack([table(passage_columns(p, e.earlier)) for e, p in proposals])
    taken = np.array([e.truth[p.sentences].mean() for e, p in proposals])
    weights = np.array([_PASSAGE_WEIGHTS[e.lesson.host.kind] for e, _ in proposals])
    known = ~np.isnan(taken)
    passages = fit_network(
        features[known],
        taken[known] > 0.5,
        weights[known],
        penalty=30,
        hidden=8,
        seeds=10,
        linear=0.3,
    )
    return Stage(sentences, passages)


def _proposals(grid: Grid, odds: np.ndarray, leniency: float) -> list[Passage]:
    found = (passage for own in {leniency, 0} for passage in find_passages(grid, odds, own))
    return list({(p.sentences.start, p.sentences.stop): p for p in found}.values())


def _fit_sentences(examples: list[Example], seeds: int = 6) -> Network:
    features = np.vstack([example.features for example in examples])
    truth = np.concatenate([example.truth for example in examples])
    weights = np.concatenate(
        [np.full(len(e.truth), _SENTENCE_WEIGHTS[e.lesson.host.kind]) for e in examples]
    )
    # Most sentences fit nothing, and a sample of those teaches as much.
    easy = (truth == 0) & (np.concatenate([e.grid.counterpart_fits for e in examples]) < _NO_FIT)
    kept = ~np.isnan(truth) & (~easy | (np.arange(len(truth)) % _EASY_STEP == 0))
    weights[easy] *= _EASY_STEP
    return fit_network(features[kept], truth[kept] > 0, weights[kept], penalty=100, seeds=seeds)


def fit_passage_judge(regions: list[tuple[Lesson, Region]]) -> PassageJudge:
    grids = ((lesson, Grid(region)) for lesson, region in regions)
    examples = [Example(lesson, grid) for lesson, grid in grids if may_hold_passage(grid)]
    by_words = fit_stage(examples, LENIENCY)
    closer = [
        Example(example.lesson, closer_look(proposal), proposal)
        for example in examples
        for proposal in by_words.judge(example.grid, LENIENCY)
        if is_doubtful(proposal) or example.lesson.host.kind not in ("pan", "planted", "edited")
    ]
    return PassageJudge(by_words, fit_stage(closer, 0))
