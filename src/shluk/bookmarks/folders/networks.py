"""The two small networks that ship for bookmarks. benchmarks/fit_bookmarks.py fits them."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from shluk.arrays import Array
from shluk.paths import PACKAGED

NAME_CHECK, FILING_CHECK = PACKAGED / "name_check.npz", PACKAGED / "filing_check.npz"


@cache
def shipped_network(path: Path) -> dict[str, Array]:
    with np.load(path) as arrays:
        return dict(arrays)


def odds(network: Mapping[str, Array], features: Array) -> Array:
    """For each row, the logarithm of the odds that the answer is yes."""
    scaled = (features - network["mean"]) / network["scale"]
    hidden = np.maximum(scaled @ network["hidden"] + network["hidden_bias"], 0)
    return hidden @ network["output"] + network["output_bias"]
