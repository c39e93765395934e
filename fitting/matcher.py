"""Fitting the judges of passages and of lone sentences on what the search really brings up."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np
from rich.progress import track

from fitting.lessons import Course, Lesson, make_course
from fitting.passages import fit_passage_judge
from fitting.screen import fit_screens, labelled_leads
from milaan_engine import fitted
from milaan_engine.align.regions import Region, find_regions
from milaan_engine.document import read_documents
from milaan_engine.errors import MilaanError
from milaan_engine.evidence import gather
from milaan_engine.fitted.network import Network
from milaan_engine.model import encoder
from milaan_engine.search.analysis import Analysis, analyse
from milaan_engine.search.index import Index
from milaan_engine.search.scope import Scope, Searcher
from milaan_engine.search.sources import Sources

_BATCH = 500
_LONE_KINDS = ("planted", "scattered", "original")


def fit_matcher(data: Path) -> None:
    # The mixed texts repeat one another's sentences.
    encoder.CACHED_SENTENCES = 100_000
    course = make_course(data)
    index = Index()
    index.add(_analysed(course.corpus))
    save_passage_judge(list(regions_of(course, index)))
    save_screens(course, index)


def save_passage_judge(regions: list[tuple[Lesson, Region]]) -> None:
    for stage, networks in vars(fit_passage_judge(regions)).items():
        _save({f"{stage}_{name}": network for name, network in vars(networks).items()})


def save_screens(course: Course, index: Index) -> None:
    labelled, sources = {}, _sources(course)
    for lesson in track([x for x in course.lessons if x.host.kind in _LONE_KINDS], "Finding leads"):
        # A few articles are mostly in another language, and a check refuses them.
        with suppress(MilaanError):
            evidence = gather(lesson.host.text, [Scope(index, course.allowed(lesson))], sources)
            labelled |= labelled_leads(lesson, evidence)
    _save(fit_screens(labelled))


def regions_of(course: Course, index: Index) -> Iterator[tuple[Lesson, Region]]:
    sources = _sources(course)
    for lesson in track(
        [x for x in course.lessons if x.host.kind != "original"], "Finding regions"
    ):
        (document,) = read_documents([lesson.host.text])
        searcher = Searcher(Scope(index, course.allowed(lesson)))
        hits = searcher.windows(document, np.ones(len(document), bool))
        for region in find_regions(document, hits, searcher, sources):
            yield lesson, region


def _analysed(corpus: list[str]) -> Iterator[tuple[int, Analysis]]:
    for at in track(range(0, len(corpus), _BATCH), "Indexing"):
        yield from enumerate(analyse(corpus[at : at + _BATCH]), at)


def _sources(course: Course) -> Sources:
    return Sources(lambda keys: {key: course.corpus[key] for key in keys})


def _save(networks: dict[str, Network]) -> None:
    for name, network in networks.items():
        fitted.save(name, asdict(network))
