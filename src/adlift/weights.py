"""The weights that make the two arms stand for the same target group."""

import numpy as np

from adlift.arrays import Flags, Floats

# Only what would make a weight infinite is capped. A floor such as 0.01 biases the estimate.
LEAST_DIVISOR = 1e-6
LEAST_UNSERVED = 0.05


def weights(estimand: str, is_exposed: Flags, propensity: Floats) -> tuple[Floats, Floats]:
    """Each unit's weight within its arm, and its weight in the target group."""
    own_chance = np.where(is_exposed, propensity, 1 - propensity)
    divisor = np.maximum(own_chance, LEAST_DIVISOR)
    match estimand:
        case "treated":
            return np.where(is_exposed, 1.0, propensity / divisor), is_exposed.astype(float)
        case "impressions":
            # As for the treated, but a chance that is all but certain says little and counts less.
            in_arm = (1 - own_chance) / np.maximum(1 - propensity, LEAST_UNSERVED)
            return in_arm, is_exposed.astype(float)
        case "population":
            return 1 / divisor, np.ones(len(propensity))
        case "overlap":
            # (z - p)^2 averages to p(1 - p), but unlike that it survives a wrong p.
            return 1 - own_chance, (1 - own_chance) ** 2
    raise ValueError(f"There is no estimand '{estimand}'.")
