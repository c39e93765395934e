"""Fitting the screen on what the search really brings up for planted documents."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from fitting.hosts import Stretch
from fitting.lessons import Lesson
from fitting.networks import fit_network
from milaan_engine.evidence import Evidence
from milaan_engine.fitted.network import Network
from milaan_engine.judge import screen
from milaan_engine.judge.leads import Lead

# A lead that fits this well is reuse, even though it was not planted.
_REAL_REUSE = 0.7
_BORROWED = 0.5
# A large corpus holds many a plain fact in an honest writer's words, so a false match costs more.
_FALSE_MATCH = {"original": 3.0}
# Texts on one subject share sentences that fit less than this, whether taken or not.
_CLOSE = 0.45
_LOOSE_ON_THE_SUBJECT = 0.1
# Wider than the log odds that the last screen settles, which are too few to learn from.
_TAUGHT = (-2.0, 2.5)


class Label(NamedTuple):
    reused: bool
    weight: float


def labelled_leads(lesson: Lesson, evidence: Evidence) -> dict[Lead, Label]:
    host, labels = lesson.host, {}
    borrows = any(host.at(sum(copy.pair.span) // 2).source is None for copy in evidence.copies)
    for lead in evidence.leads:
        stretch = host.at(evidence.document.spans[lead.number].start)
        if reused := _truth(stretch, lead, borrows):
            is_loose = host.kind == "scattered" and lead.candidate.fit < _CLOSE
            labels[lead] = Label(True, _LOOSE_ON_THE_SUBJECT if is_loose else 1.0)
        elif reused is not None:
            labels[lead] = Label(False, _FALSE_MATCH.get(stretch.kind, 1.0))
    return labels


def _truth(stretch: Stretch, lead: Lead, borrows: bool) -> bool | None:
    if stretch.kind == "honest":
        # A fact that an honest writer shares may be shown or not: it is not counted.
        return None
    if any(place.key == stretch.source for place, _ in lead.candidate.places):
        return stretch.kind != "same-story"
    # Wikipedia's articles copy one another, and so do DPIL's reports of one event.
    suspect = borrows or stretch.kind != "original"
    return None if lead.candidate.fit >= (_BORROWED if suspect else _REAL_REUSE) else False


def fit_screens(labelled: dict[Lead, Label]) -> dict[str, Network]:
    def fit(leads: list[Lead], features: np.ndarray, penalty: float = 40) -> Network:
        reused, weights = map(np.array, zip(*map(labelled.get, leads), strict=True))
        return fit_network(features, reused, weights, penalty=penalty, hidden=8)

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
        "encoder_screen": fit(leads, screen.settling_features(leads, odds[doubtful]), 100),
    }
