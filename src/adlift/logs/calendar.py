"""Reads a log's rows by day for where it really ends, and for days that it lacks."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

WEEKS_COMPARED = 4
# Shares of a usual day's rows.
STRAY_SHARE, GAP_SHARE, FULL_SHARE = 0.02, 0.1, 0.8
# A day this busy is never empty by chance.
BUSY_ROWS = 20
SHORTFALL_IN_ERRORS = 4


@dataclass(frozen=True)
class Calendar:
    volumes: pd.Series
    """Rows on every day from the first to the last, stray dates left out."""

    @classmethod
    def of_log(cls, volumes: pd.Series, has_bursts: bool = False) -> Calendar:
        """`volumes` is indexed by the days that have rows, in order."""
        silence = volumes.index.to_series().diff().dt.days
        share_from_here = volumes[::-1].cumsum()[::-1] / volumes.sum()
        # Whatever follows a silence is stray if it is a sliver, or the lesser part after a year.
        breaks = ((silence > 7) & (share_from_here < 0.01)) | (
            (silence > 365) & (share_from_here <= 0.5)
        )
        kept = volumes[~breaks.cummax()]
        # Beside a mail to everyone, a day of banners is small and not stray.
        usual = kept.median() if has_bursts else _typical(kept)
        days = kept.index[kept >= STRAY_SHARE * usual]
        return cls(kept.reindex(pd.date_range(days[0], days[-1]), fill_value=0))

    def of_part(self, volumes: pd.Series) -> Calendar:
        """The same days, for one name in the log."""
        return Calendar(volumes.reindex(self.volumes.index, fill_value=0))

    @property
    def is_busy(self) -> bool:
        return _typical(self.volumes) >= BUSY_ROWS

    @property
    def runs_to_its_end(self) -> bool:
        """Whether the last week has rows every day, as a running campaign has and sends do not."""
        return bool(np.count_nonzero(self.volumes.iloc[-7:]) == 7)

    def last_full_day(self) -> pd.Timestamp:
        """The day before the last ones, if each falls short and together they do beyond chance."""
        logged = self.volumes.where(self.volumes[::-1].cumsum()[::-1] > 0)
        earlier = _same_weekdays(logged, range(1, WEEKS_COMPARED + 1)).median(axis=1)
        usual = earlier.groupby(earlier.index.day_of_week).ffill()
        is_short = (self.volumes < FULL_SHARE * usual) | ((self.volumes == 0) & ~(usual > 0))
        ending = is_short[::-1].cummin()[::-1]
        expected = usual[ending].sum()
        if expected - self.volumes[ending].sum() > SHORTFALL_IN_ERRORS * np.sqrt(expected):
            return self.volumes.index[~ending][-1]
        return self.volumes.index[-1]

    def gaps(self) -> list[date]:
        """Days that are all but empty, where the same weekday is usually busy."""
        weeks = [week for week in range(-WEEKS_COMPARED, WEEKS_COMPARED + 1) if week]
        volumes = self.volumes[: self.last_full_day()]
        usual = _same_weekdays(volumes, weeks).median(axis=1).fillna(volumes.median())
        return list(volumes.index[(usual >= BUSY_ROWS) & (volumes < GAP_SHARE * usual)].date)


def _typical(volumes: pd.Series) -> float:
    """The size of the day that holds the average row, which stray days cannot move."""
    filled = volumes[volumes > 0]
    return float(np.exp(np.average(np.log(filled), weights=filled))) if len(filled) else 0.0


def _same_weekdays(volumes: pd.Series, weeks_before: range | list[int]) -> pd.DataFrame:
    return pd.concat([volumes.shift(7 * weeks) for weeks in weeks_before], axis=1)
