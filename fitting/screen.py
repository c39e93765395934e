"""Fitting the screen on what the search really brings up for planted documents."""

from collections.abc import Iterator
from itertools import compress

import numpy as np
from rich.progress import track

from fitting.networks import fit_network
from fitting.planting import Host, Stretch
from milaan_engine.check import Scope, gather
from milaan_engine.checking import screen
from milaan_engine.checking.leads import Lead
from milaan_engine.checking.sources import Sources
from milaan_engine.fitted.network import Network
from milaan_engine.search.analysis import Analysis, analyse
from milaan_engine.search.index import Index

_BATCH = 500
_OPENING = 25
# A lead that fits this well is reuse, even though it was not planted.
_REAL_REUSE = 0.7
_BORROWED = 0.5
# A large corpus holds many a plain fact in an honest writer's words, so a false match costs more.
_ACCUSATION = 2.0
# Wider than the log odds that the last screen settles, which are too few to learn from.
_TAUGHT = (-2.0, 2.5)


def index_texts(corpus: list[str]) -> Scope:
    def analysed() -> Iterator[tuple[int, Analysis]]:
        for at in track(range(0, len(corpus), _BATCH), "Indexing"):
            yield from enumerate(analyse(corpus[at : at + _BATCH]), at)

    index = Index()
    index.add(analysed())
    return Scope(index, index.keys())


def host_scopes(corpus: list[str], whole: Scope, hosts: list[Host]) -> Iterator[Scope]:
    """Every other host gets a small corpus, so that the screen suits both sizes.

    Other hosts' sources supply more sentences on the same events. DPIL repeats sentences between
    pairs, so those that repeat one of this host's are left out.
    """
    pairs = {
        s.source: (host.text[s.start : s.end][:_OPENING], corpus[s.source][:_OPENING])
        for host in hosts
        for s in host.stretches
        if s.source is not None
    }
    background = np.setdiff1d(whole.allowed, list(pairs))
    for number, host in enumerate(hosts):
        sources = [s.source for s in host.stretches if s.source is not None]
        taken = {opening for key in sources for opening in pairs[key]}
        others = [key for key, pair in pairs.items() if taken.isdisjoint(pair)][number % 3 :: 3]
        some = background if number % 2 else background[::20]
        yield Scope(whole.index, np.concatenate([some, others, sources]).astype(np.int64))


def labelled_leads(corpus: list[str], whole: Scope, hosts: list[Host]) -> dict[Lead, bool]:
    sources = Sources(lambda keys: {key: corpus[key] for key in keys})
    labelled = {}
    for host, scope in zip(
        track(hosts, "Searching"), host_scopes(corpus, whole, hosts), strict=True
    ):
        evidence = gather(host.text, [scope], sources)
        borrows = any(host.at((m.start + m.end) // 2).source is None for m in evidence.copies)
        for lead in evidence.leads:
            truth = _truth(host.at(evidence.query.spans[lead.number][0]), lead, borrows)
            if truth is not None:
                labelled[lead] = truth
    return labelled


def _truth(stretch: Stretch, lead: Lead, borrows: bool) -> bool | None:
    if any(place.key == stretch.source for place, _ in lead.candidate.places):
        return stretch.kind != "same-story"
    # Wikipedia's articles copy one another, and so do DPIL's reports of one event.
    suspect = borrows or stretch.kind != "original"
    return None if lead.candidate.fit >= (_BORROWED if suspect else _REAL_REUSE) else False


def fit_screens(labelled: dict[Lead, bool]) -> dict[str, Network]:
    def fit(leads: list[Lead], features: np.ndarray) -> Network:
        reused = np.array([labelled[lead] for lead in leads])
        weights = np.where(screen.context_features(leads)[:, -1] > reused, _ACCUSATION, 1)
        return fit_network(features, reused, weights, penalty=10, hidden=8)

    leads = list(labelled)
    contexts = screen.context_features(leads)
    context_screen = fit(leads, contexts)
    hopeful = context_screen(contexts)[:, 0] > screen.HOPEFUL
    leads = list(compress(leads, hopeful))
    features = screen.screen_features(leads)
    word_screen = fit(leads, features)
    odds = word_screen(features)[:, 0]
    doubtful = (odds > _TAUGHT[0]) & (odds < _TAUGHT[1])
    leads = list(compress(leads, doubtful))
    return {
        "context_screen": context_screen,
        "word_screen": word_screen,
        "encoder_screen": fit(leads, screen.settling_features(leads, odds[doubtful])),
    }
