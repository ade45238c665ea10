"""Small neural networks with one hidden layer: fitted by scikit-learn, stored as arrays."""

from collections.abc import Mapping

import numpy as np

from shluk.arrays import Array

MEMBERS = 4
HIDDEN = 40
STEPS = 5000
_BATCH = 512
# Rows at a time, so that the hidden layer stays in the CPU's cache.
_BLOCK = 2048
_PARTS = ("mean", "scale", "hidden", "hidden_bias", "output", "output_bias")


def predict(weights: Mapping[str, Array], name: str, features: Array) -> Array:
    """The mean probability of the ensemble stored under `name`."""
    mean, scale, hidden, hidden_bias, output, output_bias = (weights[f"{name}.{p}"] for p in _PARTS)
    total = np.zeros(len(features), dtype=np.float32)
    for start in range(0, len(features), _BLOCK):
        rows = slice(start, start + _BLOCK)
        # Far outside what it was fitted on, a network's answer is arbitrary.
        scaled = np.clip((features[rows] - mean) / scale, -12, 12)
        for member in range(len(hidden)):
            active = np.maximum(scaled @ hidden[member] + hidden_bias[member], 0)
            logits = (active @ output[member] + output_bias[member])[:, 0]
            total[rows] += 0.5 + 0.5 * np.tanh(logits / 2)
    return total / len(hidden)


def fit(
    name: str, features: Array, share: Array, weight: Array, start: Mapping[str, Array]
) -> dict[str, Array]:
    """Learn to predict `share`, from 0 to 1. Networks in `start` are refined, not replaced."""
    from sklearn.neural_network import MLPClassifier

    refining = f"{name}.mean" in start
    mean = start[f"{name}.mean"] if refining else features.mean(axis=0)
    spread = features.std(axis=0)
    scale = start[f"{name}.scale"] if refining else np.where(spread > 1e-4, spread, 1)
    # A share becomes a yes and a no, weighted.
    weights = np.r_[weight * share, weight * (1 - share)].astype(np.float32)
    used = np.flatnonzero(weights > 0)
    rows = np.clip((features[used % len(share)] - mean) / scale, -12, 12).astype(np.float32)
    answers, weights = used < len(share), weights[used] / weights[used].mean()
    epochs = int(np.clip(STEPS * _BATCH // len(rows), 3, 20 if refining else 40))

    networks = []
    for member in range(MEMBERS):
        network = MLPClassifier(
            (HIDDEN,),
            alpha=0.5,
            batch_size=min(_BATCH, len(rows)),
            learning_rate_init=5e-4 if refining else 2e-3,
            random_state=member,
        )
        for epoch in range(epochs):
            network.partial_fit(rows, answers, weights, classes=[False, True])
            if refining and not epoch:  # the arrays exist only after a first pass
                for array, part in zip(_arrays(network), _PARTS[2:], strict=True):
                    array[:] = start[f"{name}.{part}"][member]
        networks.append(_arrays(network))
    stacked = [mean, scale, *(np.stack(part) for part in zip(*networks, strict=True))]
    return {f"{name}.{p}": a.astype(np.float32) for p, a in zip(_PARTS, stacked, strict=True)}


def _arrays(network: object) -> list[Array]:
    coefficients, biases = vars(network)["coefs_"], vars(network)["intercepts_"]
    return [coefficients[0], biases[0], coefficients[1], biases[1]]
