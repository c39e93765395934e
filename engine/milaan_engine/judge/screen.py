"""Which leads are reuse. Three screens, each dearer than the last, see ever fewer of them."""

from itertools import compress

import numpy as np

from milaan_engine.fitted.network import Network
from milaan_engine.judge.leads import Lead
from milaan_engine.model.encoder import load_labse
from milaan_engine.scorers.default.features import word_features
from milaan_engine.scorers.default.judge import encode_with, load_judge

# Log odds from which a lead is worth aligning word by word.
HOPEFUL = -4.0
# And between which it is worth LaBSE's time.
_DOUBTFUL = (-0.9, 1.2)
# And from which it goes to the scorer; chosen on `fitting.planting`'s documents.
_LIKELY = -0.15


def reuse_odds(leads: list[Lead]) -> np.ndarray:
    """For each lead, the log odds that its sentence was taken from its candidate."""
    if not leads:
        return np.empty(0)
    odds = Network.load("context_screen")(context_features(leads))[:, 0]
    if (hopeful := odds > HOPEFUL).any():
        features = screen_features(list(compress(leads, hopeful)))
        odds[hopeful] = Network.load("word_screen")(features)[:, 0]
    return odds


def are_likely(leads: list[Lead]) -> np.ndarray:
    return settled_odds(leads) >= _LIKELY


def settled_odds(leads: list[Lead]) -> np.ndarray:
    """The same odds, with LaBSE's view of the doubtful ones."""
    odds = reuse_odds(leads)
    if (doubtful := (odds > _DOUBTFUL[0]) & (odds < _DOUBTFUL[1])).any():
        features = settling_features(list(compress(leads, doubtful)), odds[doubtful])
        odds[doubtful] = Network.load("encoder_screen")(features)[:, 0]
    return odds


def context_features(leads: list[Lead]) -> np.ndarray:
    return np.array([list(lead.context.values()) for lead in leads])


def screen_features(leads: list[Lead]) -> np.ndarray:
    words = np.array([word_features(lead.alignment) for lead in leads])
    logits = load_judge().word_label(words)
    reuse = np.logaddexp(logits[:, 0], logits[:, 1]) - logits[:, 2]
    return np.column_stack([np.clip(reuse, -8, 8), context_features(leads), words])


def settling_features(leads: list[Lead], odds: np.ndarray) -> np.ndarray:
    encoded = encode_with(load_labse(), [lead.alignment for lead in leads])
    return np.column_stack([odds, context_features(leads), encoded])
