"""The tree to write, from where each link went."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace

from shluk.bookmarks.duplicates import merged
from shluk.bookmarks.records import UNSORTED, Collection, Folder, FolderPath, Placed, Root


def filed_tree(original: Collection, links: Sequence[Placed], kept: Set[FolderPath]) -> Collection:
    """What stays, in its old order, and after it what moved, by folder. `kept` folders stay too."""
    absorbed = defaultdict(list)
    for link in links:
        absorbed[link.merged_into].append(link.bookmark)
    roots = {
        entry.path[:1]: entry.root
        for entry in original.entries
        if isinstance(entry, Folder) and entry.path in kept
    }
    roots |= {
        link.folder[:1]: link.bookmark.root for link in links if link.folder == link.bookmark.folder
    }
    tree, moved, numbered = Collection(), [], enumerate(links)
    for entry in original.entries:
        if isinstance(entry, Folder):
            tree.entries += [entry] if entry.path in kept else []
            continue
        position, link = next(numbered)
        if link.merged:
            continue
        whole = merged([entry, *absorbed[position]])
        if link.folder == entry.folder:
            tree.entries.append(whole)
        else:
            root = roots.get(link.folder[:1], Root.NONE)
            moved.append(
                replace(whole, title=whole.title or link.page.title, folder=link.folder, root=root)
            )
    moved.sort(
        key=lambda b: (
            b.folder == UNSORTED,
            [name.casefold() for name in b.folder],
            b.title.casefold(),
            b.url,
        )
    )
    tree.entries += moved
    return tree
