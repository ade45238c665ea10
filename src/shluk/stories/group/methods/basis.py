"""What `lsa`, `kmeans` and `cca` share: all languages' terms side by side, and a basis for them."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse
from shluk.errors import InputError
from shluk.progress import report
from shluk.stories.group.methods.term_space import TermSpace


def stacked(spaces: Mapping[str, TermSpace]) -> Sparse:
    if len(spaces) < 2:
        raise InputError("This method needs a corpus whose concepts have at least two languages.")
    return sparse.hstack([space.matrix for space in spaces.values()], format="csr")


def top_directions(matrix: Sparse, count: int, seed: int) -> Array:
    """Terms by `count`: the leading singular vectors on the side of the terms."""
    from sklearn.utils.extmath import randomized_svd

    report("Decomposing", 0, 1)
    count = min(count, *matrix.shape)
    _, values, directions = randomized_svd(matrix, count, n_iter=3, random_state=seed)
    report("Decomposing", 1, 1)
    return directions[values > 1e-4 * values[0]].T


def by_language(basis: Array, spaces: Mapping[str, TermSpace]) -> dict[str, Array]:
    ends = np.cumsum([len(space.terms) for space in spaces.values()])
    return dict(zip(spaces, np.split(basis, ends[:-1]), strict=True))


def projections(
    basis: Array, spaces: Mapping[str, TermSpace], regularisation: float
) -> dict[str, Array]:
    """The transpose of (KᵀK + λI)⁻¹Kᵀ for each language's rows K of the basis.

    Without λ, a language that few concepts have would be mostly amplified noise.
    """
    ridge = regularisation / len(spaces) * np.eye(basis.shape[1])
    return {
        lang: part @ np.linalg.inv(part.T @ part + ridge).astype(np.float32)
        for lang, part in by_language(basis, spaces).items()
    }
