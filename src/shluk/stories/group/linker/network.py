"""Ensembles of small neural networks: fitted by scikit-learn, and stored as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from shluk.arrays import Array
from shluk.errors import ModelError

# An ensemble's size, each network's hidden units, and about how many batches each is fitted on.
MEMBERS = 4
HIDDEN = 40
STEPS = 5000
L2_PENALTY = 0.5
_BATCH = 512
# Far outside what it was fitted on, a network's answer is arbitrary.
_MOST_DEVIATIONS = 12
# A feature that varies less than this is not scaled.
_LEAST_SPREAD = 1e-4
# Rows at a time, so that the hidden layer stays in the CPU's cache.
_BLOCK = 2048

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
        total = np.zeros(len(table), dtype=np.float32)
        for start in range(0, len(table), _BLOCK):
            rows = slice(start, start + _BLOCK)
            scaled = _standardised(table[rows], self.mean, self.scale)
            for member in range(len(self.hidden)):
                active = np.maximum(scaled @ self.hidden[member] + self.hidden_bias[member], 0)
                logits = (active @ self.output[member] + self.output_bias[member])[:, 0]
                total[rows] += 0.5 + 0.5 * np.tanh(logits / 2)  # a sigmoid that cannot overflow
        return total / len(self.hidden)


def fit_ensemble(examples: Examples, start: Ensemble | None) -> Ensemble:
    """An ensemble that predicts the examples' shares. With `start`, it is that one, refined."""
    from sklearn.neural_network import MLPClassifier

    names = start.features if start else np.array(list(examples.features))
    table = _table(examples.features, names)
    if start:
        mean, scale, schedule = start.mean, start.scale, REFINING
    else:
        spread = table.std(axis=0)
        mean, scale = table.mean(axis=0), np.where(spread > _LEAST_SPREAD, spread, 1)
        schedule = FROM_SCRATCH
    # A share becomes a yes and a no, weighted.
    share, weight = examples.share, examples.weight
    weights = np.r_[weight * share, weight * (1 - share)].astype(np.float32)
    used = np.flatnonzero(weights > 0)
    rows = _standardised(table[used % len(share)], mean, scale).astype(np.float32)
    answers, weights = used < len(share), weights[used] / weights[used].mean()
    epochs = int(np.clip(STEPS * _BATCH // len(rows), schedule.least_epochs, schedule.most_epochs))

    members = []
    for member in range(MEMBERS):
        network = MLPClassifier(
            (HIDDEN,),
            alpha=L2_PENALTY,
            batch_size=min(_BATCH, len(rows)),
            learning_rate_init=schedule.learning_rate,
            random_state=member,
        )
        for epoch in range(epochs):
            network.partial_fit(rows, answers, weights, classes=[False, True])
            if start and epoch == 0:  # scikit-learn makes its arrays only in a first pass
                earlier = (start.hidden, start.hidden_bias, start.output, start.output_bias)
                for layer, values in zip(_layers(network), earlier, strict=True):
                    layer[:] = values[member]
        members.append(_layers(network))
    layers = (np.stack(layer, dtype=np.float32) for layer in zip(*members, strict=True))
    return Ensemble(names, mean.astype(np.float32), scale.astype(np.float32), *layers)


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
    return [network.coefs_[0], network.intercepts_[0], network.coefs_[1], network.intercepts_[1]]
