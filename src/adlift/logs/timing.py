"""Decides which sharp lags of a placement are triggers, and which of those show a wrong clock.

Events after an impression may be its effect, and must not then move time zero. They are taken for
its trigger only where no ad could have caused them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from adlift.logs import clocks
from adlift.logs.lags import HOUR, MINUTE, Neighbours, Source, Trigger, find_triggers
from adlift.warehouse import Row

MICROSECONDS = 1_000_000
# No ad makes this share of its users act at one and the same lag.
BEYOND_ANY_EFFECT = 0.8
# Nor does it bring this share to the site within the hour or day of its stamp.
BEYOND_A_USUAL_EFFECT = 0.3
STEADY = 2 * MINUTE
# An event is part of a visit if another is this near. Ads on pages often fall inside one.
VISIT_GAP, LEAST_INSIDE_VISITS = 30 * MINUTE, 0.3
LEAST_CLOCK_SHARE = 0.1


@dataclass(frozen=True)
class Timing:
    subject: Row
    """A row of adlift_int_log_timed_names."""
    sample: pd.DataFrame
    """Its rows of adlift_int_log_neighbours, with times in seconds."""

    def rows(self) -> list[Row]:
        """Those of adlift_int_log_triggers."""
        if self.subject["log_name"] == "outcomes":
            wrong = [each for each in self._found if self._is_in_another_zone(each)]
            return [self._row(each, each.typical) for each in wrong[:1]]
        return [self._row(each, self._clock_error(each)) for each in self._believed()]

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        pairs = self.sample.dropna(subset="source_log")
        # A few rows with only a date do not make their whole log rounded.
        usual = pairs.groupby(["source_log", "source_name"])["slot"].transform("median")
        pairs = pairs[pairs["slot"] <= usual]
        in_slots = (pairs["lag"] / pairs["slot"]).round() * pairs["slot"]
        return pairs.assign(lag=in_slots.where(pairs["slot"] > 0, pairs["lag"])).reset_index()

    @cached_property
    def _found(self) -> list[Trigger]:
        times = self.sample.groupby("sample_number")["event_at"].first()
        # Activity sorts first, so orders that serve as activity too are taken for orders.
        by_source = self._pairs.groupby(["source_log", "source_name"])
        sources = by_source[["source_events", "slot"]].max().itertuples(index=False)
        neighbours = Neighbours(
            times.to_numpy(),
            self.subject["users"],
            [Source(*source) for source in sources],
            times.index.get_indexer(self._pairs["sample_number"]),
            by_source.ngroup().to_numpy(),
            self._pairs["lag"].to_numpy(),
        )
        return find_triggers(neighbours)

    def _believed(self) -> list[Trigger]:
        return [each for each in self._found if not self._may_be_an_effect(each)]

    def _of(self, trigger: Trigger) -> pd.DataFrame:
        return self._pairs.iloc[trigger.pairs]

    def _may_be_an_effect(self, trigger: Trigger) -> bool:
        slot = self._of(trigger)["slot"].max()
        if trigger.typical == 0 and slot > STEADY:
            return trigger.share < BEYOND_A_USUAL_EFFECT
        if trigger.typical >= 0:
            return False
        # A change to summer time splits a wrong zone's lags in two.
        alike = [each for each in self._found if each.source == trigger.source]
        if sum(each.share for each in alike if each.typical <= 0) >= BEYOND_ANY_EFFECT:
            return trigger.share < LEAST_CLOCK_SHARE and trigger.typical < -max(STEADY, slot)
        return not (
            trigger.high - trigger.low <= STEADY
            and trigger.share >= LEAST_CLOCK_SHARE
            and self._falls_inside_visits(trigger, side=1)
        )

    def _falls_inside_visits(self, trigger: Trigger, side: int) -> bool:
        """Whether other activity often comes just before the trigger (1) or just after it (-1)."""
        own = self._of(trigger).query("source_log == 'activity'")
        lag = own.groupby("sample_number")["lag"].agg("max" if side > 0 else "min")
        activity = self._pairs.query("source_log == 'activity'")
        gap = side * (activity["lag"] - activity["sample_number"].map(lag))
        inside = activity["sample_number"][gap.between(1, VISIT_GAP)].nunique()
        return bool(inside > LEAST_INSIDE_VISITS * len(lag))

    def _clock_error(self, trigger: Trigger) -> float:
        """How far ahead the subject's clock runs."""
        if trigger.typical < 0:
            # Rounding to the nearest slot is no error.
            return trigger.typical if trigger.typical < -self._of(trigger)["slot"].max() else 0
        is_like_a_page_ad = (
            clocks.looks_like_a_zone(trigger.low, trigger.high)
            and trigger.share >= LEAST_CLOCK_SHARE
            and self._falls_inside_visits(trigger, side=-1)
            and not self._follows_one_category(trigger)
        )
        return trigger.typical if is_like_a_page_ad and not self.subject["has_zone"] else 0

    def _follows_one_category(self, trigger: Trigger) -> bool:
        """As a mail after a product view does."""
        share = self._of(trigger)["category"].value_counts(normalize=True).max()
        activity = self._pairs.query("source_log == 'activity'")
        return bool(share > BEYOND_ANY_EFFECT + 0.15 and activity["category"].nunique() > 1)

    def _is_in_another_zone(self, trigger: Trigger) -> bool:
        """A conversion comes within minutes of some page view."""
        is_sharp = trigger.high - trigger.low < clocks.ZONE_STEP
        is_far = trigger.low > clocks.ZONE_STEP * 1.5 or trigger.high < -clocks.ZONE_STEP * 1.5
        is_vouched_for = trigger.typical > 0 and self.subject["has_zone"]
        return is_sharp and is_far and trigger.share > BEYOND_A_USUAL_EFFECT and not is_vouched_for

    def _row(self, trigger: Trigger, clock_error: float) -> Row:
        pairs = self._of(trigger)
        slot = pairs["slot"].max()
        # Days are an hour off when the clocks change.
        margin = HOUR if slot == clocks.DAY else 0
        lengths = {
            "slot": slot,
            "lag_from": trigger.low - margin,
            "lag_to": trigger.high + margin,
            "typical_lag": trigger.typical,
        }
        return {
            **{name: round(length * MICROSECONDS) for name, length in lengths.items()},
            **pairs[["source_log", "source_name"]].iloc[0],
            "share": trigger.share,
            "clock_error": abs(clock_error),
            "finding": self._finding(trigger, clock_error),
            "remedy": self._remedy(trigger) if clock_error else None,
        }

    def _finding(self, trigger: Trigger, clock_error: float) -> str:
        source_log, name, slot = self._of(trigger)[["source_log", "source_name", "slot"]].iloc[0]
        event = {
            "activity": "a page view or other activity",
            "outcomes": f'the outcome "{name}"',
            "audiences": f'entry into the audience "{name}"',
        }[source_log]
        if clock_error:
            side = "after" if clock_error > 0 else "before"
            return f"logged {clocks.span(abs(clock_error), abs(clock_error))} {side} {event}"
        if trigger.typical <= 0:
            within = clocks.span(slot, slot).removeprefix("1 ") if slot else "moment"
            return f"served in the same {within} as {event}"
        return f"served {clocks.span(max(trigger.low, 0), trigger.high)} after {event}"

    def _remedy(self, trigger: Trigger) -> str:
        alike = [each for each in self._found if each.source == trigger.source]
        pairs = pd.concat(self._of(each) for each in alike if each.share >= LEAST_CLOCK_SHARE / 2)
        read_in, log = self.subject["zone"], f"adlift_{self.subject['log_name']}"
        zone = clocks.zone_that_explains(read_in, *pairs[["event_at", "lag"]].to_numpy().T)
        remedy = (
            f"timezone: {zone} on {log} would explain it"
            if zone
            else f'correct event_at with "columns", in {log} or in the other log'
        )
        if trigger.typical > 0:
            remedy += f", and if the delay is real, confirm its zone with timezone: {read_in}"
        return remedy


def in_seconds(neighbours: pd.DataFrame) -> pd.DataFrame:
    lengths = ["event_at", "lag", "slot"]
    return neighbours.assign(
        **{name: np.divide(neighbours[name], MICROSECONDS) for name in lengths}
    )
