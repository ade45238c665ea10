"""An affair reaches over a pause only where its stories are much alike.

The networks were fitted on fortnights. In an archive of years, they would gather whatever is left of
a subject: a summit here, a state visit there.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from shluk.arrays import Array, codes, members
from shluk.stories.affairs.traits import LONGEST_DAYS, Traits, matter_of, mean_days

LONGEST_PAUSE_DAYS = 7
# From reading the affairs of two subjects in the Swiss releases.
LEAST_MATTER_ACROSS = 0.8


def within_reach(affairs: Array, traits: Traits) -> Array:
    """Each story's affair, once the longer ones have been parted at their pauses."""
    days, parts = mean_days(traits.steps), np.zeros_like(affairs)
    for stories in members(affairs):
        dated = stories[np.isfinite(days[stories])]
        if len(dated) > 1 and np.ptp(days[dated]) > LONGEST_DAYS:
            dated = dated[np.argsort(days[dated], kind="stable")]
            parts[dated] = _parts(dated, days[dated], traits)
    return codes(zip(affairs.tolist(), parts.tolist(), strict=True))


def _parts(stories: Array, days: Array, traits: Traits) -> Array:
    """For stories in order of time. The undated stay with part 0, which is the largest run's."""
    runs = np.r_[0, np.cumsum(np.diff(days) > LONGEST_PAUSE_DAYS)]
    largest = np.bincount(runs).argmax()
    outside = np.flatnonzero(runs != largest)
    context = traits.terms["names"].context[stories] + traits.terms["words"].context[stories]
    matter = matter_of(traits.vectors[stories], context)
    one, other = np.nonzero(matter[outside] @ matter.T >= LEAST_MATTER_ACROSS)
    links = sparse.coo_array(
        (np.ones(len(one)), (runs[outside[one]], runs[other])), shape=(runs[-1] + 1,) * 2
    )
    parts = connected_components(links, directed=False)[1]
    return (parts - parts[largest])[runs]
