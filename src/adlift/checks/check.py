"""What the catalogue says of one check."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from adlift.checks.facts import Facts

Sentence = Callable[[Facts], str]


@dataclass(frozen=True)
class Check:
    warn: float | None
    fail: float | None
    """None if it never gives that status."""
    says: Sentence
    """The problem and its remedy."""
    if_unmeasured: Sentence = lambda _: "There is nothing to measure this by."
    in_cell: str | None = None
    """What it says of a segment's value or an item, if that differs."""
    is_floor: bool = False
    """Low values object, not high ones."""
    withholds: Literal["totals", "money"] | None = None
    """What a warning takes out of the results, though the lift stays."""
    is_slight: bool = False
    """A warning of it bounds the harm, so any other comes first."""
    informs: bool = False
    """Its sentence is shown for a pass too."""
    is_observational: bool = False
    """It judges what randomizing makes needless, so a holdout is spared it."""
    is_of_size: bool = False
    """It says only that an arm is small, which need not trouble the whole of a portfolio."""
    is_fixed: bool = False
    """It guards cells too small to show. They are not estimable, whatever the settings."""

    def breaches(self, value: float, limit: float | None) -> bool:
        return limit is not None and (value < limit if self.is_floor else value > limit)
