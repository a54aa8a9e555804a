"""Calls of the public macros, and a table for them, on which every engine must agree."""

import numpy as np
import pandas as pd

CALLS = {
    "rate": "weighted_rate('visits', 'spend', 'weight')",
    "whole_numbers": "weighted_rate('visits', 'orders', 'copies', group_by='region')",
    "effect": "weighted_effect('visits', 'converted', 'exposed', 'weight')",
    "grouped": "weighted_effect('visits', 'spend', 'exposed', 'weight', ['region', 'copies'])",
    "clustered": "weighted_effect('visits', 'orders', 'exposed', 'weight', cluster='household')",
    "counted": "weighted_effect('visits', 'converted', 'exposed', frequency='copies')",
    "decimals": "weighted_effect('visits', 'cast(household as decimal(9, 2))', 'exposed')",
    "no_events": "weighted_effect('visits', '0', 'exposed', 'weight')",
    "no_rows": "weighted_effect('(select * from visits where false) as v', 'spend', 'exposed')",
    "certain": "weighted_effect('visits', 'household', 'household > 50', frequency='1000000')",
    "ranks": "rank_test('visits', 'orders', 'exposed', 'weight', group_by='region')",
    "whole_ranks": "rank_test('visits', 'household', 'exposed', 'copies')",
    "means": "mean_test('visits', 'spend', 'exposed', 'weight', group_by='region')",
    "clicks": "click_strata('visits', 'converted', 'exposed', 'orders > 1', 'weight', "
    "group_by='region')",
    "robust": "doubly_robust_effect('visits', 'spend', 'exposed', 'weight', 'copies', 'guess', "
    "'2 * guess', group_by='region', cluster='household')",
}
QUERIES = {name: "{{ adlift." + call + " }}" for name, call in CALLS.items()} | {
    "holdout": "select distinct household as feature,"
    " {{ adlift.holdout('household', 'spring', 0.3) }} as is_held_out from visits",
    "e_values": "select distinct copies, {{ adlift.e_value('copies - 1') }} as estimate,"
    " {{ adlift.e_value_bound('copies / 2e0', 'copies * 0.75') }} as bound from visits",
}


def visits():
    """With ties, a NULL group, a group of one row, and rows that must be left out."""
    size, rng = 600, np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "exposed": rng.random(size) < 0.4,
            "converted": rng.random(size) < 0.2,
            "orders": rng.poisson(2, size),
            "spend": rng.lognormal(size=size),
            "weight": rng.lognormal(size=size),
            "guess": rng.random(size),
            "copies": rng.integers(1, 4, size),
            "household": rng.integers(0, 150, size),
            "region": rng.choice(np.array(["north", "south", None]), size),
        }
    )
    table.loc[:2, "spend"] = [np.nan, np.inf, -np.inf]
    table.loc[3:5, "weight"] = [np.nan, -1, 0]
    table.loc[6, "region"] = "island"
    return table


def assert_same(found, expected, keys, tolerance=1e-8):
    """The same rows, in any order. NULL must meet NULL."""

    def tidy(table):
        ordered = table.sort_values(keys).reset_index(drop=True).astype(object)
        return ordered.where(ordered.notna(), None)

    assert len(expected) > 0
    pd.testing.assert_frame_equal(
        tidy(found), tidy(expected), check_exact=False, rtol=tolerance, atol=1e-12
    )


def assert_same_groups(found, expected):
    keys = [name for name in ("feature", "region", "copies") if name in expected]
    assert_same(found, expected, keys)
