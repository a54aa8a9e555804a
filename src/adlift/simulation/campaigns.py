"""Tables of users in which the ad multiplies each exposed user's chance of converting.

The first four campaigns match the sizes, naive amplifiers and adjusted amplifiers that Wang et al.
report. Their rows are invented, and so are the exposed share of `auto_synergy` and the size and
base rate of `audience_pool`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from adlift.arrays import Floats
from adlift.simulation.calibration import intercept_for, selection_bias
from adlift.simulation.users import FEATURES, Drivers, draw_users, drivers_of
from adlift.simulation.world import Tables, World, table_study

BLOCK_USERS = 1_000_000
CALIBRATION_USERS = 200_000


@dataclass(frozen=True)
class Campaign:
    name: str
    users: int
    exposed_share: float
    conversion_rate: float
    naive_amplifier: float
    amplifier: float

    def baseline(self, drivers: Drivers, tilt: float, level: float) -> Floats:
        """Each user's chance of converting unexposed; `tilt` ties it to the targeting."""
        chance: Floats = expit(tilt * drivers.shared + drivers.own + level) / self.amplifier
        return chance


CAMPAIGNS = {
    campaign.name: campaign
    for campaign in (
        Campaign("internet_provider", 18_700_000, 0.3 / 18.7, 1_900 / 18_700_000, 2.52, 1.751),
        Campaign("phone_system", 1_400_000, 0.2 / 1.4, 2_000 / 1_400_000, 0.51, 1.27),
        Campaign("auto_synergy", 2_800_000, 0.25, 11_700 / 2_800_000, 0.94, 1.184),
        Campaign("audience_pool", 2_800_000, 0.25, 0.05, 1.80, 1.23),
        Campaign("no_effect", 20_000, 0.30, 0.05, 1.70, 1.0),
        Campaign("no_effect_rare", 200_000, 0.10, 0.01, 1.90, 1.0),
    )
}


def build(campaign: Campaign, count: int, seed: int) -> World:
    truth = {"amplifier": campaign.amplifier, "naive_amplifier": campaign.naive_amplifier}
    return World(_blocks(campaign, count, seed), truth, [table_study(campaign.name, FEATURES)])


def _blocks(campaign: Campaign, count: int, seed: int) -> Iterator[Tables]:
    reach, tilt, level = _calibrate(campaign)
    rng = np.random.default_rng([seed, 1])
    for start in range(0, count, BLOCK_USERS):
        size = min(BLOCK_USERS, count - start)
        users = draw_users(rng, size)
        drivers = drivers_of(users)
        exposed = rng.random(size) < expit(drivers.targeting + reach)
        chance = campaign.baseline(drivers, tilt, level) * np.where(exposed, campaign.amplifier, 1)
        users.insert(0, "user_id", np.arange(start, start + size))
        yield {"users": users.assign(exposed=exposed, converted=rng.random(size) < chance)}


@cache
def _calibrate(campaign: Campaign) -> tuple[float, float, float]:
    """The reach, tilt and level that give the exposed share, naive amplifier and conversions."""
    drivers = drivers_of(draw_users(np.random.default_rng(0), CALIBRATION_USERS))
    reach = intercept_for(drivers.targeting, campaign.exposed_share)
    propensity = expit(drivers.targeting + reach)
    boost = 1 + propensity * (campaign.amplifier - 1)

    def conversion_gap(level: float, tilt: float) -> float:
        rate = (campaign.baseline(drivers, tilt, level) * boost).mean()
        return float(rate - campaign.conversion_rate)

    def level_for(tilt: float) -> float:
        return float(brentq(conversion_gap, -40, 9, args=(tilt,)))

    def naive_gap(tilt: float) -> float:
        baseline = campaign.baseline(drivers, tilt, level_for(tilt))
        return campaign.amplifier * selection_bias(propensity, baseline) - campaign.naive_amplifier

    tilt = float(brentq(naive_gap, -4, 3))
    return reach, tilt, level_for(tilt)
