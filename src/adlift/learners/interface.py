"""What every learner is given, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

from adlift.arrays import Flags, Floats, Integers
from adlift.encoding import Encoded
from adlift.families import Family
from adlift.learners.bins import Bins


@dataclass(frozen=True)
class Sample:
    """The units of the training folds. The target varies, and a numeric one is standardised."""

    features: Encoded
    bins: Bins
    rows: Integers
    """The units' places in `bins`, which holds every fold."""
    target: Floats
    weight: Floats
    family: Family
    is_validation: Flags
    """A fifth of the users, for a learner that has something to tune."""
    seed: int
    design_effect: float = 1.0
    """How many rows say as much as one independent row would."""

    def first(self, units: int) -> Sample:
        """A random part, since the units are in the order of a hash."""
        return replace(
            self,
            features=self.features[:units],
            rows=self.rows[:units],
            target=self.target[:units],
            weight=self.weight[:units],
            is_validation=self.is_validation[:units],
        )


class Predictor(Protocol):
    """A dataclass that `adlift.artifacts` can store, since fitted models are table rows."""

    def predict(self, features: Encoded) -> Floats:
        """On the scale of the family's link: log odds, a log, or the number itself."""


Learner = Callable[[Sample], Predictor]
