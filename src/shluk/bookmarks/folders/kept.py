"""Which folders stay as they are, and which links are free to move."""

from collections.abc import Sequence

from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, Root
from shluk.errors import UsageError
from shluk.progress import log


def _is_within(path: FolderPath, name: str) -> bool:
    """Whether the path passes through `name`: a folder's, or several joined by slashes, in any case."""
    wanted = name.strip().casefold()
    parts = [part.strip().casefold() for part in path]
    return any(
        "/".join(parts[start:end]) == wanted
        for start in range(len(parts))
        for end in range(start + 1, len(parts) + 1)
    )


def _folders(collection: Collection) -> dict[FolderPath, Root]:
    roots = {}
    for entry in collection.entries:
        path = entry.path if isinstance(entry, Folder) else entry.folder
        if path:
            roots[path] = entry.root
    return roots


def folders_named(collection: Collection, name: str) -> set[FolderPath]:
    """The folders of that name at any depth, and all those below them."""
    return {path for path in _folders(collection) if _is_within(path, name)}


def kept_folders(collection: Collection, keep: Sequence[str]) -> set[FolderPath]:
    kept = set()
    for name in keep:
        folders = folders_named(collection, name)
        if not folders:
            raise UsageError(f"--keep {name}: the collection has no folder of that name.")
        kept |= folders
    return kept


def staying_folders(
    collection: Collection, kept: set[FolderPath], file_new: bool
) -> set[FolderPath]:
    """The folders that stay in the tree: the kept ones and the toolbar's, or with `file_new` all."""
    return kept | {
        path for path, root in _folders(collection).items() if file_new or root is Root.TOOLBAR
    }


def movable_links(
    bookmarks: Sequence[Bookmark], kept: set[FolderPath], file_new: bool
) -> dict[int, int]:
    """The positions of the links that may move, each with that of the first with its address."""
    first_with_address: dict[str, int] = {}
    free = {}
    for position, bookmark in enumerate(bookmarks):
        if bookmark.folder in kept or bookmark.root is Root.TOOLBAR:
            continue
        if bookmark.loose or not file_new:
            free[position] = first_with_address.setdefault(bookmark.url, position)
    if bookmarks and not free:
        state = "filed" if file_new else "on the toolbar or kept"
        log.info("No link is free to move: all are %s.", state)
    return free
