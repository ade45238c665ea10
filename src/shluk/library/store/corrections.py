"""The owner's corrections. Each pins articles to stories, and the latest that stands decides."""

import json
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from shluk.library.records import AffairCorrection, Correction
from shluk.library.store.file import LISTED, LibraryFile
from shluk.stories.records import id_of_affair, id_of_story

_ACTIVE_PINS = "pins JOIN corrections ON id = correction AND NOT undone"


def record(
    file: LibraryFile,
    kind: str,
    story: int,
    description: str,
    pins: Mapping[int, int],
    title: str | None,
) -> None:
    values = {
        "kind": kind,
        "story": story,
        "title": title,
        "description": description,
        "made": time.time(),
    }
    number = file.insert("corrections", values)
    file.run_many(
        "INSERT INTO pins VALUES (?, ?, ?)", ((key, number, to) for key, to in pins.items())
    )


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
    }
    file.insert("corrections", values)


def of_affairs(file: LibraryFile) -> dict[int, AffairCorrection]:
    """By number, the corrections of affairs that were not undone, oldest first."""
    query = "SELECT * FROM corrections WHERE affair IS NOT NULL AND NOT undone ORDER BY id"
    return {
        row["id"]: AffairCorrection(
            row["affair"],
            json.loads(row["moved_stories"]),
            json.loads(row["merged_affairs"]),
            row["title"],
        )
        for row in file.rows(query)
    }


def active(file: LibraryFile) -> list[Correction]:
    """The corrections that were not undone, newest first."""
    return [
        Correction(
            row["id"],
            id_of_story(row["story"]),
            row["description"],
            datetime.fromtimestamp(row["made"], UTC),
            id_of_affair(row["affair"]) if row["affair"] else "",
        )
        for row in file.rows("SELECT * FROM corrections WHERE NOT undone ORDER BY id DESC")
    ]


def pins_of(file: LibraryFile, keys: Sequence[int]) -> dict[int, int]:
    """By key, the story to which each pinned one of these articles is pinned."""
    query = f"SELECT article, pins.story FROM {_ACTIVE_PINS} WHERE article IN {LISTED} ORDER BY id"
    return {row["article"]: row["story"] for row in file.rows(query, keys)}


def undo(file: LibraryFile, number: int) -> list[int]:
    """Mark a correction as undone. Returns the keys of the articles that it had pinned."""
    file.update("corrections", number, {"undone": True})
    return file.column("SELECT article FROM pins WHERE correction = ?", number)


def titles(file: LibraryFile) -> dict[int, str]:
    """By number, the names that the owner has given to stories."""
    query = (
        "SELECT story, title FROM corrections "
        "WHERE title IS NOT NULL AND affair IS NULL AND NOT undone ORDER BY id"
    )
    return {row["story"]: row["title"] for row in file.rows(query)}


def judged_articles(file: LibraryFile) -> list[int]:
    """The articles whose story the owner has decided on. A new name decides nothing."""
    return file.column(f"SELECT DISTINCT article FROM {_ACTIVE_PINS} WHERE kind != 'rename'")
