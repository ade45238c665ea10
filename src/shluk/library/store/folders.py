"""The bookmark folders, whose ids last when they are renamed or moved."""

import json
from collections.abc import Mapping
from functools import cache

from shluk.bookmarks.records import FolderPath
from shluk.library.store.bookmark_edits import Change
from shluk.library.store.file import LibraryFile


def paths(file: LibraryFile) -> dict[int, FolderPath]:
    """By id."""
    rows = file.rows("SELECT id, path FROM folders")
    return {id_: tuple(json.loads(path)) for id_, path in rows}


def present(file: LibraryFile) -> dict[FolderPath, int]:
    """The id of each folder that is in the tree now."""
    filled = file.column(
        """SELECT id FROM folders WHERE id IN (SELECT folder FROM saved_folders) OR EXISTS (
            SELECT 1 FROM links WHERE folder = folders.id AND binned = FALSE AND merged_into IS NULL
        )"""
    )
    by_id = paths(file)
    wanted = {by_id[id_][: depth + 1] for id_ in filled for depth in range(len(by_id[id_]))}
    return {path: id_ for id_, path in by_id.items() if path in wanted}


class FolderIds:
    """Gives a path its id within one change, and makes the folder's row if there is none."""

    def __init__(self, file: LibraryFile, change: Change) -> None:
        self._file, self._change = file, change
        self.of = cache(self._found_or_made)

    def move(self, new_paths: Mapping[FolderPath, FolderPath]) -> None:
        """Each folder takes its id to its new path, unless another folder is there."""
        ids = {path: id_ for id_, path in paths(self._file).items()}
        staying = present(self._file).keys() - new_paths.keys() | {()}
        moving = {old: new for old, new in new_paths.items() if new not in staying}
        for path in {*new_paths, *moving.values()} & ids.keys():
            self._change.delete("folders", ids[path], _row(path))
        for old, new in moving.items():
            self._change.put("folders", ids[old], _row(new), None)
        for new in moving.values():
            self.of(new[:-1])

    def _found_or_made(self, path: FolderPath) -> int:
        if found := self._file.value("SELECT id FROM folders WHERE path = ?", path):
            return int(found)
        if path:
            self.of(path[:-1])
        return self._change.put("folders", None, _row(path), None)


def _row(path: FolderPath) -> dict[str, str]:
    return {"path": json.dumps(path)}
