"""Which stretches of a region are reuse: by their words alone, then with LaBSE where in doubt."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import numpy as np

from milaan_engine.align.cover import Grid
from milaan_engine.align.passages import Passage, find_passages
from milaan_engine.align.regions import Region
from milaan_engine.fitted.network import Network
from milaan_engine.judge.features import Columns, passage_features, sentence_features

# Where no two neighbouring sentences fit this well together, there is no passage to look for.
_HOPELESS_FIT = 0.36
# So few sentences that fit this well are found one by one, so LaBSE has nothing to add.
_FEW_SENTENCES = 3
_CLOSE_FIT = 0.45
# The rest are log odds, chosen by cross-validation on the subjects that are fitted on.
# The words alone propose more than they would accept, since LaBSE may yet confirm it.
LENIENCY = 1.5
_HOPEFUL = -1.0
_SURE = 2.0
_ACCEPTED = 1.0
# The odds of a first and a last sentence, where LaBSE does not set the ends.
_FIRM_END = 0.0
_MOST_SOURCES = 3
# Fewer words are a fact or two, and so is a list of a long article's best-known dates.
_LEAST_WORDS = 20
_MOST_CONDENSED = 13
# In sentences: how far LaBSE may move a passage's ends.
_MARGIN = 2


@dataclass(frozen=True)
class Stage:
    """One network gives each sentence its odds, and the other judges the passages that follow."""

    sentences: Network
    passages: Network

    def judge(self, grid: Grid, leniency: float, earlier: Passage | None = None) -> list[Passage]:
        """A passage that falls short gives way to a likelier core inside it."""
        odds = self.sentences.odds(sentence_columns(grid, earlier))
        cores = find_passages(grid, odds, 0) if leniency else []
        passages = []
        for passage in find_passages(grid, odds, leniency):
            rivals = [passage]
            if self._weigh(passage, earlier) < _ACCEPTED:
                own = range(passage.sentences.start, passage.sentences.stop)
                rivals += [core for core in cores if core.sentences.start in own]
            for core in rivals[1:]:
                self._weigh(core, earlier)
            passages.append(max(rivals, key=attrgetter("odds")))
        return passages

    def _weigh(self, passage: Passage, earlier: Passage | None) -> float:
        passage.odds = self.passages.odds(passage_columns(passage, earlier)).item()
        return passage.odds


@dataclass(frozen=True)
class PassageJudge:
    by_words: Stage
    in_context: Stage

    def propose(self, region: Region) -> list[Passage]:
        """Needs no transformer."""
        grid = Grid(region)
        found = self.by_words.judge(grid, LENIENCY) if may_hold_passage(grid) else []
        return [passage for passage in found if passage.odds > _HOPEFUL]

    def settle_all(self, proposals: list[Passage]) -> list[Passage]:
        """The likeliest first, until a sentence has enough sources: each costs transformer time."""
        sources: Counter[int] = Counter()
        passages = []
        for proposal in sorted(proposals, key=lambda p: (-p.strength, p.grid.region.key)):
            numbers = proposal.region().sentences
            taken = sum(
                sources[number] >= (_MOST_SOURCES if proposal.odds > _ACCEPTED else 1)
                for number in numbers
            )
            if 2 * taken <= len(numbers):
                for passage in self.settle(proposal):
                    passages.append(passage)
                    sources.update(passage.region().sentences)
        return passages

    def settle(self, proposal: Passage) -> list[Passage]:
        if is_doubtful(proposal):
            found = self.in_context.judge(closer_look(proposal), 0, proposal)
        else:
            found = [proposal.firm_part(_FIRM_END)]
        return [part for passage in filter(_is_accepted, found) for part in passage.parts()]


def _is_accepted(passage: Passage) -> bool:
    words, source_words = passage.words
    return passage.odds > _ACCEPTED and words >= max(_LEAST_WORDS, source_words / _MOST_CONDENSED)


def may_hold_passage(grid: Grid) -> bool:
    fits = grid.fits.max(axis=1)
    return bool((fits[1:] + fits[:-1]).max(initial=0) >= _HOPELESS_FIT)


def is_doubtful(proposal: Passage) -> bool:
    fits = proposal.grid.counterpart_fits[proposal.sentences]
    is_plain = len(fits) <= _FEW_SENTENCES and np.quantile(fits, 0.25) >= _CLOSE_FIT
    return _HOPEFUL < proposal.odds < _SURE and not is_plain


def closer_look(proposal: Passage) -> Grid:
    return Grid(proposal.region(_MARGIN), in_context=True)


def sentence_columns(grid: Grid, earlier: Passage | None) -> Columns:
    columns = sentence_features(grid)
    if earlier:
        numbers = np.array(grid.region.sentences) - earlier.grid.region.sentences.start
        columns["odds by words"] = earlier.region_odds[numbers].clip(-6, 6)
    return columns


def passage_columns(passage: Passage, earlier: Passage | None) -> dict[str, float]:
    return passage_features(passage) | ({"odds by words": earlier.odds} if earlier else {})


@cache
def load_passage_judge() -> PassageJudge:
    def stage(name: str) -> Stage:
        return Stage(Network.load(f"{name}_sentences"), Network.load(f"{name}_passages"))

    return PassageJudge(stage("by_words"), stage("in_context"))
