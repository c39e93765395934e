"""Inference for the small scikit-learn models, whose weights ship as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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

    def odds(self, features: Mapping[str, Any]) -> np.ndarray:
        """Of a network with one output. Each named feature is a number, or a column of them."""
        return self(table(features))[:, 0]

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return softmax(self(features))


@dataclass(frozen=True)
class KernelMachine:
    """A linear model over a pair's Gaussian nearness to some landmarks among the examples."""

    mean: np.ndarray
    # It holds the kernel's width too.
    scale: np.ndarray
    landmarks: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    @classmethod
    def load(cls, name: str) -> "KernelMachine":
        return cls(**fitted.load(name))

    def __call__(self, features: np.ndarray) -> np.ndarray:
        points = (features - self.mean) / self.scale
        squares = (points**2).sum(axis=1)[:, None] + (self.landmarks**2).sum(axis=1)
        return np.exp(2 * points @ self.landmarks.T - squares) @ self.output + self.output_bias


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def table(features: Mapping[str, Any]) -> np.ndarray:
    return np.array(list(features.values()), np.float32).reshape(len(features), -1).T
