"""The estimators again, in plain NumPy, sharing no code with the package."""

import numpy as np
import pandas as pd


def weights(estimand, z, p):
    """Each unit's weight in its arm, and in the target group."""
    z, p = np.asarray(z, bool), np.asarray(p, float)
    return {
        "treated": (np.where(z, 1, p / (1 - p)), z * 1.0),
        "population": (np.where(z, 1 / p, 1 / (1 - p)), np.ones(len(p))),
        "overlap": (np.where(z, 1 - p, p), (z - p) ** 2),
    }[estimand]


def effect(y, z, w, target=1.0, mu0=0.0, mu1=0.0, cluster=None):
    y, z, w = np.asarray(y, float), np.asarray(z, bool), np.asarray(w, float)
    target = np.broadcast_to(np.asarray(target, float), y.shape)
    cluster = np.arange(len(y)) if cluster is None else np.asarray(cluster)

    def arm(in_arm, mu):
        mu = np.broadcast_to(np.asarray(mu, float), y.shape)
        modelled = np.average(mu, weights=target)
        residual = np.average(y - mu, weights=w * in_arm)
        influence = target * (mu - modelled) / target.sum()
        influence = influence + w * in_arm * (y - mu - residual) / w[in_arm].sum()
        return modelled + residual, pd.Series(influence).groupby(cluster).sum().to_numpy()

    def standard_error(influence):
        return np.sqrt(len(influence) * np.var(influence, ddof=1))

    (exposed, of_exposed), (control, of_control) = arm(z, mu1), arm(~z, mu0)
    return {
        "exposed_rate": exposed,
        "control_rate": control,
        "difference": exposed - control,
        "difference_se": standard_error(of_exposed - of_control),
        "amplifier": exposed / control,
        "log_amplifier_se": standard_error(of_exposed / exposed - of_control / control),
    }
