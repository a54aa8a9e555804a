"""The public macro `click_strata`, against NumPy."""

import duckdb
import numpy as np
import pandas as pd
import pytest

FIGURES = ["share_a", "share_b", "share_c", "share_d", "share_e", "ctr", "cvr", "tcvr"]
FIGURES += ["late", "free_rider_share"]


@pytest.fixture(scope="module")
def strata(project):
    calls = {
        "plain": "'z', 'c', group_by='app'",
        "adjusted": "'z', 'c', 'w', 'z', 'mu0', 'mu1', cluster='person'",
    }
    queries = project.compile(
        {
            name: f"{{{{ adlift.click_strata('users', 'y', {call}) }}}}"
            for name, call in calls.items()
        }
    )

    def run(name, users):
        with duckdb.connect() as connection:
            connection.register("users", users)
            return connection.sql(queries[name]).df()

    return run


def counted(a=0, b=0, c=0, clicked_and_converted=0, control_rate=0.0):
    responses = [(1, 0, 0), (1, 0, 1), (1, 1, 0), (1, 1, 1), (0, 0, 1), (0, 0, 0)]
    converters = round(1000 * control_rate)
    rows = np.repeat(responses, [a, b, c, clicked_and_converted, converters, 1000 - converters], 0)
    return pd.DataFrame(rows, columns=["z", "c", "y"]).assign(app="one")


def by_numpy(users):
    exposed, control = users[users.z == 1], users[users.z == 0]
    clicks, converts = exposed.c.to_numpy(), exposed.y.to_numpy()
    anyway = exposed.mu0.mean() + np.average(control.y - control.mu0, weights=control.w)
    tcvr, cvr, ctr = converts.mean() - anyway, (clicks * converts).mean(), clicks.mean()
    shares = [((1 - clicks) * (1 - converts)).mean(), ((1 - clicks) * converts).mean(), ctr - cvr]
    return np.array([*shares, tcvr, cvr - tcvr, ctr, cvr, tcvr, tcvr / ctr, 1 - tcvr / cvr])


def test_figures_match_numpy_and_their_errors_a_jackknife_over_people(strata):
    rng = np.random.default_rng(0)
    person = np.repeat(np.arange(400), 4)
    keen = rng.random(400)[person]
    z = (rng.random(400)[person] < 0.3 + 0.4 * keen) * 1
    c = z * (rng.random(400)[person] < 0.6)
    y = (rng.random(1600) < 0.05 + 0.2 * keen + 0.3 * c) * 1
    w = np.where(z, 1, (0.3 + 0.4 * keen) / (0.7 - 0.4 * keen))
    users = pd.DataFrame({"person": person, "z": z, "c": c, "y": y, "w": w})
    users = users.assign(mu0=0.05 + 0.2 * keen, mu1=0.2 + 0.2 * keen)

    row = strata("adjusted", users).iloc[0]

    jackknife = np.array([by_numpy(users[person != left_out]) for left_out in range(400)])
    errors = np.sqrt(399 * jackknife.var(axis=0))
    assert row[FIGURES].tolist() == pytest.approx(by_numpy(users))
    assert [row[f"{name}_se"] for name in FIGURES] == pytest.approx(errors, rel=0.02)
    assert row.late_high - row.late == pytest.approx(1.959964 * row.late_se)


@pytest.mark.parametrize(
    ("control_rate", "share_e", "bounds", "bound_if_put_off"),
    [
        (0.05, 0.03, [0.05, 0.07], 0.1),
        (0.11, 0.09, [0, 0.01], 0.1),
        (0.01, -0.01, [0.09, 0.1], 0.1),
        (0.00, -0.02, [0.1, 0.1], 0.1),
        (0.95, 0.93, [np.nan, np.nan], 0.05),
    ],
)
def test_bounds_when_the_five_groups_may_not_hold(
    strata, control_rate, share_e, bounds, bound_if_put_off
):
    row = strata("plain", counted(780, 20, 100, 100, control_rate)).iloc[0]

    assert row.share_e == pytest.approx(share_e)
    assert [row.persuaded_min, row.persuaded_max] == pytest.approx(bounds, nan_ok=True)
    assert row.persuaded_max_if_put_off == pytest.approx(bound_if_put_off)


def test_what_is_undefined_is_null(strata):
    no_controls = counted(5, 5, 5, 5).query("z == 1").assign(app="no controls")
    users = pd.concat([counted(90, 10).assign(app="no clicks"), no_controls])

    rows = strata("plain", users).set_index("app")

    assert rows.loc["no clicks", ["late", "free_rider_share", "late_low"]].isna().all()
    assert rows.loc["no controls", ["tcvr", "persuaded_min", "persuaded_max"]].isna().all()
    assert rows.loc["no controls", "ctr"] == 0.5


def test_an_unusable_row_is_left_out_of_every_figure(strata):
    clean = counted(780, 20, 100, 100, 0.05)
    unusable = pd.DataFrame({"z": 1, "c": [None, 1, 2, 1], "y": [1, None, 1, 7], "app": "one"})

    row = strata("plain", pd.concat([clean, unusable])).iloc[0]

    assert row.rows_left_out == 4
    assert row[FIGURES].tolist() == pytest.approx(strata("plain", clean).iloc[0][FIGURES].tolist())
