"""Ensembles of small neural networks: fitted by scikit-learn, and stored as plain arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from scipy import sparse

from shluk.arrays import Array
from shluk.errors import ModelError

# An ensemble's size, each network's hidden units, and about how many batches each is fitted on.
MEMBERS = 4
HIDDEN = 64
STEPS = 30_000
L2_PENALTY = 0.1
_BATCH = 512
# Far outside what it was fitted on, a network's answer is arbitrary.
_MOST_DEVIATIONS = 12
# A feature that varies less than this is not scaled.
_LEAST_SPREAD = 1e-4
# Rows at a time, so that the hidden layer stays in the CPU's cache.
_BLOCK = 1024
# Fitting leaves weights so near zero that many CPUs take a slow path for them.
_LEAST_WEIGHT = 1e-15

# A column of values for each feature's name.
Features = Mapping[str, Array]


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    most_epochs: int
    least_epochs: int = 3


FROM_SCRATCH = Schedule(learning_rate=2e-3, most_epochs=40)
REFINING = Schedule(learning_rate=5e-4, most_epochs=20)


@dataclass(frozen=True)
class Examples:
    features: Features
    # What to predict for each row, from 0 to 1, and how much the row counts.
    share: Array
    weight: Array

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        names = parts[0].features
        return cls(
            {name: np.concatenate([part.features[name] for part in parts]) for name in names},
            np.concatenate([part.share for part in parts]),
            np.concatenate([part.weight for part in parts]),
        )


@dataclass(frozen=True)
class Ensemble:
    """Networks with one hidden layer. A model holds each field as the array `NAME.FIELD`."""

    # The names of the inputs, in the order of `mean`, `scale` and the rows of `hidden`.
    features: Array
    mean: Array
    scale: Array
    # These have one entry for each network.
    hidden: Array
    hidden_bias: Array
    output: Array
    output_bias: Array

    @classmethod
    def stored_in(cls, weights: Mapping[str, Array], name: str) -> Self:
        return cls(*(weights[f"{name}.{part.name}"] for part in fields(cls)))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}.{part.name}": getattr(self, part.name) for part in fields(self)}

    def predict(self, features: Features) -> Array:
        """For each row, the mean of the networks' probabilities."""
        table = _table(features, self.features)
        # All networks side by side, in one product.
        hidden = np.hstack(list(self.hidden))
        hidden[np.abs(hidden) < _LEAST_WEIGHT] = 0
        bias = self.hidden_bias.ravel()
        output = sparse.block_diag(list(map(sparse.coo_array, self.output))).toarray()
        chances = np.empty(len(table), dtype=np.float32)
        for start in range(0, len(table), _BLOCK):
            rows = slice(start, start + _BLOCK)
            active = _standardised(table[rows], self.mean, self.scale) @ hidden
            active += bias
            logits = np.maximum(active, 0, out=active) @ output + self.output_bias.ravel()
            # A sigmoid that cannot overflow.
            chances[rows] = 0.5 + 0.5 * np.tanh(logits / 2).mean(axis=1)
        return chances


def fit_ensemble(
    examples: Examples, start: Ensemble | None, penalty: float = L2_PENALTY
) -> Ensemble:
    """An ensemble that predicts the examples' shares. With `start`, it is that one, refined."""
    names = start.features if start else np.array(list(examples.features))
    table = _table(examples.features, names)
    if start:
        mean, scale = start.mean, start.scale
    else:
        mean = table.mean(axis=0)
        spread = table.std(axis=0)
        scale = np.where(spread > _LEAST_SPREAD, spread, 1)
    training = _training_set(table, examples, mean, scale)
    networks = [_fit_network(training, member, start, penalty) for member in range(MEMBERS)]
    layers = (np.stack(layer, dtype=np.float32) for layer in zip(*networks, strict=True))
    return Ensemble(names, mean.astype(np.float32), scale.astype(np.float32), *layers)


@dataclass(frozen=True)
class _TrainingSet:
    rows: Array
    answers: Array
    weights: Array


def _training_set(table: Array, examples: Examples, mean: Array, scale: Array) -> _TrainingSet:
    """Standardised rows for a classifier: each example's share becomes a yes and a no, weighted."""
    size = len(examples.share)
    yes_weights = examples.weight * examples.share
    no_weights = examples.weight * (1 - examples.share)
    weights = np.r_[yes_weights, no_weights].astype(np.float32)
    used = np.flatnonzero(weights > 0)
    return _TrainingSet(
        rows=_standardised(table[used % size], mean, scale).astype(np.float32),
        answers=used < size,
        weights=weights[used] / weights[used].mean(),
    )


def _fit_network(
    training: _TrainingSet, member: int, start: Ensemble | None, penalty: float
) -> list[Array]:
    """The layers of the ensemble's network number `member`."""
    from sklearn.neural_network import MLPClassifier

    size = len(training.rows)
    schedule = REFINING if start else FROM_SCRATCH
    epochs = int(np.clip(STEPS * _BATCH // size, schedule.least_epochs, schedule.most_epochs))
    network = MLPClassifier(
        (HIDDEN,),
        alpha=penalty,
        batch_size=min(_BATCH, size),
        learning_rate_init=schedule.learning_rate,
        random_state=member,
    )
    for epoch in range(epochs):
        network.partial_fit(
            training.rows, training.answers, training.weights, classes=[False, True]
        )
        if start and epoch == 0:  # scikit-learn makes its arrays only in a first pass
            earlier = (start.hidden, start.hidden_bias, start.output, start.output_bias)
            for layer, values in zip(_layers(network), earlier, strict=True):
                layer[:] = values[member]
    return _layers(network)


def _table(features: Features, names: Array) -> Array:
    """The named features as columns, in that order."""
    if unknown := [name for name in names.tolist() if name not in features]:
        raise ModelError(
            f"The linker was fitted to the feature {unknown[0]}, which this shluk does not have. "
            "Upgrade shluk, or train the linker again."
        )
    return np.stack([features[name] for name in names.tolist()], axis=1, dtype=np.float32)


def _standardised(table: Array, mean: Array, scale: Array) -> Array:
    return np.clip((table - mean) / scale, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)


def _layers(network: Any) -> list[Array]:
    """A network's own arrays, in the order of `Ensemble`'s last four fields."""
    return [network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1]]
