"""The GCI network of Gu et al.: embeddings of user and item, joined, then a softmax head an arm."""

from typing import NamedTuple

import equinox as eqx
import jax
import jax.numpy as jnp
import optax
from jax import Array

BINS = 32
LABEL_WIDTH, ITEM_WIDTH, USER_WIDTH, HEAD_WIDTH = 2, 4, 12, 16
LEARNING_RATE = 0.02
# Priors, against the log likelihood of all units. Most features do little, and few curves bend.
STEP_PENALTY, SLOPE_PENALTY, WEIGHT_PENALTY = 12.0, 4.0, 3.0


class Inputs(NamedTuple):
    """One unit's features, or with a leading axis many units'."""

    ranks: Array
    """Each number as the normal score of its rank; NaN where it is missing."""
    levels: Array
    """Each label of the user as a row of their shared embedding."""
    item: Array


class Examples(NamedTuple):
    inputs: Inputs
    exposed: Array
    """Weight on each of an exposed unit's four responses; zeros for a control."""
    control: Array
    """Weight on not converting and on converting; zeros for an exposed unit."""


class Head(eqx.Module):
    hidden: eqx.nn.Linear
    output: eqx.nn.Linear
    base_rates: Array

    def __init__(self, counts: Array, key: Array) -> None:
        hidden_key, output_key = jax.random.split(key)
        self.hidden = eqx.nn.Linear(USER_WIDTH + ITEM_WIDTH, HEAD_WIDTH, key=hidden_key)
        self.output = eqx.nn.Linear(HEAD_WIDTH, len(counts), key=output_key)
        self.base_rates = jnp.log(jnp.maximum(counts, 0) + 1e-3)

    def __call__(self, embedding: Array) -> Array:
        logits = self.output(jax.nn.silu(self.hidden(embedding)))
        return jax.nn.log_softmax(logits + jax.lax.stop_gradient(self.base_rates))


class Network(eqx.Module):
    """Each number passes through a learned curve: a slope, steps, and a value when missing."""

    slopes: Array
    steps: Array
    if_missing: Array
    labels: eqx.nn.Embedding
    user: eqx.nn.Linear
    item: eqx.nn.Embedding
    exposed: Head
    control: Head

    def __init__(self, examples: Examples, levels: int, items: int, key: Array) -> None:
        keys = jax.random.split(key, 5)
        numbers, labels = examples.inputs.ranks.shape[1], examples.inputs.levels.shape[1]
        self.slopes = jnp.full(numbers, 0.3)
        self.steps = jnp.zeros((numbers, BINS))
        self.if_missing = jnp.zeros(numbers)
        self.labels = _embedding(max(levels, 1), LABEL_WIDTH, keys[0])
        self.user = eqx.nn.Linear(numbers + LABEL_WIDTH * labels + 1, USER_WIDTH, key=keys[1])
        self.item = _embedding(items, ITEM_WIDTH, keys[2])
        self.exposed = Head(examples.exposed.sum(axis=0), keys[3])
        # A control cannot click, which leaves two of the four responses.
        self.control = Head(examples.control.sum(axis=0), keys[4])

    def __call__(self, unit: Inputs) -> tuple[Array, Array]:
        """The log chances of the responses when exposed, and when not."""
        labels = self.labels.weight[unit.levels].ravel()
        user = self.user(jnp.concatenate([self._curves(unit.ranks), labels, jnp.ones(1)]))
        embedding = jnp.concatenate([user, self.item(unit.item)])
        return self.exposed(embedding), self.control(embedding)

    def penalty(self) -> Array:
        weights = eqx.tree_at(
            lambda net: (net.exposed.base_rates, net.control.base_rates), self, (0.0, 0.0)
        )
        squares: Array = optax.tree_utils.tree_vdot(weights, weights)
        sizes = (
            STEP_PENALTY * jnp.abs(self.steps).sum() + SLOPE_PENALTY * jnp.abs(self.slopes).sum()
        )
        return sizes + WEIGHT_PENALTY * squares

    def _curves(self, ranks: Array) -> Array:
        present = jnp.nan_to_num(ranks)
        heights = jnp.cumsum(self.steps, axis=1)
        heights -= heights.mean(axis=1, keepdims=True)
        bins = (jax.scipy.special.ndtr(present) * BINS).astype(int).clip(0, BINS - 1)
        curves = self.slopes * present + heights[jnp.arange(len(ranks)), bins]
        return jnp.where(jnp.isnan(ranks), self.if_missing, curves)


TrainingState = tuple[Network, optax.OptState]


def log_likelihood(network: Network, examples: Examples) -> Array:
    exposed, control = jax.vmap(network)(examples.inputs)
    return (examples.exposed * exposed).sum() + (examples.control * control).sum()


@jax.jit
def train(network: Network, examples: Examples, batches: Array) -> Network:
    """One step of Adam for each row of `batches`, which holds positions in `examples`."""
    optimiser = optax.adam(optax.cosine_decay_schedule(LEARNING_RATE, len(batches)))
    batch_share = batches.shape[1] / len(examples.exposed)

    def loss(network: Network, batch: Examples) -> Array:
        return batch_share * network.penalty() - log_likelihood(network, batch)

    def step(state: TrainingState, rows: Array) -> tuple[TrainingState, None]:
        network, moments = state
        gradient = jax.grad(loss)(network, jax.tree.map(lambda column: column[rows], examples))
        updates, moments = optimiser.update(gradient, moments)
        return (eqx.apply_updates(network, updates), moments), None

    trained: Network
    (trained, _), _ = jax.lax.scan(step, (network, optimiser.init(network)), batches)
    return trained


@jax.jit
def chances(network: Network, inputs: Inputs) -> Array:
    """A row a unit: its four responses when exposed, then its two when not."""
    return jnp.exp(jnp.concatenate(jax.vmap(network)(inputs), axis=1))


def _embedding(rows: int, width: int, key: Array) -> eqx.nn.Embedding:
    # Near zero, so that a level with few users stays like all others.
    return eqx.nn.Embedding(weight=0.01 * jax.random.normal(key, (rows, width)))
