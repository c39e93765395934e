"""Clustering an archive, and choosing the stories that it can do without."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from milaan_engine.document import Document, read_documents
from milaan_engine.results import Span
from milaan_engine.stories.boilerplate import LEAST_STORIES, find_boilerplate, marked
from milaan_engine.stories.candidates import find_candidates
from milaan_engine.stories.clusters import Place, Tie, arrange
from milaan_engine.stories.kinds import Coverage, Relation
from milaan_engine.stories.relation import relate
from milaan_engine.stories.sketch import Sketch
from milaan_engine.stories.times import Published, bounds

_BATCH = 200
_CACHED_DOCUMENTS = 300

# Told the stage, and how many stories are through it.
Progress = Callable[[str, int], None]


@dataclass(frozen=True, slots=True)
class Story:
    text: str
    outlet: str | None = None
    published: Published | None = None


@dataclass(slots=True)
class Member:
    """Stories are known by their place in the input. `source` is the one that `relation` is to."""

    story: int
    source: int | None = None
    relation: Relation | None = None
    # If so, `source` is kept.
    dropped: bool = False


# The earliest story first.
Cluster = list[Member]


def dedupe(stories: Sequence[Story], progress: Progress = lambda *_: None) -> list[Cluster]:
    """The clusters of two or more. Stories without a time come after the others, as given."""
    if not stories:
        return []
    order = sorted(range(len(stories)), key=lambda n: _when(stories[n]))
    archive = _Archive([stories[n] for n in order], progress)
    for later in range(len(order)):
        progress("Comparing", later)
        archive.settle(later)

    ties = (Tie(*pair, r.kind, r.later.share) for pair, r in archive.relations.items())
    clusters: dict[int, Cluster] = defaultdict(list)
    for story, place in arrange(ties).items():
        clusters[place.first].append(archive.member(story, place, order))
    return [cluster for cluster in clusters.values() if len(cluster) > 1]


def _when(story: Story) -> float:
    """A day alone does not put a story ahead of one with a time on that day."""
    return bounds(story.published)[1].timestamp() if story.published else float("inf")


class _Archive:
    """Stories are known by their rank in time."""

    def __init__(self, stories: list[Story], progress: Progress) -> None:
        self.stories = stories
        self.relations: dict[tuple[int, int], Relation] = {}
        self.dropped_for: dict[int, int] = {}
        self._document = lru_cache(_CACHED_DOCUMENTS)(self._read)

        sketches: list[Sketch] = []
        for at in range(0, len(stories), _BATCH):
            progress("Analysing", at)
            sketches += map(Sketch.of, read_documents([s.text for s in stories[at : at + _BATCH]]))
        progress("Finding candidates", 0)
        self._boilerplate = _boilerplate(stories, sketches)
        self._candidates = find_candidates(sketches, self._boilerplate)
        # By their sentences' prints: the first story with the very same words.
        first: dict[bytes, int] = {}
        self._twins = [
            first.setdefault(sketch.outline.prints.tobytes() or story.text.encode(), number)
            for number, (story, sketch) in enumerate(zip(stories, sketches, strict=True))
        ]
        self._outlines = [sketch.outline for sketch in sketches]
        self._spans = [sketch.spans for sketch in sketches]

    def settle(self, later: int) -> None:
        """Relate a story to its candidates, until it proves to be redundant."""
        to_beat, stems = float("inf"), self._stems(later)
        for earlier in self._to_compare(later):
            # After a duplicate, or a story in the same form, only a closer one can tell more.
            theirs = self._stems(earlier)
            lacking = len(stems - theirs)
            if lacking >= max(1, to_beat):
                continue
            relation = self._relate(earlier, later)
            if relation is None:
                if 2 * len(stems & theirs) > max(len(stems), len(theirs)):
                    to_beat = lacking
                continue
            self.relations[earlier, later] = relation
            if relation.is_redundant and earlier not in self.dropped_for:
                self.dropped_for[later] = earlier
                return
            if relation.kind == "duplicate":
                to_beat = lacking

    def member(self, story: int, place: Place, order: list[int]) -> Member:
        if story in self.dropped_for:
            kept = self.dropped_for[story]
            return Member(order[story], order[kept], self.relations[kept, story], True)
        if place.tie is None:
            return Member(order[story])
        earlier, later = place.tie[:2]
        other = earlier if later == story else later
        relation = self.relations[earlier, later]
        return Member(order[story], order[other], relation if later == story else relation.turned())

    def _to_compare(self, later: int) -> Iterator[int]:
        """The story that a dropped candidate gave way to comes first, and is compared itself."""
        seen = {later}
        for candidate in (self._twins[later], *self._candidates[later]):
            for earlier in (self.dropped_for.get(candidate, candidate), candidate):
                if earlier not in seen:
                    seen.add(earlier)
                    yield earlier

    def _relate(self, earlier: int, later: int) -> Relation | None:
        first, second = self.stories[earlier], self.stories[later]
        if first.text == second.text:
            lengths = self._outlines[later].lengths
            words = max(1, int(lengths.sum()))
            whole = Coverage(words, words, words, words, len(lengths))
            return Relation("duplicate", whole, whole, adds=False)
        return relate(
            self._document(earlier),
            self._document(later),
            (self._boilerplate[earlier], self._boilerplate[later]),
            same_outlet=first.outlet == second.outlet,
        )

    def _stems(self, story: int) -> set[int]:
        own = self._outlines[story]
        return set(own.stems[~self._boilerplate[story].repeat(own.stem_counts)].tolist())

    def _read(self, story: int) -> Document:
        spans = list(map(Span._make, self._spans[story].tolist()))
        return read_documents([self.stories[story].text], [spans])[0]


def _boilerplate(stories: list[Story], sketches: list[Sketch]) -> list[np.ndarray]:
    """Stories that name no outlet are taken to be of one."""
    by_outlet = defaultdict(list)
    for number, story in enumerate(stories):
        by_outlet[story.outlet].append(number)
    found = {}
    for outlet, own in by_outlet.items():
        holders = defaultdict(list)
        for number in own:
            for sentence in set(sketches[number].outline.prints.tolist()):
                holders[sentence].append(number)
        repeated = (held for held in holders.items() if len(held[1]) >= LEAST_STORIES)
        found[outlet] = find_boilerplate(repeated, lambda number: sketches[number].outline)
    return [
        marked(sketch.outline.prints, found[story.outlet])
        for story, sketch in zip(stories, sketches, strict=True)
    ]
