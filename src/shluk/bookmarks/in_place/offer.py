"""The folders to offer for a bookmark that has just been saved."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from shluk.bookmarks.in_place.collection import bookmark_of
from shluk.bookmarks.in_place.propose import folders_by_path, kept_ids
from shluk.bookmarks.in_place.tree import Kind, Node, Top, Tree
from shluk.bookmarks.records import Bookmark, Collection
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import sort_collection
from shluk.encode.encoder import Encoder

# A link that a restore or a sync brings has the date on which it was first saved.
FRESH_MILLISECONDS = 60_000


@dataclass(frozen=True)
class Offer:
    link: Node
    # The ids of its folder, and of better ones, the likeliest first.
    source: str
    folders: Sequence[str]
    # Whether the first is sure, and its owner chose no place for it.
    may_file: bool


def saved_by_hand(tree: Tree, created: Sequence[str], now: float) -> Node | None:
    """The one new link among entries that were created together. An import creates many."""
    link = tree.nodes.get(created[0]) if len(created) == 1 else None
    if not link or link.kind is not Kind.LINK or link.is_fixed:
        return None
    return link if now - (link.added or 0) < FRESH_MILLISECONDS else None


def offer_for(
    tree: Tree, link: Node, kept: Sequence[str], settings: BookmarkSettings, encoder: Encoder | None
) -> Offer | None:
    """None if there is no folder to offer, or the link lies in the best one."""
    closed, source = kept_ids(tree, kept), tree.parents[link.id]
    others = (
        bookmark_of(tree, other)
        for other in tree.links
        if other.id != link.id
        and other.syncing == link.syncing
        and not other.is_fixed
        and tree.parents[other.id] not in closed
    )
    filed = [bookmark for bookmark in others if bookmark.takes_links]
    if not filed or source in closed:
        return None
    loose = Bookmark(link.url, link.title)
    settings = replace(settings, file_new=True, folders=None, keep=(), offline=True)
    placed = sort_collection(Collection([*filed, loose]), settings, encoder).links[-1]
    paths = [placed.folder] if placed.folder else placed.suggestions
    if paths[0] == tree.folder_paths[source]:
        return None
    by_path = folders_by_path(tree, closed)
    folders = [by_path[link.syncing, path] for path in paths if path != tree.folder_paths[source]]
    # Firefox announces no import, but it never imports into "Other Bookmarks" by default.
    is_loose = source in tree.tops and link.top is Top.OTHER
    return Offer(link, source, folders, may_file=bool(placed.folder) and is_loose)
