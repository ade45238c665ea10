"""What lies near a story: clusters that grouping kept apart from its articles, and pruned articles.

Nothing here is stored by story, so it holds however the articles came together.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from typing import Literal, get_args

from shluk.buckets import by_key
from shluk.library.records import Nearby
from shluk.library.store.file import LISTED, LibraryFile

Kind = Literal["related", "twins", "likely_twins"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# A story stands for a computed cluster if it has half of it, or no more of any other.
_HOLDERS = f"""SELECT computed, story FROM (
    SELECT computed, story, count(*) AS size, min(key) AS first,
    sum(count(*)) OVER (PARTITION BY computed) AS whole
    FROM articles WHERE computed IN {LISTED} GROUP BY computed, story
) AS part WHERE 2 * size >= whole OR size >= (
    SELECT count(*) FROM articles WHERE story = part.story GROUP BY +computed ORDER BY 1 DESC
) ORDER BY size DESC, first"""


def of_clusters(file: LibraryFile, kind: Kind, clusters: Sequence[int]) -> dict[int, list[int]]:
    """By computed cluster, those that came close to it, the closest first."""
    rows = file.rows(
        f"""SELECT cluster, computed FROM near_misses, json_each(near_misses.articles) AS listed
        CROSS JOIN articles ON articles.key = listed.value
        WHERE cluster IN {LISTED} AND kind = ? ORDER BY cluster, listed.key""",
        clusters,
        kind,
    )
    return by_key((cluster, other) for cluster, other in rows)


def save(file: LibraryFile, kind: Kind, by_cluster: Mapping[int, Sequence[int]]) -> None:
    query = f"SELECT computed, min(key) FROM articles WHERE computed IN {LISTED} GROUP BY computed"
    key_of = file.mapping(query, list({*chain(*by_cluster.values())}))
    rows = (
        (kind, cluster, json.dumps([key_of[other] for other in others if other in key_of]))
        for cluster, others in by_cluster.items()
    )
    file.run_many("REPLACE INTO near_misses VALUES (?, ?, ?)", rows)


def clusters_naming(file: LibraryFile, keys: Sequence[int]) -> list[int]:
    """The clusters that know a near miss by one of these articles."""
    query = f"""SELECT DISTINCT cluster FROM near_misses, json_each(near_misses.articles) AS listed
        WHERE listed.value IN {LISTED}"""
    return file.column(query, keys)


def drop_orphans(file: LibraryFile) -> None:
    file.rows("DELETE FROM near_misses WHERE cluster NOT IN (SELECT computed FROM articles)")


def of_stories(file: LibraryFile, numbers: Sequence[int]) -> dict[int, Nearby]:
    """The other parts of a story's own clusters are its closest twins."""
    query = f"SELECT DISTINCT computed FROM articles WHERE story IN {LISTED}"
    clusters = file.column(query, numbers)
    related, twins, likely = (of_clusters(file, kind, clusters) for kind in KINDS)
    mentioned = {*clusters, *chain(*related.values(), *twins.values(), *likely.values())}
    held = file.rows(_HOLDERS, list(mentioned))
    holders = by_key((cluster, story) for cluster, story in held)
    clusters_of = defaultdict(list, by_key((story, cluster) for cluster, story in held))

    def stories_near(
        number: int, first: Sequence[int], links: Mapping[int, list[int]]
    ) -> list[int]:
        in_turns = chain(*zip_longest(*(links.get(cluster, ()) for cluster in clusters_of[number])))
        found = (story for cluster in chain(first, in_turns) for story in holders.get(cluster, ()))
        return [story for story in dict.fromkeys(found) if story != number]

    pruned = pruned_near(file, numbers)
    return {
        number: Nearby(
            stories_near(number, (), related),
            stories_near(number, clusters_of[number], twins),
            stories_near(number, clusters_of[number], likely),
            pruned.get(number, frozenset()),
        )
        for number in numbers
    }


def note_pruned(file: LibraryFile, story: int, names: Iterable[str], same_story: bool) -> None:
    """Note on a story's articles that some in these languages or groups are being pruned near them."""
    file.rows(
        """INSERT OR IGNORE INTO pruned_nearby
        SELECT articles.key, value, ? FROM articles, json_each(?) WHERE story = ?""",
        *(same_story, list(names), story),
    )


def pruned_near(file: LibraryFile, numbers: Sequence[int]) -> dict[int, set[str]]:
    query = f"""SELECT story, name FROM pruned_nearby CROSS JOIN articles ON key = article
        WHERE story IN {LISTED}"""
    found = by_key((story, name) for story, name in file.rows(query, numbers))
    return {story: set(names) for story, names in found.items()}


def partly_pruned(file: LibraryFile) -> set[int]:
    """The stories that have lost their oldest articles."""
    query = "SELECT story FROM pruned_nearby CROSS JOIN articles ON key = article WHERE same_story"
    return set(file.column(query))
