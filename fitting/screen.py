"""Fitting the screen on what the search really brings up for planted documents."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import compress

import numpy as np
from rich.progress import track

from fitting.networks import fit_network
from fitting.planting import Host
from milaan_engine.check import Scope, gather
from milaan_engine.checking.screen import Lead, screen_features
from milaan_engine.checking.sources import Sources
from milaan_engine.fitted.network import Network
from milaan_engine.search.analysis import Analysis, analyse
from milaan_engine.search.index import Index

_BATCH = 500
# Wikipedia's articles do copy one another: a lead that fits this well is not called innocent.
_REAL_REUSE = 0.7


def index_texts(corpus: list[str]) -> Scope:
    def analysed() -> Iterator[tuple[int, Analysis]]:
        for at in track(range(0, len(corpus), _BATCH), "Indexing"):
            yield from enumerate(analyse(corpus[at : at + _BATCH]), at)

    index = Index()
    index.add(analysed())
    return Scope(index, index.keys())


def screen_examples(
    corpus: list[str], scope: Scope, hosts: list[Host]
) -> tuple[np.ndarray, np.ndarray]:
    sources = Sources(lambda keys: {key: corpus[key] for key in keys})
    features, reused = [], []
    for host in track(hosts, "Searching"):
        evidence = gather(host.text, [scope], sources)
        truths = [_truth(host, evidence.query.spans[x.number][0], x) for x in evidence.leads]
        known = [truth is not None for truth in truths]
        if any(known):
            features.append(screen_features(list(compress(evidence.leads, known))))
            reused += compress(truths, known)
    return np.vstack(features), np.array(reused)


def _truth(host: Host, start: int, lead: Lead) -> bool | None:
    stretch = host.stretches[bisect_right(host.stretches, start, key=lambda s: s.start) - 1]
    if stretch.source is None:
        return None if lead.candidate.fit >= _REAL_REUSE else False
    return any(place.key == stretch.source for place, _ in lead.candidate.places) or None


def fit_screen(features: np.ndarray, reused: np.ndarray) -> Network:
    return fit_network(features, reused, np.ones(len(reused)), penalty=3, hidden=8)
