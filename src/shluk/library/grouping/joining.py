"""Which stored articles a poll looks at, and which cluster each of its own then gets.

A poll is grouped with its surroundings only, so that it costs what it adds. Every few hundred
articles, the newest are placed again together, with what has come since in view.
"""

from collections.abc import Iterable, Mapping, Sequence, Set
from datetime import timedelta

import numpy as np

from shluk.arrays import Array, ranks_within
from shluk.library.grouping.placing import Regrouping, carried_numbers, numbering, regrouping_from
from shluk.library.records import GroupedArticle
from shluk.neighbours import best_matches
from shluk.stories.group.joining import winners
from shluk.stories.group.strategies import Grouping

# So many stored articles are looked at for each new one, and at least so many in all.
CONTEXT_FOR_EACH, LEAST_CONTEXT = 1.5, 400
# A few articles show what a story is about. More would crowd out other stories.
MOST_OF_ONE_STORY = 10
# All recent articles are grouped together if they are at most so many times those of the poll.
WHOLE_WITHIN = 4.5
# Once so many have come in small polls, so many of the newest are placed again.
REVIEW_AFTER, REVIEWED = 400, 1000
# On the library's clock, between two times that the affairs are found anew.
LONGEST_WAIT = timedelta(hours=12)


def is_whole(recent: int, arrived: int) -> bool:
    return recent <= max(2 * LEAST_CONTEXT, WHOLE_WITHIN * arrived)


def surroundings(rows: Array, clusters: Array, is_new: Array) -> Array:
    """The positions of the new rows, of each one's nearest, and of the others that come closest to any."""
    new, old = np.flatnonzero(is_new), np.flatnonzero(~is_new)
    if not len(old):
        return new
    nearest, closeness = best_matches(rows[new], rows[old])
    closeness[nearest] += 1
    order = np.lexsort((-closeness, clusters[old]))
    closeness[order[ranks_within(clusters[old][order]) >= MOST_OF_ONE_STORY]] -= 2
    count = max(int(CONTEXT_FOR_EACH * len(new)), LEAST_CONTEXT)
    return np.union1d(new, old[np.argsort(-closeness, kind="stable")[:count]])


def place_new(
    context: Sequence[GroupedArticle],
    grouping: Grouping,
    unsettled: Set[int],
    arrived: Set[int],
    next_number: int,
) -> Regrouping:
    """Each unsettled article takes the story of most of its group's others, or else one of its own."""
    new = [position for position, stored in enumerate(context) if stored.key in unsettled]
    labels = grouping.labels.tolist()
    settled = [None if stored.key in unsettled else stored.computed for stored in context]
    won, anchored = commonest(zip(labels, settled, strict=True)), set(settled)
    # A story that small polls have founded keeps its number, in the group that has most of it.
    founded = [None if stored.computed in anchored else stored.computed for stored in context]
    stories = numbering(carried_numbers(founded, labels) | won, labels, new, next_number)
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
