"""Builds the cohorts of log studies without fitting anything, and reads them back."""

import duckdb
import numpy as np
import pandas as pd

from adlift.checks.judging import judged
from adlift.checks.problems import said

WORK = "main_adlift_work.adlift"
FINDINGS = [f"+adlift_int_check_log_{part}" for part in ("rows", "days", "times", "losses")]
FINDINGS += ["+adlift_int_check_log_converters"]
COHORTS = ["+adlift_int_log_units", "+adlift_int_log_features", *FINDINGS]


def build_cohorts(project, variables, fails=False):
    return project.dbt("run", "--select", *COHORTS, variables=variables, fails=fails)


def save_logs(project, tables):
    return {f"adlift_{name}": project.save(name, table) for name, table in tables.items()}


def of_study(project, model, study):
    """A study's rows of `adlift_int_<model>`."""
    rows = project.query(f"""
        select study, model.* from {WORK}_int_{model} as model
        join {WORK}_stg_comparisons using (comparison_id)
    """)
    return rows[rows.study == study].drop(columns=["study", "comparison_id"]).reset_index(drop=True)


def chances(project, study, zone="UTC"):
    """A study's sampled chances, with a column for each number feature and measure."""
    ids = project.query(f"select user_key, user_id as user from {WORK}_stg_log_ids")
    units = of_study(project, "log_units", study)
    sample = of_study(project, "log_sample", study)
    sample = sample[["unit_id", "user_key", "moment"]].assign(is_tick=sample.source_key == 0)
    rows = units.merge(sample).merge(ids).sort_values(["user", "moment", "is_tick"])
    time = pd.to_datetime(rows.moment, unit="us", utc=True).dt.tz_convert(zone)
    rows = rows.assign(time=time.dt.tz_localize(None)).reset_index(drop=True)

    features = of_study(project, "log_features", study).query("feature_type == 'number'")
    measures = of_study(project, "log_measures", study).drop_duplicates("measure")
    measures = measures.sort_values("measure")
    names = {
        "numbers": features.sort_values("slot").feature,
        "outcomes": measures.outcome + " " + measures.metric,
    }
    spread = [
        pd.DataFrame(
            [np.ma.filled(row, np.nan).tolist() for row in rows[array]], columns=list(columns)
        )
        for array, columns in names.items()
    ]
    return pd.concat([rows.drop(columns=list(names)), *spread], axis=1)


def findings(project, study):
    """The checks of a study's logs, judged."""
    measured = " union all ".join(f"from main_adlift_work.{name[1:]}" for name in FINDINGS)
    with duckdb.connect(project.database, read_only=True) as connection:
        rows = connection.sql(
            f"""
            select measured.*, kind, warn, fail from ({measured}) as measured
            join {WORK}_stg_comparisons using (comparison_id)
            join {WORK}_stg_thresholds using (check_name)
            where study = ?
            """,
            params=[study],
        )
        return pd.DataFrame(judged(row, row, row) for row in rows.to_arrow_table().to_pylist())


def alarms(project, study):
    """The findings that do not pass, as {(check, subject): row}."""
    raised = findings(project, study).fillna({"subject": ""}).query("status in ['warn', 'fail']")
    return {(row.check_name, row.subject): row for row in raised.itertuples()}


def problem(project, model, study):
    written = of_study(project, model, study).problem[0]
    return None if pd.isna(written) else said(written)
