"""The three kinds of target: 0 or 1, any number, and a count or amount that is never negative."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from adlift.arrays import Floats

Transform = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Family:
    name: str
    objective: str
    """LightGBM's name for the loss."""
    loss_name: str
    link: Transform
    mean: Transform
    """The inverse of the link."""
    variance: Transform
    """Of the target, given its mean."""
    loss: Callable[[Floats, Floats], Floats]
    """Of each unit, given its target and its prediction on the link's scale."""


def _exp(score: Floats) -> Floats:
    return np.exp(np.minimum(score, 50))


BINARY = Family(
    "binary",
    "binary",
    "log_loss",
    logit,
    expit,
    lambda mean: mean * (1 - mean),
    lambda target, score: np.maximum(score, 0) + np.log1p(np.exp(-np.abs(score))) - target * score,
)
NUMERIC = Family(
    "numeric",
    "regression",
    "half_squared_error",
    np.asarray,
    np.asarray,
    np.ones_like,
    lambda target, score: (target - score) ** 2 / 2,
)
COUNT = Family(
    "count",
    "poisson",
    "poisson_loss",
    np.log,
    _exp,
    np.asarray,
    lambda target, score: _exp(score) - target * score,
)

FAMILIES = {family.name: family for family in (BINARY, NUMERIC, COUNT)}
