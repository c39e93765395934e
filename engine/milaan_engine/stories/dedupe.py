"""Clustering an archive, and choosing the stories that it can do without."""

import atexit
import gc
import signal
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, repeat
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np

from milaan_engine.document import Document, read_documents
from milaan_engine.errors import MilaanError
from milaan_engine.results import Span
from milaan_engine.stories.boilerplate import LEAST_STORIES, find_boilerplate, marked
from milaan_engine.stories.candidates import find_candidates
from milaan_engine.stories.clusters import Place, Tie, arrange
from milaan_engine.stories.kinds import Coverage, Relation
from milaan_engine.stories.relation import relate
from milaan_engine.stories.sketch import Outline, Sketch
from milaan_engine.stories.times import Published, bounds

_BATCH = 200
_PART = 500
_CACHED_DOCUMENTS = 300
# In stories: a process takes seconds to start and to learn the common words.
_WORTH_A_PROCESS = 1_500

# An earlier story and a later.
Pair = tuple[int, int]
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


def dedupe(
    stories: Iterable[Story], progress: Progress = lambda *_: None, processes: int = 1
) -> list[Cluster]:
    """The clusters of two or more. Stories without a time come after the others, as given.

    The number of processes changes nothing but the time.
    """
    unread = iter(stories)
    given = list(islice(unread, processes * _WORTH_A_PROCESS))
    if not given:
        return []
    processes = max(1, len(given) // _WORTH_A_PROCESS)
    with _mapper(processes) as each:
        sketches: list[Sketch] = []
        for some in each(_sketch, _batches(given, unread)):
            sketches += some
            progress("Analysing", len(sketches))
        progress("Finding candidates", 0)
        order = sorted(range(len(given)), key=lambda n: _when(given[n]))
        sketches = [sketches[n] for n in order]
        archive = _Archive(_entries([given[n] for n in order], sketches, processes))
        del sketches
        # Which story gives way to which is settled in order, but most comparisons need not wait.
        parts = [range(at, len(order))[:_PART] for at in range(0, len(order), _PART)]
        ahead = each(_compare, map(archive.excerpt, parts)) if processes > 1 else repeat({})
        for part, compared in zip(parts, ahead, strict=False):
            archive.compared = compared.copy()
            for later in part:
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


@contextmanager
def _mapper(processes: int) -> Iterator[Callable[..., Iterator[Any]]]:
    if processes <= 1:
        yield map
        return
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start_process, gc.get_threshold())
    try:
        yield pool.map
    except BrokenProcessPool:
        raise MilaanError("It needed too much memory, and was stopped.", "memory-limit") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_process(*collecting: int) -> None:
    # An interruption is the main process's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A spawned process starts with the collector's defaults, whatever the main one has chosen.
    gc.set_threshold(*collecting)
    atexit.register(gc.freeze)


class _Entry(NamedTuple):
    story: Story
    outline: Outline
    spans: np.ndarray
    boilerplate: np.ndarray
    # The first story with the very same words, and then the likeliest.
    candidates: list[int]

    def own_stems(self) -> set[int]:
        return set(self.outline.stems[~self.boilerplate.repeat(self.outline.stem_counts)].tolist())

    def document(self) -> Document:
        return read_documents([self.story.text], [list(map(Span._make, self.spans.tolist()))])[0]


def _batches(given: list[Story], unread: Iterator[Story]) -> Iterator[list[str]]:
    """Adds the unread stories to those given, while other processes analyse the first."""
    at = 0
    while batch := given[at : at + _BATCH]:
        yield [story.text for story in batch]
        at += len(batch)
        given += islice(unread, _BATCH)


def _entries(stories: list[Story], sketches: list[Sketch], threads: int) -> dict[int, _Entry]:
    boilerplate = _boilerplate(stories, sketches)
    likeliest = find_candidates(sketches, boilerplate, threads)
    found = zip(stories, sketches, boilerplate, likeliest, strict=True)
    first: dict[bytes, int] = {}
    entries = {}
    for number, (story, sketch, marks, candidates) in enumerate(found):
        twin = first.setdefault(sketch.outline.prints.tobytes() or story.text.encode(), number)
        candidates = [other for other in (twin, *candidates) if other != number]
        entries[number] = _Entry(story, sketch.outline, sketch.spans, marks, candidates)
    return entries


