"""Where the links of a browser's tree could go."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

from shluk.bookmarks.duplicates import find_duplicates
from shluk.bookmarks.folders.kept import in_sight
from shluk.bookmarks.in_place.collection import bookmark_of, with_subfolders
from shluk.bookmarks.in_place.tree import Node, Top, Tree
from shluk.bookmarks.records import Collection, FolderPath, PlacedLink, were_well_filed
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import sort_collection
from shluk.bookmarks.write.wording import own_folders_text, path_text
from shluk.encode.encoder import Encoder
from shluk.errors import InputError
from shluk.progress import counted, log

PARKED = "Parked by shluk"
DEAD: FolderPath = (PARKED, "Dead links")
DUPLICATES: FolderPath = (PARKED, "Duplicates")


@dataclass(frozen=True)
class Move:
    """A link, with the address and folder that it had, and its way from a top folder down."""

    link: str
    url: str
    source: str
    into: str
    path: FolderPath
    # Why it might be parked.
    reason: str = ""


@dataclass(frozen=True)
class Proposal:
    moves: Sequence[Move]
    # Of these, only those happen that the owner chooses.
    parkable: Sequence[Move]


@dataclass(frozen=True)
class Wishes:
    # The ids of folders that stay as they are.
    kept: Sequence[str] = ()
    # Addresses that are never requested.
    private: Set[str] = frozenset()


def propose(
    tree: Tree, wishes: Wishes, settings: BookmarkSettings, encoder: Encoder | None
) -> Proposal:
    links, kept = [link for link in tree.links if not link.is_fixed], kept_ids(tree, wishes.kept)
    bookmarks = [
        replace(bookmark_of(tree, link), private=link.url in wishes.private) for link in links
    ]
    fixed = in_sight(bookmarks)
    is_free = [tree.parents[link.id] not in kept and n not in fixed for n, link in enumerate(links)]
    if mobile := sum(link.top is Top.MOBILE for link in tree.links):
        log.info("Mobile bookmarks are left as they are: %s.", counted(mobile, "link"))
    if not any(is_free):
        raise InputError(
            "No link is free to move: all are in sight on the toolbar, or in mobile or kept folders."
        )
    # Loose links all have the empty path, so those of a kept top folder are passed over below.
    kept_paths = {tree.folder_paths[folder] for folder in kept} - {()}
    placed = sort_collection(Collection(list(bookmarks)), settings, encoder, kept_paths).links
    free = {link.id for link, may_move in zip(links, is_free, strict=True) if may_move}
    homes, folders = _homes(tree, free, kept), folders_by_path(tree, kept)
    bars = [tree.nodes[top] for top in tree.tops if tree.nodes[top].top is Top.TOOLBAR]
    bar_paths = {tree.folder_paths[bar.id] for bar in bars}
    open_bars = {bar.syncing: bar.id for bar in bars if bar.id not in kept}
    if were_well_filed(placed):
        log.info(
            "%s If you like yours, tick “I like my folders” and sort again.",
            own_folders_text(placed),
        )

    def move(link: Node, path: FolderPath, reason: str = "") -> Move:
        is_owners_folder = settings.file_new and not reason
        into = folders.get((link.syncing, path)) if is_owners_folder else homes.get(link.syncing)
        if path[:1] in bar_paths and not is_owners_folder:
            # Chrome has one toolbar for the account and one for the device, and no link may change sides.
            into, path = open_bars.get(link.syncing, into), path[1:]
        source = tree.parents[link.id]
        if into is None:
            return Move(link.id, link.url, source, source, (), reason)
        names = () if is_owners_folder else tuple(map(str.strip, path))
        return Move(link.id, link.url, source, into, names, reason)

    moves = (
        move(link, placed_link.folder)
        for link, placed_link in zip(links, placed, strict=True)
        if link.id in free
        and not (settings.file_new and placed_link.folder == placed_link.bookmark.folder)
    )
    return Proposal(
        [wish for wish in moves if _is_a_change(tree, wish)],
        [move(link, path, why) for link, path, why in _parkable(links, placed, free)],
    )


def kept_ids(tree: Tree, chosen: Sequence[str]) -> set[str]:
    """The chosen folders, those of parked links, and all below them."""
    parked = [folder for folder, path in tree.paths.items() if path[1:] == (PARKED,)]
    return with_subfolders(tree, [*chosen, *parked])


def folders_by_path(tree: Tree, kept: Set[str]) -> dict[tuple[bool, FolderPath], str]:
    """The folders that take links, by whether they sync and their path."""
    return {
        (tree.nodes[folder].syncing, tree.folder_paths[folder]): folder
        for folder in reversed(tree.paths)
        if folder not in kept and not tree.nodes[folder].is_fixed
    }


def _homes(tree: Tree, free: Set[str], kept: Set[str]) -> dict[bool, str]:
    """The top folder for new folders: one for links that sync, and one for those that do not."""
    counts = {top: sum(node.id in free for node in tree.below(top)) for top in tree.tops}
    usable = (tree.nodes[top] for top in tree.tops if top not in kept)
    worst_first = sorted(
        (top for top in usable if not top.is_fixed),
        key=lambda top: (top.top in (Top.OTHER, Top.MENU), counts[top.id], top.top is Top.OTHER),
    )
    return {top.syncing: top.id for top in worst_first}


def _is_a_change(tree: Tree, move: Move) -> bool:
    return tree.paths[move.source] != (*tree.paths[move.into], *move.path)


def _parkable(
    links: Sequence[Node], placed: Sequence[PlacedLink], free: Set[str]
) -> Iterator[tuple[Node, FolderPath, str]]:
    """The dead, and of each set of duplicates all but one, which is a fixed or filed one if it can be."""
    dead = {number for number, link in enumerate(placed) if link.page.status.dead}
    reasons = {number: (DEAD, str(placed[number].page.status)) for number in sorted(dead)}
    for same in find_duplicates([link.bookmark for link in placed], [link.page for link in placed]):
        others = sorted(
            (n for n in same.links if n not in reasons and placed[n].folder[:1] != (PARKED,)),
            key=lambda n: (links[n].id in free, placed[n].bookmark.loose),
        )
        for number in others[1:]:
            staying = placed[others[0]]
            reason = f"the same {same.kind} as “{staying.title}” in {path_text(staying.folder)}"
            reasons[number] = (DUPLICATES, reason)
    return ((links[n], *reason) for n, reason in reasons.items() if links[n].id in free)
