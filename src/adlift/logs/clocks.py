"""Tells a wrong clock from a real lag, and says in words what was found. Times are in seconds."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np

from adlift.arrays import Floats
from adlift.logs.lags import HOUR, MINUTE

DAY = 24 * HOUR
# Zones differ by multiples of this.
ZONE_STEP = 30 * MINUTE
_ZONES = [
    "UTC",
    *(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles", "Sao_Paulo")),
    *(f"Europe/{city}" for city in ("London", "Berlin", "Athens")),
    *(f"Asia/{city}" for city in ("Kolkata", "Shanghai", "Tokyo")),
    "Australia/Sydney",
    *(f"Etc/GMT{hours:+}" for hours in range(-14, 13) if hours),
]
_PROBES = 50


def looks_like_a_zone(low: float, high: float) -> bool:
    """Whether these lags are those of a page's own ad, on top of a difference between zones."""
    whole = round(low / ZONE_STEP) * ZONE_STEP
    return whole != 0 and low > whole - MINUTE and high < whole + 2 * MINUTE


def zone_that_explains(read_in: str, times: Floats, lags: Floats) -> str | None:
    """The zone in which these times, now read in another, would lose their lags."""
    probes = np.linspace(0, len(times) - 1, _PROBES).astype(int)
    moments = [datetime.fromtimestamp(time, UTC) for time in times[probes]]

    def offsets(zone: str) -> Floats:
        local = (moment.astimezone(ZoneInfo(zone)).utcoffset() for moment in moments)
        return np.array([offset.total_seconds() if offset else 0.0 for offset in local])

    wanted = offsets(read_in) + lags[probes]
    fits = {zone: np.mean(np.abs(offsets(zone) - wanted) < ZONE_STEP / 2) for zone in _ZONES}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > 0.8 and best != read_in else None


def span(low: float, high: float) -> str:
    """Such as "1 hour" or "5 to 54 seconds"."""
    units = {"day": DAY, "hour": HOUR, "minute": MINUTE}
    name, size = next(
        ((name, size) for name, size in units.items() if high >= 0.98 * size), ("second", 1)
    )
    ends = [f"{round(end / size, int(size >= HOUR)) + 0:g}" for end in (low, high)]
    return f"{' to '.join(dict.fromkeys(ends))} {name}{'' if ends[1] == '1' else 's'}"