def _sketch(texts: list[str]) -> list[Sketch]:
    return list(map(Sketch.of, read_documents(texts)))


def _compare(excerpt: tuple[list[int], dict[int, _Entry]]) -> dict[Pair, Relation | None]:
    stories, entries = excerpt
    archive = _Archive(entries)
    for later in stories:
        archive.settle(later)
    return archive.compared


class _Archive:
    """Stories are known by their rank in time."""

    def __init__(self, entries: dict[int, _Entry]) -> None:
        self._entries = entries
        self.relations: dict[Pair, Relation] = {}
        self.compared: dict[Pair, Relation | None] = {}
        self.dropped_for: dict[int, int] = {}
        # Not of methods, which would make a cycle that keeps the documents in memory.
        self._document = lru_cache(_CACHED_DOCUMENTS)(lambda story: entries[story].document())
        self._stems = lru_cache(_CACHED_DOCUMENTS)(lambda story: entries[story].own_stems())

    def excerpt(self, part: range) -> tuple[list[int], dict[int, _Entry]]:
        """Those of these stories that have candidates, and all that it takes to settle them."""
        stories = [story for story in part if self._entries[story].candidates]
        named = {*stories, *(n for story in stories for n in self._entries[story].candidates)}
        return stories, {story: self._entries[story] for story in named}

    def settle(self, later: int) -> None:
        """Relate a story to its candidates, the closest first, until it proves to be redundant."""
        if not self._entries[later].candidates:
            return
        to_beat, stems = float("inf"), self._stems(later)
        for earlier in sorted(self._to_compare(later), key=lambda n: len(stems - self._stems(n))):
            # After a duplicate, or a story in the same form, only a closer one can tell more.
            theirs = self._stems(earlier)
            lacking = len(stems - theirs)
            if lacking >= max(1, to_beat):
                break
            if (earlier, later) not in self.compared:
                self.compared[earlier, later] = self._relate(earlier, later)
            relation = self.compared[earlier, later]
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
        for candidate in self._entries[later].candidates:
            for earlier in (self.dropped_for.get(candidate, candidate), candidate):
                if earlier not in seen:
                    seen.add(earlier)
                    yield earlier

    def _relate(self, earlier: int, later: int) -> Relation | None:
        first, second = self._entries[earlier], self._entries[later]
        if first.story.text == second.story.text:
            lengths = second.outline.lengths
            words = max(1, int(lengths.sum()))
            whole = Coverage(words, words, words, words, len(lengths))
            return Relation("duplicate", whole, whole, adds=False)
        return relate(
            self._document(earlier),
            self._document(later),
            (first.boilerplate, second.boilerplate),
            same_outlet=first.story.outlet == second.story.outlet,
            located=False,
        )


def _boilerplate(stories: list[Story], sketches: list[Sketch]) -> list[np.ndarray]:
    """Stories that name no outlet are taken to be of one."""
    by_outlet = defaultdict(list)
    for number, story in enumerate(stories):
        by_outlet[story.outlet].append(number)
    found = {}
    for outlet, own in by_outlet.items():
        prints = [sketches[number].outline.prints for number in own]
        sentences, counts = np.unique(np.concatenate(prints), return_counts=True)
        common = set(sentences[counts >= LEAST_STORIES].tolist())
        holders = defaultdict(list)
        for number, its in zip(own, prints, strict=True):
            for sentence in common.intersection(its.tolist()):
                holders[sentence].append(number)
        repeated = (held for held in holders.items() if len(held[1]) >= LEAST_STORIES)
        found[outlet] = find_boilerplate(repeated, lambda number: sketches[number].outline)
    return [
        marked(sketch.outline.prints, found[story.outlet])
        for story, sketch in zip(stories, sketches, strict=True)
    ]
