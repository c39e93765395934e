"""The texts that the matcher learns from, each with the sources that it is checked against."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

import numpy as np

from fitting.data import is_fitted_pan_document, records
from fitting.hosts import Host, Stretch
from fitting.planting import edit, plant
from fitting.subjects import (
    Subject,
    derived_parts,
    mixtures,
    parts,
    read_subjects,
    scattered,
    source_texts,
)
from milaan_engine.results import Span
from milaan_engine.text.language import language_of

_OPENING = 25
_ORIGINALS = 250
_SENTENCES = 30
_SMALL_CORPUS_STEP = 20


@dataclass(frozen=True, eq=False)
class Lesson:
    host: Host
    # Lessons of one group share text, so a fold holds all or none of them.
    group: int
    # Keys that it is checked against: these, and every nth of the background.
    keys: list[int]
    background_step: int = 0
    # Its own key, if it is of the background.
    itself: int = -1


@dataclass
class Course:
    """A text's position is its key."""

    corpus: list[str]
    background: np.ndarray
    lessons: list[Lesson] = field(default_factory=list)

    def add(self, text: str) -> int:
        self.corpus.append(text)
        return len(self.corpus) - 1

    def allowed(self, lesson: Lesson) -> np.ndarray:
        some = self.background[:: lesson.background_step] if lesson.background_step else []
        keys = np.union1d(some, lesson.keys).astype(np.int64)
        return keys[keys != lesson.itself]


def make_course(data: Path) -> Course:
    corpus, hosts = plant(data)
    planted = {s.source for host in hosts for s in host.stretches if s.source is not None}
    course = Course(corpus, np.setdiff1d(np.arange(len(corpus)), list(planted)))
    course.lessons += _planted(corpus, hosts)
    keys, sources = {text: key for key, text in enumerate(corpus)}, source_texts(data)
    chance = random.Random(0)
    for group, subject in enumerate(read_subjects()):
        source = sources[subject["source"]]
        key = keys[source] if source in keys else course.add(source)
        course.lessons += _on_subject(course, subject, key, group, chance)
    course.lessons += _pan(course, data)
    course.lessons += _originals(course, random.Random(0))
    return course


def _originals(course: Course, chance: random.Random) -> Iterator[Lesson]:
    """Articles against all the others: they show how alike sentences are by chance."""
    long = [key for key in course.background.tolist() if len(course.corpus[key]) > 2_000]
    hindi = [key for key in long if language_of(course.corpus[key][:500]) == "hindi"]
    for key in chance.sample(hindi, _ORIGINALS):
        host = Host.of("original", parts(course.corpus[key], "original", None)[:_SENTENCES])
        yield Lesson(host, key, [], 1, key)


def _planted(corpus: list[str], hosts: list[Host]) -> Iterator[Lesson]:
    """Every other host gets a small corpus, so that the judge suits both sizes.

    Other hosts' sources supply more sentences on the same events. DPIL repeats sentences between
    pairs, so those that repeat one of this host's are left out.
    """
    pairs = {
        s.source: (host.text[s.start : s.end][:_OPENING], corpus[s.source][:_OPENING])
        for host in hosts
        for s in host.stretches
        if s.source is not None
    }
    for number, host in enumerate(hosts):
        sources = [s.source for s in host.stretches if s.source is not None]
        taken = {opening for key in sources for opening in pairs[key]}
        others = [key for key, pair in pairs.items() if taken.isdisjoint(pair)][number % 3 :: 3]
        yield Lesson(host, number, others + sources, 1 if number % 2 else _SMALL_CORPUS_STEP)


def _on_subject(
    course: Course, subject: Subject, key: int, group: int, chance: random.Random
) -> Iterator[Lesson]:
    """Against the corpus, and as in a class: against the other texts on the subject."""
    honest = [course.add(own["text"]) for own in subject["honest"]]
    derived = [course.add(own["text"]) for own in subject["derived"]]
    for own in honest:
        classmates = [other for other in honest + derived if other != own]
        host = Host.of("honest", parts(course.corpus[own], "honest", None))
        yield Lesson(host, group, [key, *classmates], 1)
    for own, told in zip(derived, subject["derived"], strict=True):
        yield Lesson(Host.of("derived", derived_parts(told, key)), group, [key], 1)
        # A classmate's essay, or a news story, is a source that is taken whole.
        original = course.corpus[key][told["start"] : told["end"]]
        short = course.add(original)
        whole = {**subject, "derived": [told | {"start": 0, "end": len(original)}]}
        yield Lesson(Host.of("derived", derived_parts(whole["derived"][0], short)), group, [short])
        for host in islice(mixtures(whole, short, chance), 1):
            yield Lesson(host, group, [short])
        is_translated = told["language"] != subject["language"]
        if told["style"] != "summary" and (is_translated or chance.random() < 0.3):
            yield Lesson(Host.of("reversed", parts(original, "original", own)), group, [own])
    for own in (chance.choice(honest), chance.choice(derived)):
        yield _lightly_edited(course, course.corpus[own], group, chance)
    for number, host in enumerate(mixtures(subject, key, chance)):
        yield Lesson(host, group, [key])
        if number % 2 == 0:
            # Pasted text often has no paragraphs to show where a passage ends.
            yield Lesson(replace(host, text=host.text.replace("\n", " ")), group, [key])
    for count in (1, 6):
        yield Lesson(scattered(subject, key, count, chance), group, [key])


def _lightly_edited(course: Course, text: str, group: int, chance: random.Random) -> Lesson:
    """A short source with some of its sentences changed by a script, and the others as they are."""
    taken = parts(text, "edited", len(course.corpus))[: chance.randint(3, 14)]
    key, share = course.add(Host.of("source", taken).text), chance.random()
    edited = [
        part._replace(text=edit(part.text, text, chance)) if chance.random() < share else part
        for part in taken
    ]
    return Lesson(Host.of("edited", edited), group, [key])


def _pan(course: Course, data: Path) -> Iterator[Lesson]:
    """A lesson for each pair, since the truth speaks only of pairs."""
    sources, documents = (
        {row["id"]: row["text"] for row in records(data / f"pan13/{name}.jsonl.xz")}
        for name in ("sources", "suspicious")
    )
    keys: dict[str, int] = {}
    pairs = defaultdict(list)
    for pair in records(data / "pan13/truth.jsonl"):
        if is_fitted_pan_document(pair["document"]):
            pairs[pair["document"]].append(pair)
    for group, (name, own) in enumerate(pairs.items()):
        for pair in own[:2]:
            if pair["source"] not in keys:
                keys[pair["source"]] = course.add(sources[pair["source"]])
            key, text = keys[pair["source"]], documents[name]
            stretches = [Stretch(0, len(text), "other", None)]
            for start, end, *there in sorted(pair["cases"]):
                stretches += [
                    Stretch(start, end, pair["kind"], key, Span(*there)),
                    Stretch(end, len(text), "other", None),
                ]
            yield Lesson(Host("pan", text, stretches), group, [key])
