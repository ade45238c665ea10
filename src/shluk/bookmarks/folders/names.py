"""Giving each group its path, so that no two folders have one name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.clusters import scannable
from shluk.bookmarks.folders.topics import has_topics, topic_lineages, topic_names
from shluk.bookmarks.records import UNSORTED, FolderPath

# Up to this many folders need no second level.
MOST_FLAT = 12


class Group(NamedTuple):
    name: str
    # The number of the packaged topic that it is named after, or -1.
    topic: int
    # By link, the chance that the name is true of it.
    chances: dict[int, float]


def name_key(name: str) -> str:
    """What two names share if they count as the same."""
    return " ".join(word.removesuffix("s") for word in name.casefold().split())


def scannable_groups(groups: Iterable[Group], rows: Array) -> list[Group]:
    """A group that is too long to scan becomes several of its name."""
    return [
        group._replace(chances={link: group.chances[link] for link in part.tolist()})
        for group in groups
        for part in scannable(rows, np.array(sorted(group.chances)))
    ]


def flat_paths(groups: Sequence[Group], taken: Sequence[str]) -> list[FolderPath]:
    """`taken` are the names of the top folders that stay. A name that is in use gets a number."""
    used, paths = set(map(name_key, [*taken, *UNSORTED])), list[FolderPath]()
    for group in groups:
        numbered = (f"{group.name} {number}" if number > 1 else group.name for number in count(1))
        paths.append((next(name for name in numbered if name_key(name) not in used),))
        used.add(name_key(paths[-1][0]))
    return paths


def tree_paths(groups: Sequence[Group], taken: Sequence[str], lang: str) -> list[FolderPath]:
    """A broad topic becomes the parent of the groups below it, if they are several."""
    paths = flat_paths(groups, taken)
    if len(groups) <= MOST_FLAT or not has_topics(lang):
        return paths
    names, staying = topic_names(lang), set(map(name_key, taken))
    parents = [names[topic_lineages()[one.topic][-1]] if one.topic >= 0 else "" for one in groups]
    children = Counter(parent for parent in parents if parent and name_key(parent) not in staying)
    return [
        (parent, *path) if children[parent] > 1 and path != (parent,) else path
        for parent, path in zip(parents, paths, strict=True)
    ]
