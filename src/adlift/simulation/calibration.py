"""Turning log odds into chances with a wanted average and a known naive amplifier."""

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from adlift.arrays import Floats


def intercept_for(log_odds: Floats, share: float) -> float:
    """What to add to the log odds so that the chances average `share`."""
    return float(brentq(lambda shift: expit(log_odds + shift).mean() - share, -20, 20))


def selection_bias(propensity: Floats, baseline: Floats) -> float:
    """How many times more often the exposed would convert than the controls with no ad at all."""
    exposed = np.average(baseline, weights=propensity)
    return float(exposed / np.average(baseline, weights=1 - propensity))
