"""The tree to write, from where each link went."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shluk.bookmarks.duplicates import merged
from shluk.bookmarks.records import (
    Bookmark,
    Collection,
    Folder,
    FolderPath,
    PlacedLink,
    Root,
    is_unsorted,
)
from shluk.buckets import by_key


def filed_tree(
    original: Collection, links: Sequence[PlacedLink], staying: Mapping[FolderPath, FolderPath]
) -> Collection:
    """What stays, in its old order, and after it what moved, by folder.

    `staying` has the input's folders that are in the tree even when empty, each with its present path.
    """
    absorbed = by_key((link.merged_into, link.bookmark) for link in links if link.merged)
    roots = _roots(original, links, staying)
    in_place: list[Bookmark | Folder] = []
    moved = []
    # `links` has one item for each bookmark among the entries, in their order.
    numbered_links = enumerate(links)
    for entry in original.entries:
        if isinstance(entry, Folder):
            if path := staying.get(entry.path):
                in_place.append(replace(entry, path=path, root=roots.get(path[:1], Root.NONE)))
            continue
        position, link = next(numbered_links)
        if not link.is_written:
            continue
        bookmark = merged([entry, *absorbed.get(position, ())])
        if (link.folder, link.url) != (entry.folder, entry.url):
            root = roots.get(link.folder[:1], Root.NONE)
            bookmark = replace(bookmark, url=link.url, folder=link.folder, root=root)
        if link.folder == staying.get(entry.folder, entry.folder):
            in_place.append(bookmark)
        else:
            moved.append(replace(bookmark, title=bookmark.title or link.page.title))
    return Collection([*in_place, *sorted(moved, key=_by_folder_and_title)])


def _roots(
    original: Collection, links: Sequence[PlacedLink], staying: Mapping[FolderPath, FolderPath]
) -> dict[FolderPath, Root]:
    """The part that the browser gives to each top folder in which something stays."""
    roots = {
        link.folder[:1]: link.bookmark.root
        for link in links
        if link.folder == link.bookmark.folder
        or (link.bookmark.root is Root.TOOLBAR and link.folder[:1] == link.bookmark.folder[:1])
    }
    for entry in original.entries:
        if isinstance(entry, Folder) and (path := staying.get(entry.path)):
            is_same_top = path == entry.path or len(path) == len(entry.path) == 1
            if is_same_top and not roots.get(path[:1]):
                roots[path[:1]] = entry.root
    return roots


def _by_folder_and_title(bookmark: Bookmark) -> tuple[bool, list[str], str, str]:
    """A key that sorts alphabetically, with "Unsorted" last."""
    folder = [name.casefold() for name in bookmark.folder]
    return is_unsorted(bookmark.folder), folder, bookmark.title.casefold(), bookmark.url
