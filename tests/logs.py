"""Builds the cohorts of log studies without fitting anything, and reads them back."""

import numpy as np
import pandas as pd

WORK = "main_adlift_work.adlift"
COHORTS = ["+adlift_int_log_units", "+adlift_int_log_features", "+adlift_int_log_findings"]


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
    measures = of_study(project, "log_measures", study).sort_values("measure")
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


def alarms(project, study):
    """The findings that do not pass, as {(check, subject): row}."""
    findings = of_study(project, "log_findings", study).fillna({"subject": ""})
    raised = findings[findings.status.isin(["warn", "fail"])]
    return {(row.check_name, row.subject): row for row in raised.itertuples()}
