"""Runs more studies than fit one dbt run comfortably."""

import pandas as pd

from harness.project import Project, Variables

STUDIES_A_RUN = 50


def results_of(
    project: Project, studies: list[Variables], names: list[str]
) -> dict[str, pd.DataFrame]:
    """The named result tables, with the rows of all the studies."""
    batches = []
    for start in range(0, len(studies), STUDIES_A_RUN):
        project.run(studies[start : start + STUDIES_A_RUN])
        batches.append({name: project.table(name) for name in names})
    return {name: pd.concat(batch[name] for batch in batches) for name in names}
