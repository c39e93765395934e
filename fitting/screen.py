"""Fitting the screen on what the search really brings up for planted documents."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from rich.progress import track

from fitting.networks import fit_network
from fitting.planting import Host, Stretch
from milaan_engine.check import Scope, gather
from milaan_engine.checking.screen import Lead, screen_features
from milaan_engine.checking.sources import Sources
from milaan_engine.fitted.network import Network
from milaan_engine.search.analysis import Analysis, analyse
from milaan_engine.search.index import Index

_BATCH = 500
# A lead that fits this well is reuse, even though it was not planted.
_REAL_REUSE = 0.7
_BORROWED = 0.45


def index_texts(corpus: list[str]) -> Scope:
    def analysed() -> Iterator[tuple[int, Analysis]]:
        for at in track(range(0, len(corpus), _BATCH), "Indexing"):
            yield from enumerate(analyse(corpus[at : at + _BATCH]), at)

    index = Index()
    index.add(analysed())
    return Scope(index, index.keys())


def host_scopes(whole: Scope, hosts: list[Host]) -> Iterator[Scope]:
    """Only a host's own sources are searched, because DPIL repeats sentences between pairs.

    Every other host gets a small corpus, so that the screen suits both sizes.
    """
    own = [[s.source for s in host.stretches if s.source is not None] for host in hosts]
    background = np.setdiff1d(whole.allowed, np.concatenate(own))
    for number, sources in enumerate(own):
        yield Scope(whole.index, np.append(background[:: 1 if number % 2 else 20], sources))


def screen_examples(
    corpus: list[str], whole: Scope, hosts: list[Host]
) -> tuple[np.ndarray, np.ndarray]:
    sources = Sources(lambda keys: {key: corpus[key] for key in keys})
    features, reused = [], []
    for host, scope in zip(track(hosts, "Searching"), host_scopes(whole, hosts), strict=True):
        evidence = gather(host.text, [scope], sources)
        # Wikipedia's articles do copy one another; less of such a host is called innocent.
        borrows = any(host.at((m.start + m.end) // 2).source is None for m in evidence.copies)
        spans = evidence.query.spans
        truths = [_truth(host.at(spans[lead.number][0]), lead, borrows) for lead in evidence.leads]
        known = [truth is not None for truth in truths]
        if any(known):
            features.append(screen_features(list(compress(evidence.leads, known))))
            reused += compress(truths, known)
    return np.vstack(features), np.array(reused)


def _truth(stretch: Stretch, lead: Lead, borrows: bool) -> bool | None:
    if stretch.source is None:
        return None if lead.candidate.fit >= (_BORROWED if borrows else _REAL_REUSE) else False
    if any(place.key == stretch.source for place, _ in lead.candidate.places):
        return stretch.kind != "same-story"
    return None


def fit_screen(features: np.ndarray, reused: np.ndarray) -> Network:
    return fit_network(features, reused, np.ones(len(reused)), penalty=10, hidden=8)
