"""Which cluster each article of a small poll gets, while all others stay where they are.

Now and then all recent articles are grouped together instead, which lets stories merge and split.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import timedelta

import numpy as np

from shluk.arrays import Array
from shluk.library.grouping.placing import Regrouping, numbering, regrouping_from
from shluk.library.records import GroupedArticle
from shluk.stories.group.joining import voters, winners
from shluk.stories.group.strategies import Grouping

# Each new article is grouped with so many of its nearest, and a few with at least so many in all.
NEAREST, LEAST_CONTEXT = 8, 400
# All are grouped together once this share of them is new, or after this long on the library's clock.
NEW_SHARE = 1 / 3
LONGEST_WAIT = timedelta(hours=12)


def is_regrouping_due(recent: int, arrived: int, added_since: int, waited: timedelta) -> bool:
    """Also where the nearest would be about all."""
    is_small = recent <= max(2 * LEAST_CONTEXT, NEAREST * arrived)
    return is_small or added_since >= NEW_SHARE * recent or waited >= LONGEST_WAIT


def surroundings(rows: Array, is_new: Array) -> Array:
    """The positions of the new rows, and of the others nearest to them."""
    new, old = np.flatnonzero(is_new), np.flatnonzero(~is_new)
    near = voters(rows[old], rows[new], max(NEAREST, LEAST_CONTEXT // len(new)))
    return np.union1d(new, old[near])


def place_new(
    context: Sequence[GroupedArticle],
    grouping: Grouping,
    arrived: Set[int],
    next_number: int,
) -> Regrouping:
    """Each new article takes the story of most of its group, or else a new one."""
    new = [position for position, stored in enumerate(context) if stored.key in arrived]
    labels = grouping.labels.tolist()
    won = commonest(zip(labels, (stored.computed for stored in context), strict=True))
    stories = numbering(won, labels, new, next_number)
    return regrouping_from(context, grouping, arrived, stories)


def with_new_links(
    known: Mapping[int, list[int]], found: Mapping[int, list[int]], grown: Set[int], most: int
) -> dict[int, list[int]]:
    """Each story's links, led by those found from or to a story that has `grown`."""
    linked = {}
    for story, others in found.items():
        if new := [other for other in others if story in grown or other in grown]:
            linked[story] = list(dict.fromkeys([*new, *known.get(story, ())]))[:most]
    return linked


def commonest(pairs: Iterable[tuple[int | None, int | None]]) -> dict[int, int]:
    """Of equals, the oldest number wins. A new article has no vote."""
    votes = ((key, vote) for key, vote in pairs if key is not None and vote is not None)
    return winners(sorted(votes))
