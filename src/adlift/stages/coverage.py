"""Find how far each log, and each outcome of a study, can be relied on."""

import pandas as pd
import pyarrow as pa

from adlift.logs.calendar import Calendar
from adlift.warehouse import Relation, Row, Warehouse

SCHEMA = pa.schema(
    {
        "log_name": pa.string(),
        "event_name": pa.string(),
        "first_day": pa.date32(),
        "last_day": pa.date32(),
        "last_full_day": pa.date32(),
        "last_known_at": pa.int64(),
        "is_busy": pa.bool_(),
        "runs_to_its_end": pa.bool_(),
        "gaps": pa.list_(pa.date32()),
    }
)


def measure(warehouse: Warehouse, volumes: Relation) -> Relation:
    days = warehouse.read(volumes).to_pandas(date_as_object=False)
    days = days[days["volume"] > 0].set_index("event_day").sort_index()
    rows = []
    for log_name, log in days.groupby("log_name"):
        whole = log[log["event_name"].isna()]
        calendar = Calendar.of_log(whole["volume"], has_bursts=log_name == "impressions")
        rows.append({"log_name": log_name, **_described(calendar, whole)})
        rows += [
            {"log_name": log_name, "event_name": name}
            | _described(calendar.of_part(part["volume"]), whole)
            for name, part in log.groupby("event_name")
        ]
    return warehouse.write(rows, SCHEMA)


def _described(calendar: Calendar, whole_log: pd.DataFrame) -> Row:
    last_full_day = calendar.last_full_day()
    return {
        "first_day": calendar.volumes.index[0].date(),
        "last_day": calendar.volumes.index[-1].date(),
        "last_full_day": last_full_day.date(),
        "last_known_at": int(whole_log["last_known_at"][:last_full_day].max()),
        "is_busy": calendar.is_busy,
        "runs_to_its_end": calendar.runs_to_its_end,
        "gaps": calendar.gaps(),
    }
