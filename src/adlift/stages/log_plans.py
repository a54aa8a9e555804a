"""Write the parts of the log models' SQL whose columns are known only once the logs are read."""

from adlift.logs.features import DAY, Statistic, features, has_chances, past_statistics
from adlift.stages.plans import as_plans
from adlift.staging.settings_tables import types
from adlift.warehouse import Dialect, Relation, Row, Warehouse

_ARRAYS = types(double="numbers outcomes", string="labels segments", boolean="clicks")


def write(
    warehouse: Warehouse,
    comparisons: Relation,
    columns: Relation,
    signals: Relation,
    measures: Relation,
) -> Relation:
    sql = warehouse.dialect
    all_signals, all_columns, all_measures = map(warehouse.rows, (signals, columns, measures))
    arrays, named, priors = {}, [], []
    for study in filter(has_chances, warehouse.rows(comparisons)):
        key = study["comparison_id"]
        own = past_statistics(study, all_signals)
        attributes = [row for row in all_columns if row["study_id"] == study["study_id"]]
        slots = features(sql, study["design"], own, attributes)
        own_measures = [row for row in all_measures if row["comparison_id"] == key]
        arrays[key] = {f"{role}s": [each["sql"] for each in slots[role]] for role in slots}
        arrays[key] |= _responses(len(own_measures), study["has_clicks"])
        priors += [prior for row in own_measures for prior in _prior(study, row, own)]
        named += [
            {"comparison_id": key, "feature": each["name"], "feature_type": role, "slot": slot}
            for role in slots
            for slot, each in enumerate(slots[role], 1)
        ]

    most_measures = max((row["measure"] for row in all_measures), default=0)
    plans = {
        "features": sql.rows(
            types(integer="comparison_id slot", string="feature feature_type"), named
        ),
        "arrays": _arrays(sql, arrays),
        "responses": "".join(
            f"max(case when measure = {measure} then {column} end) as {column}_{measure},\n"
            for measure in range(1, most_measures + 1)
            for column in ("observed", "first_at")
        ),
        "priors": "\n".join(priors),
    }
    return as_plans(warehouse, plans)


def _responses(measures: int, has_clicks: bool) -> dict[str, list[str]]:
    numbers = range(1, measures + 1)
    clicks = [
        "coalesce(clickers.first_click_at <= "
        f"coalesce(responses.first_at_{measure}, chances.closes_at), false)"
        for measure in numbers
    ]
    outcomes = {"outcomes": [f"coalesce(responses.observed_{each}, 0)" for each in numbers]}
    return outcomes | ({"clicks": clicks} if has_clicks else {})


def _arrays(sql: Dialect, by_study: dict[int, dict[str, list[str]]]) -> str:
    selected = ""
    for name, kind in _ARRAYS.items():
        cases = [
            f"when chances.comparison_id = {key} then {sql.array(arrays[name], kind)}"
            for key, arrays in by_study.items()
            if name in arrays
        ]
        chosen = "\n".join(cases or [f"when false then {sql.array([], kind)}"])
        selected += f"case {chosen} end as {name},\n"
    return selected


def _prior(study: Row, measure: Row, statistics: list[Statistic]) -> list[str]:
    """A `when` for the measure itself over one window before time zero, if the logs have it."""
    figure = "value" if measure["metric"] == "value" else "count"
    wanted = (f"outcome {measure['outcome']}", figure, study["window_days"] * DAY)
    read = "least(coalesce({}, 0), 1)" if measure["metric"] == "converters" else "coalesce({}, 0)"
    return [
        f"when units.comparison_id = {study['comparison_id']} and measures.measure = "
        f"{measure['measure']} then {read.format(f'histories.{each.column}')}"
        for each in statistics
        if (each.of, each.figure, each.horizon) == wanted
    ]
