"""Giving ids to clusters, so that an id follows its articles through polls, corrections and undos.

Grouping and the corrections decide which articles belong together. Only this decides under which
id they are shown. It runs inside the caller's transaction.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass

from shluk.library.grouping.placing import in_turn
from shluk.library.store import ids
from shluk.library.store.file import LibraryFile
from shluk.library.store.ids import Level

# By id, how many of its articles each cluster has.
Overlaps = Mapping[int, Counter[int]]


@dataclass(frozen=True)
class Cause:
    """What has changed the clusters, as far as it bears on their ids."""

    # The number of the correction that is made or undone.
    correction: int | None = None
    # These clusters keep their ids, since the owner has named them.
    keeping: Set[int] = frozenset()
    # After an undo every cluster has its id back or keeps it, however many articles return.
    is_undo: bool = False
    # New articles have come, and nothing was taken away.
    is_growth: bool = False


GROUPING, GROWTH = Cause(), Cause(is_growth=True)


def settle_ids(
    file: LibraryFile,
    level: Level,
    before: Mapping[int, int | None],
    after: Mapping[int, int],
    cause: Cause,
) -> dict[int, int]:
    """By cluster, its id. By key, `before` has the ids of whole stories or affairs, `after` clusters."""
    had = defaultdict(set)
    for key, number in before.items():
        if number is not None:
            had[number].add(key)
    stood_for, clusters = ids.clusters_of(file, level, had), sorted(set(after.values()))
    formerly = ids.retired_with(file, level, list(after))
    live, remnants = _overlaps(had, after), _overlaps(formerly, after)
    # Unless an undo calls it back, a retired id needs most of its articles in one cluster.
    retired = {
        number: counts
        for number, counts in remnants.items()
        if 2 * max(counts.values()) > len(formerly[number])
    }

    present = set(clusters)
    staying = {cluster: number for number, cluster in stood_for.items() if cluster in present}
    if cause.is_undo:
        wishes = [*ids.displaced_by(file, level, cause.correction).items(), *staying.items()]
        overlaps = {**remnants, **live}
        staying = in_turn(wish for wish in wishes if wish[0] in overlaps.get(wish[1], ()))
        number_of = heirs(live, heirs(retired, staying, stood_for), stood_for)
    else:
        staying = {cluster: staying[cluster] for cluster in cause.keeping & staying.keys()}
        number_of = heirs(retired, heirs(live, staying, stood_for), stood_for)

    unnamed = [cluster for cluster in clusters if cluster not in number_of]
    # A cluster is shown under its own number, unless that is an id with articles of its own.
    taken = {*had, *ids.clusters_of(file, level, unnamed), *ids.have_retired(file, level, unnamed)}
    for cluster in unnamed:
        number_of[cluster] = ids.new_number(file, level) if cluster in taken else cluster

    cluster_of = {number: cluster for cluster, number in number_of.items()}
    ids.assign(file, level, dict.fromkeys(had) | cluster_of)
    if cause.correction and not cause.is_undo:
        displaced = {
            old: number for number, old in stood_for.items() if cluster_of.get(number) != old
        }
        ids.note_displaced(file, level, cause.correction, displaced)
    retiring = {number: keys for number, keys in had.items() if number not in cluster_of}
    ids.set_former(file, level, _without_returning(formerly, cluster_of.keys()) | retiring)
    return number_of


def heirs(
    overlaps: Overlaps, given: Mapping[int, int], stood_for: Mapping[int, int]
) -> dict[int, int]:
    """By cluster, the `given` ids and each other one that has most of its articles there.

    Of several, the one with the most articles there wins, then the one with no others, then the oldest.
    An id whose articles are evenly parted stays with the cluster that it stood for.
    """
    bids = sorted(
        (-count, stood_for.get(number) != cluster, counts.total(), number, cluster)
        for number, counts in overlaps.items()
        for cluster, count in counts.items()
        if count == max(counts.values())
    )
    return in_turn([*given.items(), *((cluster, number) for *_, number, cluster in bids)])


def is_leaving(file: LibraryFile, level: Level, chosen: Set[int], rest: Set[int]) -> bool:
    """Whether a split's chosen articles, and not the rest, get another id.

    The larger part keeps the id, unless it is just what a merge had brought in.
    """
    formerly = ids.retired_with(file, level, [*chosen, *rest]).values()
    if (chosen in formerly) != (rest in formerly):
        return chosen in formerly
    return len(chosen) <= len(rest)


def _overlaps(keys_by_id: Mapping[int, Set[int]], after: Mapping[int, int]) -> Overlaps:
    return {
        number: Counter(after[key] for key in keys if key in after)
        for number, keys in keys_by_id.items()
    }


def _without_returning(formerly: Mapping[int, Set[int]], in_use: Set[int]) -> dict[int, Set[int]]:
    """What changes as retired ids return: they have no former articles, nor has one that took them in."""
    changed: dict[int, Set[int]] = {}
    for returning in formerly.keys() & in_use:
        for number, keys in formerly.items():
            rest = changed.get(number, keys) - formerly[returning]
            if rest and formerly[returning] <= keys:
                changed[number] = rest
    return changed | {number: frozenset() for number in formerly.keys() & in_use}
