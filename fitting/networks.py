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
    linear: int = 0,
) -> Network:
    """A classifier for integer targets, else a regressor. `linear` more models have no layer."""
    mean, scale = features.mean(axis=0), features.std(axis=0) + 1e-6
    standard = np.clip((features - mean) / scale, -5, 5).astype(np.float32)
    kind = MLPClassifier if targets.dtype.kind in "bi" else MLPRegressor
    shapes = [(hidden,)] * seeds + [()] * linear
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
    deep, flat = models[:seeds], models[seeds:]
    nothing = np.zeros((len(mean), models[0].n_outputs_))
    return Network(
        mean=mean,
        scale=scale,
        hidden=np.hstack([model.coefs_[0] for model in deep]),
        hidden_bias=np.hstack([model.intercepts_[0] for model in deep]),
        output=np.vstack([model.coefs_[1] for model in deep]) / len(models),
        output_bias=np.mean([model.intercepts_[-1] for model in models], axis=0),
        linear=sum((model.coefs_[0] for model in flat), nothing) / len(models),
    )
