"""Which leads are reuse. The words and the context settle most; the transformer the rest."""

from itertools import compress

import numpy as np

from milaan_engine.checking.leads import Lead
from milaan_engine.fitted.network import Network
from milaan_engine.scorers.default.features import word_features
from milaan_engine.scorers.default.judge import encode, load_judge

# Log odds between which a lead is worth the transformer's time.
_DOUBTFUL = (-2.5, 2.0)


def reuse_odds(leads: list[Lead]) -> np.ndarray:
    """For each lead, the log odds that its sentence was taken from its candidate."""
    return Network.load("word_screen")(screen_features(leads))[:, 0] if leads else np.empty(0)


def settled_odds(leads: list[Lead]) -> np.ndarray:
    """The same, with the transformer's view of the doubtful ones."""
    odds = reuse_odds(leads)
    if (doubtful := are_doubtful(odds)).any():
        features = settling_features(list(compress(leads, doubtful)), odds[doubtful])
        odds[doubtful] = Network.load("encoder_screen")(features)[:, 0]
    return odds


def are_doubtful(odds: np.ndarray) -> np.ndarray:
    return (odds > _DOUBTFUL[0]) & (odds < _DOUBTFUL[1])


def screen_features(leads: list[Lead]) -> np.ndarray:
    words = np.array([word_features(lead.alignment) for lead in leads])
    logits = load_judge().word_label(words)
    reuse = np.logaddexp(logits[:, 0], logits[:, 1]) - logits[:, 2]
    return np.column_stack([np.clip(reuse, -8, 8), [lead.context for lead in leads], words])


def settling_features(leads: list[Lead], odds: np.ndarray) -> np.ndarray:
    encoded = encode([lead.alignment for lead in leads])
    return np.column_stack([odds, [lead.context for lead in leads], encoded])
