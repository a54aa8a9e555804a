"""The `gci` score model: one network for each fold. It needs the extra of the same name."""

from dataclasses import dataclass, replace
from typing import Any

import jax
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adlift.arrays import Floats, Integers
from adlift.clicks.forecast import Forecast
from adlift.clicks.network import Examples, Inputs, Network, chances, train
from adlift.crossfit import Quality, folds_of, for_each_fold
from adlift.encoding import Encoder
from adlift.repeats import design_effect

STEPS = 2_000
BATCH_UNITS = 1_024
# Units are scored in blocks of one size, since every new size is compiled anew.
BLOCK_UNITS = 4_096


@dataclass(frozen=True)
class _Reader:
    """Splits the features into the user's and the item."""

    user: Encoder
    item: Encoder

    @classmethod
    def fit(cls, units: pa.Table) -> _Reader:
        encoder = Encoder.fit(units)
        item = {
            slot: levels
            for slot, levels in encoder.levels.items()
            if pc.list_element(units["labels"], slot).equals(units["item"])
        }
        user = {slot: levels for slot, levels in encoder.levels.items() if slot not in item}
        return cls(replace(encoder, levels=user), Encoder((), item))

    @property
    def sizes(self) -> tuple[int, int]:
        """How many levels the user's labels have together, and how many the item has."""
        items = max(map(len, self.item.levels.values()), default=0)
        return sum(len(levels) + 1 for levels in self.user.levels.values()), items + 1

    def inputs(self, units: pa.Table) -> Inputs:
        user, item = self.user.encode(units), self.item.encode(units)
        offsets = np.cumsum([0, *user.level_counts], dtype=np.int32)[:-1]
        # NumPy arrays, which JAX takes as they are and which are quicker to slice.
        columns: list[Any] = [user.ranks.T, user.codes.T + offsets, item.codes[:1].sum(axis=0)]
        return Inputs(*columns)


@dataclass(frozen=True)
class NetworkScores:
    reader: _Reader
    networks: list[Network]

    def predict(self, units: pa.Table) -> Forecast:
        predicted = self.chances(self.reader.inputs(units), folds_of(units)).T
        responses = predicted[:4] / predicted[:4].sum(axis=0)
        converts = responses[1] + responses[3]
        return Forecast(converts - predicted[5], converts, responses)

    def chances(self, inputs: Inputs, folds: Integers) -> Floats:
        predicted = np.empty((len(folds), 6))
        for fold, network in enumerate(self.networks):
            in_fold = np.flatnonzero(folds == fold)
            for start in range(0, len(in_fold), BLOCK_UNITS):
                block = np.resize(in_fold[start : start + BLOCK_UNITS], BLOCK_UNITS)
                predicted[block] = chances(network, _take(inputs, block))
        return predicted


def fit_network_scores(training: pa.Table, seed: int) -> tuple[NetworkScores, Quality]:
    training = training.sort_by("unit_id")
    reader, folds, responses = _Reader.fit(training), folds_of(training), _responses(training)
    examples = Examples(reader.inputs(training), responses[:, :4], responses[:, 4:])

    def fit(fold: int) -> Network:
        rows = np.flatnonzero(folds != fold)
        # A handful of users can all fall in one fold.
        own = _take(examples, rows) if len(rows) else examples
        network = Network(own, *reader.sizes, jax.random.key(seed))
        order = np.random.default_rng(seed).permutation(len(own.exposed))
        trained: Network = train(network, own, np.resize(order, (STEPS, BATCH_UNITS)))
        return trained

    model = NetworkScores(reader, for_each_fold(fit))
    held_out = np.log(model.chances(examples.inputs, folds).clip(1e-12))
    return model, Quality(float(-(responses * held_out).sum() / responses.sum()), None)


def _responses(training: pa.Table) -> Any:
    """What each unit did, in the columns of `chances`, weighted by the units it stands for."""
    is_exposed, clicked = training["is_exposed"].to_numpy(), training["clicked"].to_numpy()
    # A reweighted control can convert more than once over. The loss is linear in it, so that holds.
    converted = training["target"].to_numpy()
    outcomes = np.column_stack([1 - converted, converted])
    cases = [is_exposed & ~clicked, is_exposed & clicked, ~is_exposed]
    backscale = 1 / training["training_rate"].to_numpy()
    weighted = outcomes * (backscale / backscale.min())[:, None]
    for arm in (is_exposed, ~is_exposed):
        weighted[arm] /= design_effect(training.filter(arm))
    return np.hstack([weighted * case[:, None] for case in cases]).astype(np.float32)


def _take(columns: Any, rows: Integers) -> Any:
    return jax.tree.map(lambda column: column[rows], columns)
