"""The owner's corrections. Each pins articles to stories, and the latest that stands decides."""

import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from shluk.library.records import Correction
from shluk.library.store.file import LISTED, LibraryFile
from shluk.library.store.stories import story_id

_STANDING = "pins JOIN corrections ON id = correction AND NOT undone"


def record(
    file: LibraryFile,
    kind: str,
    story: int,
    description: str,
    pins: Mapping[int, int],
    title: str | None,
) -> int:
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
    return number


def standing(file: LibraryFile) -> list[Correction]:
    """Newest first."""
    return [
        Correction(
            row["id"],
            story_id(row["story"]),
            row["description"],
            datetime.fromtimestamp(row["made"], UTC),
        )
        for row in file.rows("SELECT * FROM corrections WHERE NOT undone ORDER BY id DESC")
    ]


def pins_of(file: LibraryFile, keys: Sequence[int]) -> dict[int, int]:
    query = f"SELECT article, pins.story FROM {_STANDING} WHERE article IN {LISTED} ORDER BY id"
    return {key: story for key, story in file.rows(query, keys)}  # noqa: C416 (rows are not pairs to mypy)


def titles(file: LibraryFile) -> dict[int, str]:
    query = (
        "SELECT story, title FROM corrections WHERE title IS NOT NULL AND NOT undone ORDER BY id"
    )
    return {row["story"]: row["title"] for row in file.rows(query)}


def judged_articles(file: LibraryFile) -> list[int]:
    """The articles whose story the owner has decided on. A new name decides nothing."""
    return file.column(f"SELECT DISTINCT article FROM {_STANDING} WHERE kind != 'rename'")
