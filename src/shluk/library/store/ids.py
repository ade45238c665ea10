"""The ids of stories and affairs: the cluster that each stands for, and where a retired one leads."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from shluk.buckets import by_key
from shluk.library.store.file import LISTED, LibraryFile

# Each is also the name of a table.
Level = Literal["stories", "affairs"]
# By level: the id that an article is shown under, and the cluster that grouping gave it.
_OF_ARTICLE = {
    "stories": ("articles.story", "computed"),
    "affairs": ("(SELECT affair FROM stories WHERE id = articles.story)", "articles.affair"),
}


def next_number(file: LibraryFile, level: Level) -> int:
    """The first number that neither an id nor a cluster has had. No row is ever deleted."""
    return int(file.value(f"SELECT coalesce(max(id), 0) + 1 FROM {level}"))


def reserve(file: LibraryFile, level: Level, numbers: Iterable[int]) -> None:
    file.run_many(f"INSERT INTO {level} (id) VALUES (?)", ([number] for number in numbers))


def new_number(file: LibraryFile, level: Level) -> int:
    number = next_number(file, level)
    reserve(file, level, [number])
    return number


def clusters_of(file: LibraryFile, level: Level, numbers: Iterable[int]) -> dict[int, int]:
    """By id, for those that have not retired."""
    query = f"SELECT id, cluster FROM {level} WHERE id IN {LISTED} AND cluster IS NOT NULL"
    return file.mapping(query, list(numbers))


def standing_for(file: LibraryFile, level: Level, clusters: Iterable[int]) -> dict[int, int]:
    """By cluster, its id if it has one."""
    query = f"SELECT cluster, id FROM {level} WHERE cluster IN {LISTED}"
    return file.mapping(query, list(clusters))


def leads(file: LibraryFile, level: Level, numbers: Iterable[int]) -> dict[int, int]:
    """By id, the one that it leads to today. An id whose articles were all pruned is left out."""
    asked, (shown, computed) = list(numbers), _OF_ARTICLE[level]
    # The last row of a number wins. Of equals, that is where its own cluster's articles are.
    retired = file.mapping(
        f"""SELECT number, {shown} AS shown FROM former_articles JOIN articles ON key = article
        WHERE level = ? AND number IN {LISTED}
        GROUP BY number, shown ORDER BY count(*), sum({computed} = number), min(key) DESC""",
        level,
        asked,
    )
    live = {number: number for number in clusters_of(file, level, asked)}
    return retired | live


def retired_with(file: LibraryFile, level: Level, keys: Sequence[int]) -> dict[int, set[int]]:
    """The retired ids that had any of these articles, each with the keys of all that it had."""
    query = """SELECT number, article FROM former_articles WHERE level = ?1 AND number IN (
        SELECT number FROM former_articles WHERE +level = ?1 AND article IN (SELECT value FROM json_each(?2))
    )"""
    found = by_key((number, key) for number, key in file.rows(query, level, keys))
    return {number: set(former) for number, former in found.items()}


def have_retired(file: LibraryFile, level: Level, numbers: Sequence[int]) -> set[int]:
    """Those that lead to another id."""
    query = f"SELECT DISTINCT number FROM former_articles WHERE level = ? AND number IN {LISTED}"
    return set(file.column(query, level, numbers))


def assign(file: LibraryFile, level: Level, clusters: Mapping[int, int | None]) -> None:
    """By id, the cluster that it now stands for. One without a cluster has retired."""
    query = f"UPDATE {level} SET cluster = ?2 WHERE id = ?1 AND cluster IS NOT ?2"
    file.run_many(query, clusters.items())


def set_former(file: LibraryFile, level: Level, by_number: Mapping[int, Iterable[int]]) -> None:
    query = f"DELETE FROM former_articles WHERE level = ? AND number IN {LISTED}"
    file.rows(query, level, list(by_number))
    rows = ((level, number, key) for number, keys in by_number.items() for key in keys)
    file.run_many("INSERT INTO former_articles VALUES (?, ?, ?)", rows)


def note_displaced(
    file: LibraryFile, level: Level, correction: int, by_cluster: Mapping[int, int]
) -> None:
    """The ids that a correction has taken from their clusters, for its undo."""
    rows = ((correction, level, cluster, number) for cluster, number in by_cluster.items())
    file.run_many("INSERT INTO displaced_ids VALUES (?, ?, ?, ?)", rows)


def displaced_by(file: LibraryFile, level: Level, correction: int | None) -> dict[int, int]:
    query = "SELECT cluster, number FROM displaced_ids WHERE correction = ? AND level = ?"
    return file.mapping(query, correction, level)
