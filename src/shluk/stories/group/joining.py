"""How new articles join known groups, which stay as they are.

They are grouped together with their nearest known articles, and those of each group then vote.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from shluk.arrays import Array
from shluk.neighbours import nearest_among


def voters(known: Array, new: Array, for_each: int) -> Array:
    """The positions of the known vectors that are among so many nearest to some new one."""
    return np.arange(len(known)) if len(known) <= for_each else nearest_among(new, known, for_each)


def winners(votes: Iterable[tuple[int, int]]) -> dict[int, int]:
    """From pairs of a group and a known label in it, each group's commonest. Of equals, the first."""
    by_group = defaultdict[int, Counter[int]](Counter)
    for group, label in votes:
        by_group[group][label] += 1
    return {group: labels.most_common(1)[0][0] for group, labels in by_group.items()}
