"""The tree to write, from where each link went."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace

from shluk.bookmarks.duplicates import merged
from shluk.bookmarks.records import (
    UNSORTED,
    Bookmark,
    Collection,
    Folder,
    FolderPath,
    PlacedLink,
    Root,
)


def filed_tree(
    original: Collection, links: Sequence[PlacedLink], staying: Set[FolderPath]
) -> Collection:
    """What stays, in its old order, and after it what moved, by folder. `staying` folders stay too."""
    absorbed = defaultdict(list)
    for link in links:
        if link.merged:
            absorbed[link.merged_into].append(link.bookmark)
    roots = _roots(original, links, staying)
    in_place: list[Bookmark | Folder] = []
    moved = []
    # `links` has one item for each bookmark among the entries, in their order.
    numbered_links = enumerate(links)
    for entry in original.entries:
        if isinstance(entry, Folder):
            if entry.path in staying:
                in_place.append(entry)
            continue
        position, link = next(numbered_links)
        if link.merged:
            continue
        bookmark = merged([entry, *absorbed[position]])
        if link.folder == entry.folder:
            in_place.append(bookmark)
        else:
            title = bookmark.title or link.page.title
            root = roots.get(link.folder[:1], Root.NONE)
            moved.append(replace(bookmark, title=title, folder=link.folder, root=root))
    return Collection([*in_place, *sorted(moved, key=_by_folder_and_title)])


def _roots(
    original: Collection, links: Sequence[PlacedLink], staying: Set[FolderPath]
) -> dict[FolderPath, Root]:
    """The part that the browser gives to each top folder in which something stays."""
    roots = {}
    for entry in original.entries:
        if isinstance(entry, Folder) and entry.path in staying:
            roots[entry.path[:1]] = entry.root
    for link in links:
        if link.folder == link.bookmark.folder:
            roots[link.folder[:1]] = link.bookmark.root
    return roots


def _by_folder_and_title(bookmark: Bookmark) -> tuple[bool, list[str], str, str]:
    """A key that sorts alphabetically, with "Unsorted" last."""
    folder = [name.casefold() for name in bookmark.folder]
    return bookmark.folder == UNSORTED, folder, bookmark.title.casefold(), bookmark.url
