"""Measure what brings each placement, and whether the logs' clocks agree."""

from collections import defaultdict

import pyarrow as pa

from adlift.logs.timing import Timing, in_seconds
from adlift.warehouse import Relation, Warehouse

SCHEMA = pa.schema(
    dict.fromkeys(["log_name", "event_name", "source_log", "source_name"], pa.string())
    | dict.fromkeys(["slot", "lag_from", "lag_to", "typical_lag"], pa.int64())
    | {"trigger_rank": pa.int32(), "share": pa.float64(), "clock_error": pa.float64()}
    | dict.fromkeys(["finding", "remedy"], pa.string())
)
ORDER = ["sample_number", "source_log", "source_name", "lag"]


def measure(warehouse: Warehouse, subjects: Relation, neighbours: Relation) -> Relation:
    rows, names = [], defaultdict(list)
    for name in warehouse.rows(subjects):
        names[name["subject_id"]].append(name)
    for subject_id, alike in names.items():
        sample = warehouse.read(neighbours, subject_id=subject_id).to_pandas()
        if sample["source_log"].notna().any():
            found = Timing(alike[0], in_seconds(sample.sort_values(ORDER))).rows()
            for rank, row in enumerate(found, 1):
                rows += [name | row | {"trigger_rank": rank} for name in alike]
    return warehouse.write(rows, SCHEMA)
