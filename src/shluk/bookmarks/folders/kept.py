"""Which folders stay as they are, and which links are free to move."""

from collections.abc import Sequence

from shluk.bookmarks.records import (
    Bookmark,
    Collection,
    Folder,
    FolderPath,
    Root,
)
from shluk.errors import UsageError
from shluk.progress import log


def _is_kept(path: FolderPath, name: str) -> bool:
    """`name` is a folder's name or several joined by slashes, at any depth, in any case."""
    wanted, names = name.strip().casefold(), [part.strip().casefold() for part in path]
    return any(
        "/".join(names[a:b]) == wanted
        for a in range(len(names))
        for b in range(a + 1, len(names) + 1)
    )


def _folders(collection: Collection) -> dict[FolderPath, Root]:
    paths = ((e.path if isinstance(e, Folder) else e.folder, e.root) for e in collection.entries)
    return {path: root for path, root in paths if path}


def folders_named(collection: Collection, name: str) -> set[FolderPath]:
    return {path for path in _folders(collection) if _is_kept(path, name)}


def kept_folders(collection: Collection, keep: Sequence[str]) -> set[FolderPath]:
    kept = set()
    for name in keep:
        if not (found := folders_named(collection, name)):
            raise UsageError(f"--keep {name}: the collection has no folder of that name.")
        kept |= found
    return kept


def staying_folders(
    collection: Collection, kept: set[FolderPath], file_new: bool
) -> set[FolderPath]:
    return kept | {
        path for path, root in _folders(collection).items() if file_new or root is Root.TOOLBAR
    }


def free_links(
    bookmarks: Sequence[Bookmark], kept: set[FolderPath], file_new: bool
) -> dict[int, int]:
    """The positions of the links that may move, each with that of the first with its address."""
    leaders: dict[str, int] = {}
    free = {
        position: leaders.setdefault(b.url, position)
        for position, b in enumerate(bookmarks)
        if b.folder not in kept and b.root is not Root.TOOLBAR and (b.loose or not file_new)
    }
    if bookmarks and not free:
        log.info(
            "No link is free to move: all are %s.",
            "filed" if file_new else "on the toolbar or kept",
        )
    return free
