"""What the end of a time such as "14:30 BST" says of its zone. Engines guess, and guess wrong."""

import datetime as dt
import re
from collections import defaultdict
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?")


def meanings(suffix: str, own_zone: str | None) -> set[int | str]:
    """Each is an offset in seconds, or a zone's name. The input's own zone settles its letters."""
    if suffix.upper() == "Z":
        return {0}
    if offset := _OFFSET.fullmatch(suffix):
        sign, hours, minutes = offset.groups("0")
        return {int(f"{sign}1") * (int(hours) * 3600 + int(minutes) * 60)}
    if "/" in suffix:
        return {suffix} if suffix in available_timezones() else set()
    own = _letters(own_zone or "UTC").get(suffix.upper())
    return {own} if own is not None else set(_all_letters()[suffix.upper()])


def _letters(zone: str) -> dict[str, int]:
    year = dt.date.today().year
    times = (dt.datetime(year, month, 15, tzinfo=ZoneInfo(zone)) for month in (1, 7))
    offsets = {str(time.tzname()): time.utcoffset() or dt.timedelta() for time in times}
    return {letters: int(offset.total_seconds()) for letters, offset in offsets.items()}


@cache
def _all_letters() -> dict[str, set[int]]:
    offsets = defaultdict(set)
    for zone in available_timezones():
        for letters, offset in _letters(zone).items():
            offsets[letters].add(offset)
    return offsets
