"""Story ids that last: carrying them over a regrouping, and applying the owner's pins."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from shluk.arrays import Array

# A story closes after this long without an article, by the library's clock.
QUIET = timedelta(hours=72)
_SUPPORTING_ARTICLES = 2


def carried_ids(previous: Sequence[int | None], groups: Sequence[int]) -> dict[int, int]:
    """The old id that each new group inherits. A group that is left out is a new story.

    The largest overlaps choose first: the larger part of a split keeps the id, and so does the
    larger side of a merge, or between equals the older.
    """
    overlaps = Counter(
        (old, new) for old, new in zip(previous, groups, strict=True) if old is not None
    )
    inherited: dict[int, int] = {}
    used = set()
    for old, new in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if new not in inherited and old not in used:
            inherited[new] = old
            used.add(old)
    return inherited


def corrected_stories(computed: int, pins: Sequence[int | None], vectors: Array) -> list[int]:
    """The story of each article of one computed group. One without a pin follows the nearest with."""
    pinned = {n: story for n, story in enumerate(pins) if story is not None}
    if not pinned:
        return [computed] * len(pins)
    rows, targets = vectors.astype(np.float32), list(pinned.values())
    nearest = (rows @ rows[list(pinned)].T).argmax(axis=1)
    return [pinned.get(n, targets[closest]) for n, closest in enumerate(nearest)]


def plausible_newest(newest_first: Sequence[datetime]) -> datetime | None:
    """The library's clock. A lone date far ahead of the rest must not close every story."""
    for time, supporter in zip(newest_first, newest_first[_SUPPORTING_ARTICLES:], strict=False):
        if time - supporter <= QUIET:
            return time
    return next(iter(newest_first), None)
