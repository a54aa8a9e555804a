"""What every learner is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from adlift.arrays import Flags, Floats
from adlift.encoding import Encoded
from adlift.families import Family


@dataclass(frozen=True)
class Sample:
    """The units of the training folds. The target varies, and a numeric one is standardised."""

    features: Encoded
    target: Floats
    weight: Floats
    family: Family
    is_validation: Flags
    """A fifth of the users, for a learner that has something to tune."""
    seed: int
    design_effect: float = 1.0
    """How many rows say as much as one independent row would."""


class Predictor(Protocol):
    """Must survive pickling, since fitted models are stored as table rows."""

    def predict(self, features: Encoded) -> Floats:
        """On the scale of the family's link: log odds, a log, or the number itself."""


Learner = Callable[[Sample], Predictor]
