"""A browser's tree as the collection that the rest of the job takes."""

from collections.abc import Iterable
from datetime import datetime

from shluk.bookmarks.in_place.tree import Kind, Node, Top, Tree
from shluk.bookmarks.read.fields import saved_time
from shluk.bookmarks.records import Bookmark, Collection, Folder, Root


def whole_collection(tree: Tree) -> Collection:
    """For a backup."""
    entries: list[Bookmark | Folder] = []
    for node in tree.below(tree.root):
        root = {Top.TOOLBAR: Root.TOOLBAR, Top.OTHER: Root.OTHER}.get(node.top, Root.NONE)
        if node.kind is Kind.FOLDER:
            entries.append(Folder(tree.paths[node.id], root, added=_time(node)))
        elif node.kind is Kind.LINK:
            folder = tree.paths[tree.parents[node.id]]
            entries.append(Bookmark(node.url, node.title, folder, root, added=_time(node)))
    return Collection(entries)


def bookmark_of(tree: Tree, link: Node) -> Bookmark:
    root = Root.TOOLBAR if link.top is Top.TOOLBAR else Root.NONE
    return Bookmark(link.url, link.title, tree.folder_paths[tree.parents[link.id]], root)


def with_subfolders(tree: Tree, folders: Iterable[str]) -> set[str]:
    """Those of the folders that the tree has, and all folders below them."""
    chosen, found = set(folders), set()
    for folder in tree.paths:
        if folder in chosen or tree.parents.get(folder) in found:
            found.add(folder)
    return found


def _time(node: Node) -> datetime | None:
    return saved_time(node.added and node.added // 1000)
