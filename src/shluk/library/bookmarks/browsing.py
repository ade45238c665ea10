"""The collection as one page shows it. It is counted in the store, and never loaded whole."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shluk.bookmarks.folders.tree import filed_tree
from shluk.bookmarks.records import FolderPath, PlacedLink, is_unsorted
from shluk.bookmarks.write.nesting import Node, nested
from shluk.bookmarks.write.wording import balance_of
from shluk.library.store import bookmarks as store
from shluk.library.store import folders, link_counts
from shluk.library.store.file import LibraryFile
from shluk.library.store.link_counts import Listed


@dataclass(frozen=True)
class Overview:
    # All folders in their order, with only one link in each.
    tree: Node
    # By folder, the links that lie directly in it, and those at any depth.
    direct: Mapping[FolderPath, int]
    within: Mapping[FolderPath, int]
    balance: Mapping[str, int]
    new: int
    undecided: int


def overview(file: LibraryFile) -> Overview:
    path_of, tallies = folders.paths(file), link_counts.tallies(file)
    written = [tally for tally in tallies if not (tally.is_binned or tally.is_merged)]
    direct = Counter({path_of[tally.folder]: tally.size for tally in written})
    within = Counter[FolderPath]()
    for path, size in direct.items():
        within.update({path[: depth + 1]: size for depth in range(len(path))})
    outline = store.load_outline(file, [tally.first_link for tally in written])
    unsorted = [id_ for id_, path in path_of.items() if is_unsorted(path)]
    merged = sum(tally.size for tally in tallies if tally.is_merged)
    binned = sum(tally.size for tally in tallies if tally.is_binned and not tally.is_merged)
    in_unsorted = sum(direct[path_of[id_]] for id_ in unsorted)
    return Overview(
        tree=nested(filed_tree(outline.original, outline.links, outline.staying)),
        direct=direct,
        within=within,
        balance=balance_of(sum(tally.size for tally in tallies), direct.total(), merged, binned),
        new=link_counts.count_new(file),
        undecided=in_unsorted + link_counts.count_with_suggestions(file, outside=unsorted),
    )


def listed(file: LibraryFile, view: str, path: FolderPath) -> list[Listed]:
    ids = {path: id_ for id_, path in folders.paths(file).items()}
    return link_counts.listed(file, view, ids.get(path))


def links_with(file: LibraryFile, ids: Sequence[str]) -> list[PlacedLink]:
    by_id = {link.id: link for link in store.load_links(file, ids).links}
    return [by_id[id_] for id_ in ids if id_ in by_id]
