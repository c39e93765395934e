"""Small scikit-learn models: networks, averaged over seeds into one, and kernel machines."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from milaan_engine.fitted.network import KernelMachine, Network

_LINEAR_PENALTY = 3
_LANDMARKS = 700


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


def fit_kernel_machine(
    features: np.ndarray, targets: np.ndarray, weights: np.ndarray, *, width: float, penalty: float
) -> KernelMachine:
    """A classifier for integer targets, else a regressor. `width` is a mean squared distance."""
    mean = np.average(features, 0, weights)
    spread = np.sqrt(np.average((features - mean) ** 2, 0, weights))
    # A feature that never varies here must not set a later pair far from everything.
    scale = np.where(spread > 1e-6, spread, 1) * np.sqrt(width * features.shape[1])
    points = (features - mean) / scale
    kernel = Nystroem(gamma=1, n_components=min(_LANDMARKS, len(points)), random_state=0).fit(
        points
    )
    is_label = targets.dtype.kind == "i"
    model = LogisticRegression(C=1 / penalty, max_iter=500) if is_label else Ridge(penalty)
    model.fit(kernel.transform(points), targets, sample_weight=weights)
    return KernelMachine(
        mean=mean,
        scale=scale,
        landmarks=kernel.components_,
        output=kernel.normalization_.T @ np.atleast_2d(model.coef_).T,
        output_bias=np.atleast_1d(model.intercept_),
    )
