"""Cross-fitting on its own. One failed fit would stop every study, so no input may break it."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.special import expit

from adlift.crossfit import Training, cross_fit, folds_of
from adlift.families import BINARY, FAMILIES
from adlift.learners import LEARNERS
from adlift.repeats import design_effect
from adlift.steadying import MOST_REPEATS, outcome_noise, propensity_noise, steadied_fit


def units(rng, numbers, labels, target):
    ids = rng.integers(0, 2**62, len(target))
    return pa.table(
        {
            "unit_id": ids,
            "cluster_id": ids,
            "numbers": pa.array(numbers.tolist(), pa.list_(pa.float64())),
            "labels": pa.array(labels.tolist(), pa.list_(pa.string())),
            "target": target,
            "training_rate": np.ones(len(target)),
        }
    )


def awkward_units(seed, family):
    rng = np.random.default_rng(seed)
    size = rng.choice([1, 2, 12, 20, 60, 400])
    happened = rng.random(size) < rng.choice([0.01, 0.5, 0.99])
    noise = rng.standard_normal(size)
    amount = {"binary": 1, "count": np.exp(4 * noise), "numeric": 1e12 * noise}[family]
    numbers = np.column_stack(
        [
            *(happened, happened, noise, 2 * noise, 1e100 * noise, 1e-100 * noise),
            *(np.ones(size), np.full(size, np.nan), np.arange(size) == 0),
            np.where(rng.random(size) < 0.9, np.nan, noise),
        ]
    )
    labels = np.column_stack([happened, np.arange(size), np.arange(size) < 3]).astype(str)
    kept_numbers, kept_labels = (rng.random(each.shape[1]) < 0.4 for each in (numbers, labels))
    return units(rng, numbers[:, kept_numbers], labels[:, kept_labels], 1.0 * happened * amount)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("learner", sorted(LEARNERS.keys() - {"gci"}))
def test_awkward_units_get_finite_predictions(family, learner):
    for seed in range(60 if learner == "lightgbm" else 8):
        table = awkward_units(seed, family)
        model, quality = cross_fit(table, FAMILIES[family], LEARNERS[learner], seed)
        assert np.isfinite([*model.predict(table), quality.loss]).all(), seed


@pytest.mark.parametrize("family", FAMILIES)
def test_a_single_converter_may_be_any_user(family):
    numbers = np.random.default_rng(0).standard_normal((300, 2))
    for seed in range(15):
        table = units(np.random.default_rng(seed), numbers, np.empty((300, 0)), np.eye(300)[0])
        model, _ = cross_fit(table, FAMILIES[family], LEARNERS["lightgbm"], 0)
        assert abs(model.predict(table).mean()) < 0.02


@pytest.mark.parametrize("family", ["count", "numeric"])
@pytest.mark.parametrize("size", [30, 60])
def test_a_model_of_a_few_orders_is_nearer_their_true_mean_than_one_order_is(family, size):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        values = 40 * rng.lognormal(-0.245, 0.7, 2_000)
        visits = rng.poisson(rng.lognormal(-1, 1, (2_000, 1)), (2_000, 100))
        table = units(rng, visits, np.empty((2_000, 0)), values)
        model, _ = cross_fit(table[:size], FAMILIES[family], LEARNERS["lightgbm"], 0)
        assert np.sqrt(np.mean((model.predict(table) - 40) ** 2)) < values.std(), seed


@pytest.mark.parametrize("size", [7_000, 20_000, 300_000])
def test_a_lone_label_gives_each_levels_rate(size):
    """Long sums of equal terms round worst, and the levels add up to the intercept."""
    rng = np.random.default_rng(size)
    for rates in ([0.2, 0.5], [0.2, 0.5, 0.9], [0.01, 0.5]):
        level = np.sort(rng.integers(0, len(rates), size))
        rate = np.take(rates, level)
        target = 1.0 * (rng.random(size) < rate)
        table = units(rng, np.empty((size, 0)), level.astype(str)[:, None], target)
        model, _ = cross_fit(table, BINARY, LEARNERS["lightgbm"], 0)
        assert np.abs(model.predict(table) - rate).max() < 5 / np.sqrt(size)


def test_a_folds_own_targets_do_not_reach_its_predictions():
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal((3000, 3))
    target = 1.0 * (numbers[:, 0] + rng.standard_normal(3000) > 0)
    table = units(rng, numbers, np.empty((3000, 0)), target)
    in_fold = folds_of(table) == 0
    flipped = table.set_column(4, "target", pa.array(np.where(in_fold, 1 - target, target)))
    before, after = (
        cross_fit(each, BINARY, LEARNERS["lightgbm"], 0)[0].predict(table)
        for each in (table, flipped)
    )
    assert (before[in_fold] == after[in_fold]).all()
    assert np.abs(before - after)[~in_fold].mean() > 0.1


@pytest.mark.parametrize("learner", sorted(LEARNERS.keys() - {"gci"}))
def test_a_units_prediction_does_not_depend_on_its_batch(learner):
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal((2000, 15))
    target = 1.0 * (rng.random(2000) < expit(numbers.sum(axis=1) / 3))
    table = units(rng, numbers, rng.integers(0, 4, (2000, 1)).astype(str), target)
    model, _ = cross_fit(table, BINARY, LEARNERS[learner], 0)
    together = model.predict(table)
    for size in (1, 2, 7, 33):
        np.testing.assert_allclose(
            model.predict(table[5 : 5 + size]), together[5 : 5 + size], 1e-13
        )


@pytest.mark.parametrize("bots", [0, 8])
def test_an_amount_is_followed_into_the_tail_of_a_feature(bots):
    rng = np.random.default_rng(0)
    past_spend = rng.lognormal(1.5, 1.2, 60_000)
    spend = past_spend + 5 * rng.standard_normal(len(past_spend))
    largest = bots + np.argsort(past_spend[bots:])[-100:]
    past_spend[:bots] = 1e6
    table = units(rng, past_spend[:, None], np.empty((len(spend), 0)), spend)
    model, _ = cross_fit(table, FAMILIES["numeric"], LEARNERS["lightgbm"], 0)
    assert model.predict(table)[largest].mean() == pytest.approx(spend[largest].mean(), rel=0.05)


def test_a_fit_begun_on_a_few_units_finds_what_only_all_of_them_show():
    rng = np.random.default_rng(0)
    numbers, is_rare = rng.standard_normal((300_000, 2)), rng.random(300_000) < 0.002
    chance = expit(numbers[:, 0] - 1 + 2 * is_rare)
    table = units(rng, numbers, is_rare[:, None].astype(str), 1.0 * (rng.random(300_000) < chance))
    errors = cross_fit(table, BINARY, LEARNERS["lightgbm"], 0)[0].predict(table) - chance
    assert np.abs(errors).mean() < 0.005
    assert abs(errors[is_rare].mean()) < 0.05


def steadied(table, noise, most_repeats=MOST_REPEATS):
    return steadied_fit(Training(table, BINARY), LEARNERS["lightgbm"], 0, noise, most_repeats)[0]


def test_unsteady_weights_get_repeated_fits_and_then_vary_less_with_the_folds():
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal((800, 12))
    target = 1.0 * (rng.random(800) < expit(0.6 * numbers.sum(axis=1)))

    def spread(repeats):
        dealt = [units(rng, numbers, np.empty((800, 0)), target) for _ in range(4)]
        fits = [steadied(each, propensity_noise, repeats) for each in dealt]
        return np.std([fit.predict(each) for fit, each in zip(fits, dealt, strict=True)], 0).mean()

    assert spread(MOST_REPEATS) < 0.7 * spread(1)


def test_steady_weights_are_fitted_once():
    rng = np.random.default_rng(0)
    table = units(rng, rng.random((5000, 3)), np.empty((5000, 0)), rng.integers(0, 2, 5000))
    assert len(steadied(table, propensity_noise).repeats) == 1


def test_an_outcome_is_fitted_again_only_where_heavy_units_are_hard_to_predict():
    rng = np.random.default_rng(0)
    numbers = rng.standard_normal((3000, 6))
    numbers[:30] += 3
    target = 1.0 * (rng.random(3000) < expit(numbers[:, 0] - numbers[:, 1] - 1))
    table = units(rng, numbers, np.empty((3000, 0)), target)

    def repeats(chance_of_the_unusual):
        chances = np.where(np.arange(3000) < 30, chance_of_the_unusual, 0.9)
        return len(steadied(table.append_column("own_chance", [chances]), outcome_noise).repeats)

    assert repeats(0.9) == 1
    assert repeats(0.02) > 1


def test_one_users_many_rows_do_not_discount_everyone_elses():
    rng = np.random.default_rng(0)
    table = units(rng, np.empty((10_000, 0)), np.empty((10_000, 0)), rng.integers(0, 2, 10_000))
    bot = table.take(np.zeros(2_000, int))
    assert design_effect(pa.concat_tables([table, bot])) < 2
