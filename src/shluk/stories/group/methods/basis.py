"""What `lsa`, `kmeans` and `cca` share: all languages' terms side by side, and a basis for them."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse
from shluk.errors import InputError
from shluk.progress import report
from shluk.stories.group.methods.base import Concept
from shluk.stories.group.methods.term_space import TermSpace, term_model, term_spaces
from shluk.stories.group.models import Model
from shluk.stories.settings import StorySettings

# A direction whose singular value is below this share of the largest is dropped.
LEAST_SINGULAR_SHARE = 1e-4

# From concepts by terms, a number of dimensions and a seed, to terms by dimensions.
FindBasis = Callable[[Sparse, int, int], Array]


def projection_model(
    method: str, find_basis: FindBasis, concepts: Sequence[Concept], settings: StorySettings
) -> Model:
    """A model that projects each language's terms on the basis that `find_basis` gives."""
    spaces = term_spaces(concepts, settings.text)
    maps = projections(spaces, find_basis, settings)
    return term_model(method, spaces, maps, settings)


def stacked(spaces: Mapping[str, TermSpace]) -> Sparse:
    """Concepts by the terms of all languages."""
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
    return directions[values > LEAST_SINGULAR_SHARE * values[0]].T


def projections(
    spaces: Mapping[str, TermSpace], find_basis: FindBasis, settings: StorySettings
) -> dict[str, Array]:
    """The transpose of (KᵀK + λI)⁻¹Kᵀ for each language's rows K of the basis.

    Without λ, a language that few concepts have would be mostly amplified noise.
    """
    basis = find_basis(stacked(spaces), settings.train.dimensions, settings.seed)
    ridge = settings.train.regularisation / len(spaces) * np.eye(basis.shape[1])
    return {
        lang: rows @ np.linalg.inv(rows.T @ rows + ridge).astype(np.float32)
        for lang, rows in _by_language(basis, spaces).items()
    }


def _by_language(basis: Array, spaces: Mapping[str, TermSpace]) -> dict[str, Array]:
    ends = np.cumsum([len(space.terms) for space in spaces.values()])
    return dict(zip(spaces, np.split(basis, ends[:-1]), strict=True))
