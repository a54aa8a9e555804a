"""What the period's impressions added, shared among their cells by their parts of the log lift."""

import numpy as np
from scipy.special import exprel

from adlift.arrays import Floats
from adlift.portfolio.matrices import Conversions


class Increments:
    def __init__(self, conversions: Conversions, effects: Floats, users: int) -> None:
        during, later = conversions.during, conversions.later
        lift = during @ effects
        kept = conversions.amount * np.exp(-(later @ effects))
        # Of a conversion, 1 - exp(-lift) is added: `rate` for each unit of lift.
        rate = exprel(-lift)
        is_flat = np.abs(lift) < 1e-6
        rate_slope = np.where(is_flat, -0.5, (np.exp(-lift) - rate) / np.where(is_flat, 1, lift))

        self.by_user = conversions.by_user(users, kept * rate, during * effects)
        """Users by cells."""
        self.weights: Floats = (kept * rate) @ during
        """Of each cell, how much its effect matters."""
        changes = during * (kept * rate_slope)[:, None] - later * (kept * rate)[:, None]
        self.gradient: Floats = np.diag(self.weights) + ((during * effects).T @ changes).toarray()
        """Of each cell's increment, by each cell's effect."""
