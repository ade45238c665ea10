"""The owner's corrections, of stories and of affairs."""

import json
import time
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime

from shluk.library.records import AffairCorrection, Correction, StoryCorrection
from shluk.library.store.articles import last_key
from shluk.library.store.file import LibraryFile
from shluk.stories.records import id_of_affair, id_of_story

_STANDING = "corrected_articles JOIN corrections ON id = correction AND NOT undone"
# A correction of a story that an undone split had made has nothing to act on.
_IS_IDLE = """affair IS NULL AND story IN (
    SELECT story FROM corrections WHERE undone AND kind LIKE 'split%' AND affair IS NULL
)"""


def record(
    file: LibraryFile, description: str, correction: StoryCorrection, seen: Iterable[int]
) -> None:
    """`seen` are the keys of all articles in the stories that the owner had before them."""
    values = {
        **{name: getattr(correction, name) for name in ("kind", "story", "others", "title")},
        "last_article": last_key(file),
        "description": description,
        "made": time.time(),
    }
    number = file.insert("corrections", values)
    roles = {"chosen": correction.chosen, "anchor": correction.anchors, "seen": seen}
    file.run_many(
        "INSERT INTO corrected_articles VALUES (?, ?, ?)",
        ((number, key, role) for role, keys in roles.items() for key in keys),
    )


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
        )
        for row in file.rows(query)
    ]


def record_for_affair(
    file: LibraryFile, kind: str, story: int, description: str, correction: AffairCorrection
) -> None:
    """`story` is one of the affair's, for a reader to turn to."""
    values = {
        "kind": kind,
        "story": story,
        "description": description,
        "made": time.time(),
        "affair": correction.affair,
        "moved_stories": correction.stories,
        "merged_affairs": correction.merged,
        "title": correction.title,
        "held_stories": sorted(correction.held),
    }
    file.insert("corrections", values)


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
        )
        for row in file.rows(query)
    ]


def active(file: LibraryFile) -> list[Correction]:
    """The corrections that were not undone, newest first."""
    query = f"SELECT *, {_IS_IDLE} AS idle FROM corrections WHERE NOT undone ORDER BY id DESC"
    return [
        Correction(
            row["id"],
            id_of_story(row["story"]),
            row["description"]
            + (" (without effect: that story was undone)" if row["idle"] else ""),
            datetime.fromtimestamp(row["made"], UTC),
            id_of_affair(row["affair"]) if row["affair"] else "",
        )
        for row in file.rows(query)
    ]


def undo(file: LibraryFile, number: int) -> None:
    file.update("corrections", number, {"undone": True})


def judged_articles(file: LibraryFile) -> list[int]:
    """The articles whose story the owner has decided on. A new name decides nothing."""
    return file.column(f"SELECT DISTINCT article FROM {_STANDING} WHERE kind != 'rename'")
