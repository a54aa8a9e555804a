"""The default score model: a blend of three estimates of the effect, whose errors differ.

They are the difference of the study's own outcome models, the same difference from small trees,
and a regression of the doubly robust terms on the features. The small trees are the least noisy,
but miss features that are each weak or matter only in pairs; held-out terms decide the blend.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
from scipy.optimize import nnls

from adlift.arrays import Flags, Floats
from adlift.clicks.forecast import Forecast
from adlift.clicks.small_trees import fit_small_trees
from adlift.crossfit import CrossFit, Quality, cross_fit
from adlift.families import BINARY, NUMERIC, Family
from adlift.weights import LEAST_DIVISOR

# The blend where the data say little, and how far they can readily move it.
USUAL_BLEND, BLEND_SPREAD = np.array([0.2, 0.4, 0.4]), 0.2


@dataclass(frozen=True)
class _Candidates:
    control: CrossFit
    exposed: CrossFit
    direct_effect: CrossFit

    def predict(self, units: pa.Table) -> tuple[Floats, Floats]:
        """The three estimates of the effect, and the exposed rate that goes with each, as rows."""
        own, small = units["exposed_prediction"].to_numpy(), self.exposed.predict(units)
        effects = [
            own - units["control_prediction"].to_numpy(),
            small - self.control.predict(units),
            self.direct_effect.predict(units),
        ]
        return np.array(effects), np.array([own, small, small])


@dataclass(frozen=True)
class BoostedScores:
    candidates: _Candidates
    blend: Floats
    click_rates: list[CrossFit | None]
    """Of the exposed who do not convert, and of those who do. Empty without clicks."""

    def predict(self, units: pa.Table) -> Forecast:
        effect, exposed = np.average(self.candidates.predict(units), axis=1, weights=self.blend)
        if not self.click_rates:
            return Forecast(effect, exposed)
        # The outcome models of a log study are of counts, which can pass 1.
        converts = exposed.clip(0, 1)
        outcomes = np.array([1 - converts, converts])
        clicks = np.array(
            [rate.predict(units) if rate else np.zeros(len(units)) for rate in self.click_rates]
        )
        return Forecast(effect, converts, np.vstack([outcomes * (1 - clicks), outcomes * clicks]))


def fit_boosted_scores(
    training: pa.Table, family: Family, has_clicks: bool, seed: int
) -> tuple[BoostedScores, Quality]:
    """Fit rows of adlift_int_score_training. The loss is that of the doubly robust terms."""
    training = training.sort_by("unit_id")
    is_exposed, converted = training["is_exposed"].to_numpy(), training["target"].to_numpy() != 0
    control, exposed = (
        _fit(training.filter(arm), family, seed) for arm in (~is_exposed, is_exposed)
    )
    terms, weight = _effect_terms(training)
    # An effect is too faint for trees to find its interactions before its main terms.
    direct_effect = _fit(_with_target(training, terms, weight), NUMERIC, seed, additive_first=True)
    candidates = _Candidates(control, exposed, direct_effect)

    effects, _ = candidates.predict(training)
    blend = _blend(effects, terms, weight)
    loss = np.average(NUMERIC.loss(terms, blend @ effects), weights=weight)
    groups = [is_exposed & ~converted, is_exposed & converted] if has_clicks else []
    click_rates = [_fit_click_rate(training, among, seed) for among in groups]
    return BoostedScores(candidates, blend, click_rates), Quality(float(loss), None)


def _effect_terms(training: pa.Table) -> tuple[Floats, Floats]:
    """Terms and weights whose mean, at any value of the features, is the effect: an R-learner's."""
    propensity = training["propensity"].to_numpy().clip(LEAST_DIVISOR, 1 - LEAST_DIVISOR)
    expected = propensity * training["exposed_prediction"].to_numpy()
    expected += (1 - propensity) * training["control_prediction"].to_numpy()
    surprise = training["is_exposed"].to_numpy() - propensity
    terms = (training["target"].to_numpy() - expected) / surprise
    return terms, surprise**2 / training["training_rate"].to_numpy()


def _blend(effects: Floats, terms: Floats, weight: Floats) -> Floats:
    """Non-negative least squares, pulled towards the usual blend and scaled to add up to 1."""
    noise = np.sum((weight * (terms - USUAL_BLEND @ effects)) ** 2) / weight.sum()
    root, pull = np.sqrt(weight), np.sqrt(noise) / BLEND_SPREAD
    design = np.vstack([(effects * root).T, pull * np.eye(len(effects))])
    blend: Floats = nnls(design, np.concatenate([terms * root, pull * USUAL_BLEND]))[0]
    return blend / blend.sum() if blend.any() else USUAL_BLEND


def _fit_click_rate(training: pa.Table, among: Flags, seed: int) -> CrossFit | None:
    if not among.any():
        return None
    units = training.filter(among)
    clicks = _with_target(units, units["clicked"].to_numpy().astype(float), np.ones(len(units)))
    return _fit(clicks, BINARY, seed)


def _fit(units: pa.Table, family: Family, seed: int, additive_first: bool = False) -> CrossFit:
    learner = partial(fit_small_trees, additive_first=additive_first)
    return cross_fit(units, family, learner, seed)[0]


def _with_target(units: pa.Table, target: Floats, weight: Floats) -> pa.Table:
    features = units.select(["unit_id", "cluster_id", "numbers", "labels"])
    with_target = features.append_column("target", pa.array(target))
    return with_target.append_column("training_rate", pa.array(1 / weight))
