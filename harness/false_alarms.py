"""How often the balance tests cry wolf: under the true weights, every feature is balanced."""

import duckdb
import numpy as np
import pandas as pd
from scipy.special import expit

TEMPLATES = {
    test: f"{{{{ adlift.{test}_test('units', 'x', 'exposed', 'weight', 'run') }}}}"
    for test in ("rank", "mean")
}
RUNS_AT_ONCE = 50
# The paper's statistic divides by the numbers of users, as if the weights were equal.
STATISTICS = """
    select
        abs(exposed_mean - control_mean)
            / sqrt(exposed_sd ** 2 / exposed_users + control_sd ** 2 / control_users) > 1.96
            as "the paper's mean test",
        mean_p < 0.05 as mean_p,
        abs(rank_z) > 1.96 as rank_z,
        rank_p < 0.05 as rank_p
    from ({rank}) join ({mean}) using (run) join (
        select run, count_if(exposed) as exposed_users, count_if(not exposed) as control_users
        from units group by run
    ) using (run)
"""


def false_alarms(sql: dict[str, str], runs: int, users: int) -> pd.DataFrame:
    """For each sort of feature, the share of runs that each test rejects at the 5% level.

    `sql` is the compiled `TEMPLATES`.
    """
    rng, connection, alarms = np.random.default_rng(0), duckdb.connect(), []
    for _ in range(runs // RUNS_AT_ONCE):
        activity, noise = rng.standard_normal((2, RUNS_AT_ONCE * users))
        propensity = expit(0.8 * activity - 1)
        exposed = rng.random(len(activity)) < propensity
        units = pd.DataFrame(
            {
                "run": np.arange(len(activity)) // users,
                "exposed": exposed,
                "weight": np.where(exposed, 1, propensity / (1 - propensity)),
            }
        )
        features = {
            "log-normal": np.exp(activity),
            "log-normal, heavier tail": np.exp(2 * activity),
            "count, mostly zero": rng.poisson(np.exp(activity - 1)),
            "flag": activity > 1,
            "log-normal, not targeted": np.exp(2 * noise),
        }
        for feature, values in features.items():
            connection.register("units", units.assign(x=values))
            alarms.append(connection.sql(STATISTICS.format(**sql)).df().assign(feature=feature))
    return pd.concat(alarms).groupby("feature", sort=False).mean().astype(float)
