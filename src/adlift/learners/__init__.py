"""The learners that a study can name."""

from importlib import import_module

from adlift.learners.boosting import fit_boosted
from adlift.learners.interface import Learner, Predictor, Sample


def _classical(name: str) -> Learner:
    """Imported on first use, which spares every other run the cost."""

    def fit(sample: Sample) -> Predictor:
        learner: Learner = getattr(import_module("adlift.learners.classical"), f"fit_{name}")
        return learner(sample)

    return fit


LEARNERS: dict[str, Learner] = {
    "lightgbm": fit_boosted,
    # The network models clicks. Exposure and outcomes still need the default.
    "gci": fit_boosted,
    **{name: _classical(name) for name in ("logistic", "lasso", "pca", "random_forest")},
}
