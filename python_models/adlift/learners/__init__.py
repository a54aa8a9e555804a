"""The learners that a study can name."""

from adlift.learners.boosting import fit_boosted
from adlift.learners.interface import Learner

LEARNERS: dict[str, Learner] = {
    "lightgbm": fit_boosted,
    # The network models clicks. Exposure and outcomes still need the default.
    "gci": fit_boosted,
}
