"""Which folders stay as they are, and which links are free to move."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set

from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, Root
from shluk.errors import UsageError
from shluk.progress import log
from shluk.text.addresses import is_web

# About so many links fit on a toolbar. One without a title shows only its icon.
TOOLBAR_ROOM, ICON_WIDTH = 12, 0.25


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
    """The kept ones, the toolbar and the empty ones on it, or with `file_new` all."""
    filled = {
        link.folder[:depth]
        for link in collection.bookmarks
        for depth in range(2, len(link.folder) + 1)
    }
    return kept | {
        path
        for path, root in _folders(collection).items()
        if file_new or (root is Root.TOOLBAR and path not in filled)
    }


def top_names(collection: Collection, staying: Set[FolderPath]) -> list[str]:
    """The names that stay at the top and on the toolbar, where new folders go."""
    roots = _folders(collection)
    on_toolbar = (path[1] for path in staying if path[1:] and roots.get(path) is Root.TOOLBAR)
    return sorted({*(path[0] for path in staying), *on_toolbar})


def in_sight(bookmarks: Sequence[Bookmark]) -> set[int]:
    """The positions of the toolbar's first links, which are there to be seen, and of its bookmarklets."""
    taken, found = defaultdict[FolderPath, float](float), set()
    for position, link in enumerate(bookmarks):
        if link.is_on_toolbar:
            taken[link.folder] += 1 if link.title.strip() else ICON_WIDTH
            if taken[link.folder] <= TOOLBAR_ROOM or not is_web(link.url):
                found.add(position)
    return found


def toolbars_of(tops: Sequence[str], bookmarks: Sequence[Bookmark]) -> dict[str, FolderPath]:
    """For the new top folders that go on the toolbar, its path. `tops` has each link's new top folder.

    No link leaves the toolbar. If most were there, all go there, so that they make one tree.
    """
    on_bars = [
        (top, link.folder[:1])
        for top, link in zip(tops, bookmarks, strict=True)
        if link.root is Root.TOOLBAR
    ]
    if not on_bars:
        return {}
    ((bar, _),) = Counter(bar for _, bar in on_bars).most_common(1)
    return dict.fromkeys(tops if 2 * len(on_bars) > len(tops) else dict(on_bars), bar)


def movable_links(
    bookmarks: Sequence[Bookmark], kept: set[FolderPath], file_new: bool
) -> dict[int, int]:
    """The positions of the links that may move, each with that of the first with its address."""
    first_with_address: dict[str, int] = {}
    free, fixed = {}, in_sight(bookmarks)
    for position, bookmark in enumerate(bookmarks):
        if bookmark.folder in kept or position in fixed:
            continue
        if not (file_new and bookmark.takes_links):
            free[position] = first_with_address.setdefault(bookmark.url, position)
    if bookmarks and not free:
        state = "filed" if file_new else "kept, or in sight on the toolbar"
        log.info("No link is free to move: all are %s.", state)
    return free
