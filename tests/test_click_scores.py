"""The two score models, on effects unlike those of the simulated click world."""

import pickle

import numpy as np
import pyarrow as pa
import pytest

from adlift.clicks.boosted import fit_boosted_scores
from adlift.clicks.forecast import GROUPS
from adlift.clicks.gci import fit_network_scores
from adlift.crossfit import folds_of
from adlift.families import BINARY
from adlift.repeats import design_effect


@pytest.fixture(scope="module", params=["lightgbm", "gci"])
def fit(request):
    if request.param == "gci":
        return lambda training: fit_network_scores(training, 0)[0]
    return lambda training: fit_boosted_scores(training, BINARY, True, 0)[0]


def draw(count):
    """One item's ad persuades if the first number is high; the other's, if it is missing."""
    rng = np.random.default_rng(0)
    numbers, item = rng.standard_normal((count, 3)), rng.choice(["game", "bank"], count)
    numbers[rng.random(count) < 0.3, 0] = np.nan
    effect = 0.3 * np.where(item == "game", numbers[:, 0] > 0, np.isnan(numbers[:, 0]))
    keen = numbers[:, 1] > 0
    propensity, baseline = 0.3 + 0.4 * keen, 0.05 + 0.2 * keen
    is_exposed, dice = rng.random(count) < propensity, rng.random(count)
    persuaded = is_exposed & (dice > 1 - effect)
    units = {
        "unit_id": np.arange(count),
        "cluster_id": np.arange(count),
        "is_exposed": is_exposed,
        "target": 1.0 * (persuaded | (dice < baseline)),
        "training_rate": np.ones(count),
        "item": item.tolist(),
        "numbers": numbers.tolist(),
        "labels": item[:, None].tolist(),
        "clicked": persuaded | (is_exposed & (rng.random(count) < 0.4)),
        "propensity": propensity,
        "control_prediction": baseline,
        "exposed_prediction": baseline + effect,
    }
    return pa.table(units), effect


@pytest.fixture(scope="module")
def fitted(fit):
    units, effect = draw(30_000)
    return units, effect, pickle.loads(pickle.dumps(fit(units)))


def test_finds_an_effect_that_depends_on_item_and_user_together(fitted):
    units, effect, model = fitted
    scores = model.predict(units).columns()

    assert np.sqrt(np.mean((scores["tcvr"] - effect) ** 2)) < 0.3 * effect.std()
    free_riders = 0.4 * units["control_prediction"].to_numpy()
    assert scores["share_e"].mean() == pytest.approx(free_riders.mean(), abs=0.015)


def test_a_score_does_not_depend_on_its_batch(fitted):
    units, _, model = fitted

    alone = model.predict(units.slice(777, 2)).effect
    assert alone == pytest.approx(model.predict(units).effect[777:779], abs=1e-9)


@pytest.mark.parametrize(("folds", "is_learned"), [([0], False), ([0, 1, 2], True)])
def test_a_score_comes_from_other_folds_only(fit, folds, is_learned):
    units, _ = draw(9_000)
    in_club = np.isin(folds_of(units), folds) & (np.arange(9_000) % 10 == 0)
    club = {
        "labels": np.where(in_club, "club", "other")[:, None].tolist(),
        "target": np.where(in_club, units["is_exposed"], units["target"]),
    }
    units = pa.table({name: units[name] for name in units.column_names} | club)

    effect = fit(units).predict(units).effect

    assert (effect[in_club].mean() > 0.35) == is_learned


def test_a_handful_of_users_without_features_still_get_chances(fit):
    units, _ = draw(5)
    bare = units.drop_columns(["numbers", "labels"])
    for name, cell in {"numbers": pa.float64(), "labels": pa.string()}.items():
        bare = bare.append_column(name, pa.array([[]] * 5, pa.list_(cell)))

    scores = fit(bare).predict(bare).columns()

    assert sum(scores[group] for group in GROUPS) == pytest.approx(np.ones(5))


def test_copies_of_a_user_count_as_no_further_evidence():
    units, _ = draw(500)

    assert design_effect(units) == pytest.approx(1)
    assert design_effect(pa.concat_tables([units] * 4)) == pytest.approx(4)
