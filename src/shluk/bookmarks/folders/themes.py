"""From clusters to groups that each have a true name. What has no theme is set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.candidates import Candidates, Name, NameFinder
from shluk.bookmarks.folders.clusters import LARGEST_LEAF, split

# A group whose best name has less merit is halved, if that gives its links better names by this much.
DOUBTFUL_MERIT = 0.7
LEAST_GAIN = 0.12
SMALLEST_HALF = 5
HALVINGS = 2
# Below this merit a name is nearly always bad, and any number of links is better unsorted.
HOPELESS_MERIT = 0.2
# Fewer links than this times the square root of all are no folder.
SMALLEST_PER_ROOT = 0.1
SMALLEST_GROUP = 2
# Of two groups with one best name, the second takes another that is at most this much worse, or they merge.
SECOND_CHOICE = 0.2


@dataclass(frozen=True)
class Group:
    positions: Array
    candidates: Candidates


def themed_groups(
    clusters: Sequence[Array], rows: Array, finder: NameFinder, most_aside: int
) -> list[Group]:
    """The groups that become folders.

    The hopeless are set aside, and the doubtful up to `most_aside` links.
    """
    groups = list(map(Group, clusters, finder.candidates(clusters)))
    for _ in range(HALVINGS):
        groups = _halved(groups, rows, finder)
    kept, smallest = [], max(SMALLEST_GROUP, SMALLEST_PER_ROOT * len(rows) ** 0.5)
    for group in sorted(groups, key=lambda group: (group.candidates.merit, group.positions[0])):
        size, candidates = len(group.positions), group.candidates
        stand_in = candidates.site or next(iter(candidates.parents), "")
        is_doubtful = size < smallest or not (candidates.has_theme or stand_in)
        is_hopeless = candidates.merit < HOPELESS_MERIT and not stand_in
        if is_hopeless or (is_doubtful and size <= most_aside):
            most_aside -= size
        else:
            kept.append(
                _renamed(group, stand_in) if stand_in and not candidates.has_theme else group
            )
    return _without_namesakes(kept[::-1])


def _halved(groups: Sequence[Group], rows: Array, finder: NameFinder) -> list[Group]:
    halves = {
        number: split(rows, group.positions, 2)
        for number, group in enumerate(groups)
        if group.candidates.merit < DOUBTFUL_MERIT and len(group.positions) >= 2 * SMALLEST_HALF
    }
    found = iter(finder.candidates([half for pair in halves.values() for half in pair]))
    result = []
    for number, group in enumerate(groups):
        parts = [Group(half, next(found)) for half in halves.get(number, [])]
        sizes = [len(part.positions) for part in parts]
        merits = [part.candidates.merit for part in parts]
        is_better = (
            min(sizes, default=0) >= SMALLEST_HALF
            and np.average(merits, weights=sizes) >= group.candidates.merit + LEAST_GAIN
        )
        result += parts if is_better else [group]
    return result


def _renamed(group: Group, name: str) -> Group:
    names = [Name(name, group.candidates.merit)]
    return Group(group.positions, replace(group.candidates, names=names))


def _without_namesakes(surest_first: Sequence[Group]) -> list[Group]:
    """Two groups stay apart under one name only if together they would be too large to scan."""
    result: list[Group] = []
    holder: dict[str, int] = {}
    for group in surest_first:
        names, best = group.candidates.names, group.candidates.merit
        free = [
            name for name in names if name.key not in holder and name.merit >= best - SECOND_CHOICE
        ]
        first = holder.get(names[0].key) if names and not free else None
        if (
            first is not None
            and len(result[first].positions) + len(group.positions) <= LARGEST_LEAF
        ):
            merged = np.sort(np.r_[result[first].positions, group.positions])
            result[first] = replace(result[first], positions=merged)
            continue
        if free:
            holder[free[0].key] = len(result)
            group = Group(group.positions, replace(group.candidates, names=free))
        result.append(group)
    return result
