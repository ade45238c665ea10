"""The owner's corrections, of stories and of affairs."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

from shluk.library.records import AffairCorrection, Correction, StoryCorrection
from shluk.library.store.articles import last_key, stories_of, with_keys
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.stories.records import Article, id_of_affair, id_of_story

_STANDING = "corrected_articles JOIN corrections ON id = correction AND NOT undone"
# A correction of a story that an undone split had made has nothing to act on.
_IS_IDLE = """affair IS NULL AND story IN (
    SELECT story FROM corrections WHERE undone AND kind LIKE 'split%' AND affair IS NULL
)"""


def record(file: LibraryFile, correction: StoryCorrection, seen: Iterable[int]) -> int:
    """Returns its number. `seen` are the keys of all articles in the stories that the owner had."""
    values = {
        **{name: getattr(correction, name) for name in ("kind", "story", "others", "title")},
        "last_article": last_key(file),
        "description": "",
        "made": time.time(),
    }
    number = file.insert("corrections", values)
    _add_roles(file, number, chosen=correction.chosen, anchor=correction.anchors, seen=seen)
    return number


def describe(file: LibraryFile, number: int, description: str, shown: int) -> Correction:
    """Finish the newest one. `shown` is the id of the story or affair that it has made or changed."""
    file.update("corrections", number, {"description": description, "shown": shown})
    return active(file)[0]


def rewrite(file: LibraryFile, correction: StoryCorrection) -> None:
    """Store it as if it had been made just now."""
    values = {"kind": correction.kind, "story": correction.story, "others": correction.others}
    file.update("corrections", correction.number, {**values, "last_article": last_key(file)})
    query = "DELETE FROM corrected_articles WHERE correction = ? AND role IN ('anchor', 'drawn')"
    file.rows(query, correction.number)
    _add_roles(file, correction.number, anchor=correction.anchors, drawn=correction.drawn)


def _add_roles(file: LibraryFile, number: int, **keys_by_role: Iterable[int]) -> None:
    rows = ((number, key, role) for role, keys in keys_by_role.items() for key in keys)
    file.run_many("INSERT INTO corrected_articles VALUES (?, ?, ?)", rows)


def of_stories(file: LibraryFile) -> list[StoryCorrection]:
    """The corrections of stories that were not undone, oldest first."""
    keys = defaultdict(set)
    for number, role, key in file.rows(f"SELECT correction, role, article FROM {_STANDING}"):
        keys[number, role].add(key)
    query = f"""SELECT * FROM corrections
        WHERE affair IS NULL AND NOT undone AND NOT ({_IS_IDLE}) ORDER BY id"""
    return [
        StoryCorrection(
            row["kind"],
            row["story"],
            json.loads(row["others"]),
            row["title"],
            chosen=keys[row["id"], "chosen"],
            anchors=keys[row["id"], "anchor"],
            last_article=row["last_article"],
            drawn=keys[row["id"], "drawn"],
            number=row["id"],
        )
        for row in file.rows(query)
    ]


def record_for_affair(
    file: LibraryFile, kind: str, story: int, correction: AffairCorrection
) -> int:
    """Returns its number. `story` is one of the affair's, for a reader to turn to."""
    values = {
        "kind": kind,
        "story": story,
        "description": "",
        "made": time.time(),
        "affair": correction.affair,
        "moved_stories": correction.stories,
        "merged_affairs": correction.merged,
        "title": correction.title,
        "held_stories": sorted(correction.anchors),
        "others": [correction.only_from] if correction.only_from else [],
    }
    return file.insert("corrections", values)


def set_moved_stories(file: LibraryFile, correction: AffairCorrection) -> None:
    file.update("corrections", correction.number, {"moved_stories": correction.stories})


def of_affairs(file: LibraryFile) -> list[AffairCorrection]:
    """The corrections of affairs that were not undone, oldest first."""
    query = "SELECT * FROM corrections WHERE affair IS NOT NULL AND NOT undone ORDER BY id"
    return [
        AffairCorrection(
            row["affair"],
            json.loads(row["moved_stories"]),
            json.loads(row["merged_affairs"]),
            row["title"],
            frozenset(json.loads(row["held_stories"])),
            only_from=next(iter(json.loads(row["others"])), None),
            number=row["id"],
        )
        for row in file.rows(query)
    ]


def active(file: LibraryFile) -> list[Correction]:
    """The corrections that were not undone, newest first."""
    query = f"SELECT *, {_IS_IDLE} AS idle FROM corrections WHERE NOT undone ORDER BY id DESC"
    return [
        Correction(
            row["id"],
            id_of_story(row["story"] if row["affair"] else row["shown"]),
            row["description"]
            + (" (without effect: that story was undone)" if row["idle"] else ""),
            time_of(row["made"]),
            id_of_affair(row["shown"]) if row["affair"] else "",
        )
        for row in file.rows(query)
    ]


def undo(file: LibraryFile, number: int) -> None:
    file.update("corrections", number, {"undone": True})


def delete(file: LibraryFile, numbers: Sequence[int]) -> None:
    """These, and what is left of those that were undone or have nothing to act on."""
    file.rows(f"DELETE FROM corrected_articles WHERE correction IN {LISTED}", numbers)
    file.rows(
        f"""DELETE FROM corrections WHERE id IN {LISTED}
        OR NOT undone AND {_IS_IDLE} AND id NOT IN (SELECT correction FROM corrected_articles)""",
        numbers,
    )
    # The row of an undone split still tells which later corrections are idle.
    file.rows("UPDATE corrections SET description = '', title = NULL WHERE undone")


def descriptions(file: LibraryFile) -> dict[int, str]:
    return file.mapping("SELECT id, description FROM corrections")


def reword(file: LibraryFile, number: int, description: str) -> None:
    file.update("corrections", number, {"description": description})


def gold(file: LibraryFile) -> list[tuple[Article, str]]:
    """The articles whose story the owner has decided on, with its id. A new name decides nothing."""
    query = f"SELECT DISTINCT article FROM {_STANDING} WHERE kind != 'rename' AND role != 'drawn'"
    keys = file.column(query)
    numbers = stories_of(file, keys)
    return [(article, id_of_story(numbers[key])) for key, article in with_keys(file, keys).items()]
