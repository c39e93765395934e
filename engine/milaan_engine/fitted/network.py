"""Inference for the small scikit-learn networks, whose weights ship as plain arrays."""

from dataclasses import dataclass

import numpy as np

from milaan_engine import fitted


@dataclass(frozen=True)
class Network:
    """One hidden ReLU layer over standardised features, beside a linear model."""

    mean: np.ndarray
    scale: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray
    linear: np.ndarray

    @classmethod
    def load(cls, name: str) -> "Network":
        return cls(**fitted.load(name))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        standard = np.clip((features - self.mean) / self.scale, -5, 5)
        hidden = np.maximum(standard @ self.hidden + self.hidden_bias, 0)
        return hidden @ self.output + standard @ self.linear + self.output_bias

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        logits = self(features)
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)
