"""Measure each user's past at each sampled moment, once for all studies."""

from functools import partial

from adlift.logs import histories
from adlift.logs.features import has_chances, past_statistics
from adlift.warehouse import Relation, Warehouse


def write(
    warehouse: Warehouse, comparisons: Relation, signals: Relation, timelines: Relation
) -> Relation:
    all_signals = warehouse.rows(signals)
    studies = list(filter(has_chances, warehouse.rows(comparisons)))
    by_column = {each.column: each for own in studies for each in past_statistics(own, all_signals)}
    schema = histories.schema(by_column.values())
    if not studies:
        return warehouse.write([], schema)
    measure = partial(histories.measure, list(by_column.values()))
    return warehouse.map_groups(timelines, histories.ORDER, measure, schema)
