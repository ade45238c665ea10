"""An affair that bursts out begins with its burst: a report on Israel from the week before is not of the war.

The networks cannot learn this, since a labelled fortnight has only one or two such beginnings.
"""

import numpy as np

from shluk.arrays import Array, Sparse, codes, members

# What came before a burst is at most this share of the affair, and the burst's day has so many times as much.
EARLY_SHARE, BURST = 0.03, 12
STEPS_IN_DAY = 2


def without_forerunners(affairs: Array, steps: Sparse) -> Array:
    """Each story's affair, once those that ended before its burst stand alone."""
    shed = affairs.copy()
    for stories in members(affairs):
        if len(stories) > 2:
            own = steps[stories]
            early = stories[
                (own.sum(axis=1) > 0) & (own[:, _onset(own.sum(axis=0)) :].sum(axis=1) == 0)
            ]
            shed[early] = -1 - early
    return codes(shed.tolist())


def _onset(counts: Array) -> int:
    """From the articles in each step of time, the step at which a burst begins, or else 0."""
    before = np.cumsum(counts) - counts
    in_day = np.convolve(counts, np.ones(STEPS_IN_DAY))[STEPS_IN_DAY - 1 :]
    is_burst = (before <= EARLY_SHARE * counts.sum()) & (in_day >= BURST * before) & (before > 0)
    # The step itself must have begun it, and not only the next.
    return int(np.argmax(is_burst & (counts > before)))
