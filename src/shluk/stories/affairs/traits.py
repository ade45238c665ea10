"""What is known of each story. All is a sum over its articles, so that a group's is its stories' sum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Sparse, count_matrix, membership, pair_dots, unit_rows
from shluk.encode.centres import centred
from shluk.neighbours import nearest
from shluk.stories.affairs.cohesion import CohesiveTerms, cohesive_terms
from shluk.stories.appraise.model import GRAVITIES, KINDS, appraise
from shluk.stories.group.batch import publication_hours
from shluk.stories.group.plan import shipped_linker
from shluk.stories.group.wording import wording_of
from shluk.stories.records import Article
from shluk.stories.sections import SECTIONS

# The stored networks were fitted with the values below: after a change, fit them again.
NEIGHBOURS = 20
# Ranges of ranks, from 0, over which a story's neighbours are described.
RANK_BANDS = ((0, 3), (3, 20))
# Time is counted in steps of so many hours.
STEP_HOURS = 12
# The networks have seen no longer time.
LONGEST_DAYS = 14


@dataclass(frozen=True)
class Traits:
    """Arrays with a row for each story."""

    sizes: Array
    # Of the encoder's vectors, centred per language.
    vectors: Array
    # Those of `names`, `words` and `titles`.
    terms: Mapping[str, CohesiveTerms]
    languages: Array
    sources: Sparse
    # The articles in each step of time, since the earliest of all.
    steps: Sparse
    # Stories by stories: how its articles are shared out among the most similar others.
    votes: Sparse
    # Sums by name, such as that of the chance of being sport.
    qualities: Mapping[str, Array]


def traits_of(articles: Sequence[Article], vectors: Array, stories: Array) -> Traits:
    langs, pool = [article.lang for article in articles], membership(stories)
    rows, sizes = centred(vectors, langs, shipped_linker().arrays), pool.sum(axis=1)
    wording = wording_of(articles)
    bags = {"names": wording.names, "words": wording.words, "titles": wording.title_names}
    terms = {name: cohesive_terms(bag, rows, pool) for name, bag in bags.items()}
    steps = (pool @ _steps(publication_hours(articles))).tocsr()
    matter = matter_of(pool @ rows, terms["names"].context + terms["words"].context)
    neighbours = nearest(matter, NEIGHBOURS)
    own = np.repeat(np.arange(len(sizes)), neighbours.shape[1])
    cosines = pair_dots(matter, own, neighbours.ravel()).reshape(neighbours.shape).clip(0)
    votes = cosines**3 * np.sqrt(sizes)[neighbours]
    votes *= (sizes / (votes.sum(axis=1) + 1e-3))[:, None]
    around = _around(neighbours, cosines, mean_days(steps))
    return Traits(
        sizes=sizes,
        vectors=pool @ rows,
        terms=terms,
        languages=(pool @ count_matrix([lang] for lang in langs)[0]).toarray(),
        sources=pool @ count_matrix([a.source] if a.source else [] for a in articles)[0],
        steps=steps,
        votes=sparse.csr_array((votes.ravel(), (own, neighbours.ravel())), shape=(len(sizes),) * 2),
        qualities={
            **{name: pool @ values for name, values in _appraised(articles, vectors).items()},
            **{name: sizes * values for name, values in around.items()},
            "story_size": sizes * np.log(sizes.clip(max=30)),
        },
    )


def matter_of(vectors: Array, context: Array) -> Array:
    """Unit rows. The stories of one affair need not resemble each other, but their terms' contexts do."""
    return unit_rows(unit_rows(vectors) + unit_rows(context))


def mean_days(steps: Sparse, power: int = 1) -> Array:
    """The mean of that power of the days since the start, or NaN for a row without dates."""
    days, dated = np.arange(steps.shape[1]) * STEP_HOURS / 24, steps.sum(axis=1)
    return (steps @ days**power) / np.where(dated > 0, dated, np.nan)


def _steps(hours: Array) -> Sparse:
    dated = np.flatnonzero(np.isfinite(hours))
    steps = ((hours[dated] - np.fmin.reduce(hours)) // STEP_HOURS).astype(np.int64)
    shape = len(hours), steps.max(initial=0) + 1
    return sparse.csr_array((np.ones(len(dated), np.float32), (dated, steps)), shape=shape)


def _around(neighbours: Array, cosines: Array, days: Array) -> dict[str, Array]:
    """How alike a story's neighbours are, and how far off in time: a subject's are from any day."""
    apart = np.nan_to_num(np.abs(days[neighbours] - days[:, None])).clip(max=LONGEST_DAYS)
    found = {}
    for start, end in RANK_BANDS:
        found[f"top{end}.cosine"] = cosines[:, start:end].sum(axis=1) / (end - start)
        found[f"top{end}.apart"] = np.log1p(apart[:, start:end]).sum(axis=1) / (end - start)
    return found


def _appraised(articles: Sequence[Article], vectors: Array) -> dict[str, Array]:
    appraisal = appraise(articles, vectors)
    columns = np.hstack([appraisal.sections, appraisal.kinds, appraisal.gravities]).T
    return dict(zip((*SECTIONS, *KINDS, *GRAVITIES), columns, strict=True))
