"""Which cluster of affairs each article gets once it has been grouped. Nothing is written here."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set

from shluk.library.grouping.joining import commonest
from shluk.library.grouping.placing import Numbering, carried_numbers, numbering
from shluk.library.records import GroupedArticle


def place_in_affairs(
    context: Sequence[GroupedArticle],
    labels: Sequence[int],
    movable: Sequence[int],
    first_free: int,
) -> Numbering:
    """The articles at the `movable` positions follow their groups, so affairs may merge, split and shed."""
    carried = carried_numbers([stored.affair for stored in context], labels)
    return numbering(carried, labels, movable, first_free)


def join_affairs(
    context: Sequence[GroupedArticle], labels: Sequence[int], arrived: Set[int], first_free: int
) -> Numbering:
    """A new article takes its story's affair, or that of most of its group, or else a new one."""
    new = {position: stored for position, stored in enumerate(context) if stored.key in arrived}
    of_story = commonest((stored.computed, stored.affair) for stored in context)
    joining = {
        n: of_story[stored.computed] for n, stored in new.items() if stored.computed in of_story
    }
    won = commonest(zip(labels, (stored.affair for stored in context), strict=True))
    founding = numbering(won, labels, [n for n in new if n not in joining], first_free)
    return Numbering(founding.numbers | joining, founding.new)


def moves(context: Sequence[GroupedArticle], placed: Numbering) -> dict[int, int]:
    """By key, the new cluster of each article that had another."""
    return {context[n].key: new for n, new in placed.numbers.items() if context[n].affair != new}


def followers(
    context: Sequence[GroupedArticle], placed: Numbering, given_up: Mapping[int, int]
) -> dict[int, int]:
    """Likewise for articles too old to move, where most of their cluster has gone to one other.

    Without this, one matter would stay two affairs. `given_up` has, by key, the cluster of every
    article of the clusters that no group has inherited.
    """
    sizes = Counter(given_up.values())
    gone = Counter((given_up.get(context[n].key), new) for n, new in placed.numbers.items())
    heirs = {old: new for (old, new), count in gone.items() if old and 2 * count > sizes[old]}
    return {key: heirs[old] for key, old in given_up.items() if old in heirs}
