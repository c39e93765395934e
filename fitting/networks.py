"""Small scikit-learn networks, averaged over seeds into one."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from milaan_engine.fitted.network import Network

_LINEAR_PENALTY = 3


def fit_network(
    features: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    *,
    penalty: float,
    hidden: int = 16,
    seeds: int = 4,
    linear: float = 0,
) -> Network:
    """A classifier for integer targets, else a regressor. `linear` is a linear model's share."""
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    standard = np.clip((features - mean) / scale, -5, 5).astype(np.float32)
    kind = MLPClassifier if targets.dtype.kind in "bi" else MLPRegressor
    shapes = [(hidden,)] * seeds + [()] * bool(linear)
    with warnings.catch_warnings():
        # Stopping early is part of the regularisation.
        warnings.simplefilter("ignore", ConvergenceWarning)
        models = [
            kind(
                hidden_layer_sizes=shape,
                solver="lbfgs",
                alpha=penalty if shape else _LINEAR_PENALTY,
                max_iter=150,
                random_state=seed,
            ).fit(standard, targets, sample_weight=weights)
            for seed, shape in enumerate(shapes)
        ]
    deep, shares = models[:seeds], [(1 - linear) / seeds] * seeds + [linear] * bool(linear)
    return Network(
        mean=mean,
        scale=scale,
        hidden=np.hstack([model.coefs_[0] for model in deep]),
        hidden_bias=np.hstack([model.intercepts_[0] for model in deep]),
        output=np.vstack([model.coefs_[1] for model in deep]) * shares[0],
        output_bias=np.average([model.intercepts_[-1] for model in models], 0, shares),
        linear=models[-1].coefs_[0] * linear
        if linear
        else np.zeros((len(mean), deep[0].n_outputs_)),
    )
