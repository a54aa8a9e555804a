"""How much less a sample says than its rows suggest, when users have many of them."""

import numpy as np
import pyarrow as pa


def design_effect(units: pa.Table) -> float:
    """1 with a row for each user. In a log study one purchase follows many moments of a control."""
    if len(units) == 0:
        return 1.0
    target, weight = units["target"].to_numpy(), 1 / units["training_rate"].to_numpy()
    deviation = weight * (target - np.average(target, weights=weight))
    _, user = np.unique(units["cluster_id"].to_numpy(), return_inverse=True)
    by_row = np.sum(deviation**2)
    # Unbounded, one bot would make the rows of everyone else seem worthless.
    by_user = np.minimum(np.bincount(user, deviation) ** 2, by_row).sum()
    # Rounded, so that with a row for each user it is exactly 1.
    return round(float(by_user / by_row), 3) if by_user > by_row else 1.0
