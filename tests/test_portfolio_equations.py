"""A portfolio's equations, on sums written here without dbt."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy.optimize import fsolve

from adlift.portfolio import matrices, sums
from adlift.portfolio.cells import KEY, Cells
from adlift.portfolio.study import PortfolioMeasure
from adlift.warehouse import interface

USERS, CHANCES = 20_000, 4
MAIL, BANNER = 2, 3


class World:
    """Each user has a few chances of two placements, and then one moment at which to buy."""

    def __init__(self, seed, rate_with, users=USERS):
        rng = np.random.default_rng(seed)
        self.level = rng.integers(0, 4, users)
        self.base = 0.05 * 2.0**self.level
        self.chance = {MAIL: 0.1 + 0.1 * self.level, BANNER: np.full(users, 0.3)}
        self.served = {
            key: rng.random((CHANCES, users)) < chance for key, chance in self.chance.items()
        }
        mails, banners = (self.served[key].sum(axis=0) for key in (MAIL, BANNER))
        rate = rate_with(self.base, mails, banners)
        self.bought = rng.poisson(rate).astype(float)
        self.truth = {
            MAIL: np.sum(rate - rate_with(self.base, 0, banners)),
            BANNER: np.sum(rate - rate_with(self.base, mails, 0)),
            1: np.sum(rate - self.base),
        }

    def rows(self, by_frequency):
        parts = []
        for key, served in self.served.items():
            for step, is_served in enumerate(served):
                frequency = served[:step].sum(axis=0) * by_frequency
                surprise = (is_served - self.chance[key]) / (1 - self.chance[key])
                common = {"cluster_id": np.arange(len(is_served)), "comparison_id": key}
                common |= {"level": self.level, "frequency": frequency}
                weights = {"surprise": surprise, "served": is_served * 1.0}
                link = common | weights | {"amount": self.bought, "during": is_served * 1}
                forecast = common | {name: each * self.base for name, each in weights.items()}
                parts += [
                    pd.DataFrame(link).assign(part="link").query("amount > 0"),
                    pd.DataFrame(forecast).assign(part="forecast", amount=0.0, during=0),
                ]
        unused = dict.fromkeys(["study_id", "measure", "occurs_at", "age", "earlier", "later"], 0)
        return pd.concat(parts).assign(**unused).sort_values("cluster_id")

    def figures(self, by_frequency=False, anchors=None):
        anchors = anchors or {}
        table = pa.Table.from_pandas(self.rows(by_frequency), preserve_index=False)
        with sums.spooled(table.to_reader(7_000)) as spool:
            users = len(self.level)
            measure = PortfolioMeasure(1, users, spool, [MAIL, BANNER], [*anchors], anchors, 1)
            return pd.DataFrame(measure.rows())


def multiplied(base, mails, banners):
    return base * 1.3**mails * 0.9**banners


def totals(figures):
    return figures.query("figure == 'total'").set_index("comparison_id")


def test_the_effects_are_the_root_that_scipy_finds():
    world = World(0, multiplied)
    counts = np.array([served.sum(axis=0) for served in world.served.values()])
    weights = [
        (CHANCES - count) * chance / (1 - chance)
        for count, chance in zip(counts, world.chance.values(), strict=True)
    ]

    def gaps(effects):
        anyway = world.bought * np.exp(-effects @ counts)
        return [
            anyway @ count / (world.base @ count) - anyway @ weight / (world.base @ weight)
            for count, weight in zip(counts, weights, strict=True)
        ]

    root = fsolve(gaps, [0, 0], xtol=1e-12)
    found = totals(world.figures()).incremental
    assert found[MAIL] == pytest.approx(world.bought @ -np.expm1(-root[0] * counts[0]), rel=1e-7)
    assert found[1] == pytest.approx(world.bought @ -np.expm1(-root @ counts), rel=1e-7)


def test_the_errors_are_those_of_many_worlds():
    scores = []
    for seed in range(20):
        world = World(seed, multiplied, users=4_000)
        found = totals(world.figures())
        scores += [*((found.incremental - pd.Series(world.truth)) / found.variance**0.5)]
    assert np.mean(scores) == pytest.approx(0, abs=0.4)
    assert np.std(scores) == pytest.approx(1, abs=0.25)


def test_effects_that_add_get_levels_and_so_are_not_overstated():
    world = World(0, lambda base, mails, banners: base + 0.15 * mails + 0 * banners, 60_000)
    figures = world.figures(by_frequency=True)
    cells = figures.query("figure == 'cell' and bin_from == 0 and comparison_id == @MAIL")
    assert cells.sort_values("level").log_amplifier.diff().dropna().lt(0).all()
    assert totals(figures).incremental[MAIL] == pytest.approx(world.truth[MAIL], rel=0.08)


def test_a_thin_level_does_not_merge_the_days_since():
    by_level = [[17, 32, 37], [39, 100, 133], [53, 88, 127], [37, 71, 56]]
    bins = pd.MultiIndex.from_product([[1], range(4), [0], [0, 1, 3]], names=KEY)
    cells = Cells.merged(pd.Series(np.ravel(by_level), bins), [1], whole=[], split=[1])
    assert list(cells.bins(1, "age")) == [(0, 1), (1, 3), (3, None)]
    assert cells.table.level.unique().tolist() == [0, 2]


def test_a_thin_level_does_not_merge_the_frequencies_of_the_others():
    by_level = [[300, 60, 5], [400, 300, 200]]
    bins = pd.MultiIndex.from_product([[1], range(2), range(3), [0]], names=KEY)
    cells = Cells.merged(pd.Series(np.ravel(by_level), bins), [1], whole=[], split=[1])
    assert cells.of(bins.to_frame()).tolist() == [0, 1, 1, 2, 3, 4]
    shown = {ends: own.tolist() for ends, own in cells.bins(1, "frequency").items()}
    assert shown == {(0, 1): [1, 0, 1, 0, 0], (1, None): [0, 1, 0, 1, 1]}


def test_a_thin_cell_without_a_root_is_merged_and_its_placement_kept():
    world = World(4, multiplied)
    rows = world.rows(by_frequency=False)
    # No effect can make these surprises, all of one sign, add up to nothing.
    thin = rows.query("part == 'link' and comparison_id == @MAIL and served > 0").iloc[:60]
    world.rows = lambda _: pd.concat([rows, thin.assign(frequency=8, occurs_at=1)]).sort_values(
        "cluster_id"
    )
    assert totals(world.figures()).incremental[MAIL] == pytest.approx(world.truth[MAIL], rel=0.15)


def test_batches_change_nothing(monkeypatch):
    world = World(1, multiplied, users=4_000)
    whole = world.figures(by_frequency=True)
    monkeypatch.setattr(interface, "GROUP_BATCH_ROWS", 10_000)
    monkeypatch.setattr(matrices, "KEPT_BATCHES", 1)
    pd.testing.assert_frame_equal(world.figures(by_frequency=True), whole, rtol=1e-8)


def test_a_holdout_replaces_its_placements_part_of_the_total():
    world = World(2, multiplied)
    found = totals(world.figures(anchors={MAIL: 0.0})).incremental
    assert found[MAIL] == pytest.approx(world.truth[MAIL], rel=0.15)
    assert found[1] == pytest.approx(found[BANNER])


def test_a_placement_that_nothing_pins_down_leaves_the_others_alone():
    world = World(3, multiplied)
    found = world.figures(anchors={MAIL: 10 * world.bought.sum()})
    assert found.query("figure == 'part'").comparison_id.tolist() == [BANNER]
