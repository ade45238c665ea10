"""What a later export changes in a stored collection: the owner's edits and moves, and new links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from shluk.bookmarks.folders.kept import folders_named, in_sight, kept_folders
from shluk.bookmarks.records import (
    UNSORTED,
    Bookmark,
    Collection,
    FolderPath,
    PlacedLink,
    Root,
    is_unsorted,
)
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import sort_collection
from shluk.encode.encoder import Encoder
from shluk.library.bookmarks.annotations import with_owners_edits
from shluk.library.bookmarks.editing import moved_by_owner, present_folders
from shluk.library.bookmarks.unwrapping import unwrapped
from shluk.library.records import SavedBookmarks
from shluk.progress import counted, log


def with_later_export(
    saved: SavedBookmarks, export: Collection, settings: BookmarkSettings, encoder: Encoder | None
) -> SavedBookmarks:
    """The collection with all that is new in `export`. No link is removed."""
    keep = list(dict.fromkeys([*saved.first_sort.get("keep", ()), *settings.keep]))
    present = present_folders(saved)
    saved_as = {link.archived: link.bookmark.url for link in saved.links if link.archived}
    as_saved = [replace(link, url=saved_as.get(link.url, link.url)) for link in export.bookmarks]
    exported = unwrapped(as_saved, saved.past_folders, present)
    renamed = {old: new for old, new in saved.renamed.items() if old not in present}
    saved = with_owners_edits(saved, exported)
    links, past_folders = _with_moves(saved.links, exported, saved.past_folders, renamed)
    new = [bookmark for bookmark in exported if bookmark.url not in saved.past_folders]
    log.info("%s new to the library.", counted(len(new), "link"))
    if new:
        kept = {path for name in keep for path in folders_named(Collection([*exported]), name)}
        replaced = {link.bookmark.folder for link in links} - present.keys() - kept
        pinned = {exported[position] for position in in_sight(exported)}
        arriving = [
            _as_it_arrives(_off_full_toolbar(bookmark, pinned, kept), replaced, renamed, present)
            for bookmark in new
        ]
        filed = _filed(new, arriving, links, replace(settings, keep=tuple(keep)), encoder)
        links = [replace(link, is_new=False) for link in links] + filed
    return replace(
        saved,
        original=Collection([*saved.original.entries, *new]),
        links=links,
        past_folders=past_folders,
        first_sort={**saved.first_sort, "keep": keep},
        sorted_by_titles=False,
    )


def _with_moves(
    links: Sequence[PlacedLink],
    export: Sequence[Bookmark],
    past_folders: Mapping[str, Set[FolderPath]],
    renamed: Mapping[FolderPath, FolderPath],
) -> tuple[list[PlacedLink], dict[str, Set[FolderPath]]]:
    """With the owner's moves, and with the folders in which a next export would show no move.

    A link has moved if the export has it in a folder that is not among its past ones. Once the
    browser has caught up or taken the lead, older folders are forgotten, so that a move back counts.
    """
    shown = defaultdict(set)
    for bookmark in export:
        shown[bookmark.url].add(bookmark.folder)
    moved_to = {
        bookmark.url: _present_path(bookmark.folder, renamed)
        for bookmark in export
        if not bookmark.loose
        and bookmark.folder not in past_folders.get(bookmark.url, [bookmark.folder])
    }
    result, past = [], dict(past_folders)
    for link in links:
        url = link.bookmark.url
        if url in moved_to and link.folder not in shown[url]:
            link, past[url] = moved_by_owner(link, moved_to[url]), shown[url]
        elif shown[url] == {link.folder}:
            # The first export may be added again, and must not undo the sorting.
            past[url] = past[url] & {link.folder, link.bookmark.folder}
        elif url in moved_to:
            past[url] = {*past[url], *shown[url]}
        result.append(link)
    return result, past


def _present_path(path: FolderPath, renamed: Mapping[FolderPath, FolderPath]) -> FolderPath:
    """A browser's folder under the name that the library has since given it, or one above it."""
    for depth in range(len(path), 0, -1):
        if path[:depth] in renamed:
            return renamed[path[:depth]] + path[depth:]
    return path


def _off_full_toolbar(new: Bookmark, pinned: Set[Bookmark], kept: Set[FolderPath]) -> Bookmark:
    """The export shows what is in sight on the toolbar now. Its other links are loose, and stay under it."""
    is_hidden = new.is_on_toolbar and new not in pinned and new.folder not in kept
    return replace(new, folder=new.folder + UNSORTED) if is_hidden else new


def _as_it_arrives(
    new: Bookmark,
    replaced: Set[FolderPath],
    renamed: Mapping[FolderPath, FolderPath],
    present: Mapping[FolderPath, Root],
) -> Bookmark:
    """One that was saved into a folder that sorting has replaced is loose."""
    if (folder := _present_path(new.folder, renamed)) != new.folder:
        return replace(new, folder=folder, root=present.get(folder[:1], Root.NONE))
    if new.loose and new.root is Root.TOOLBAR:
        return new
    if new.loose or (folder in replaced and not new.is_on_toolbar):
        unsorted = min(filter(is_unsorted, present), key=len, default=UNSORTED)
        return replace(new, folder=unsorted, root=present.get(unsorted[:1], Root.NONE))
    return new


def _filed(
    new: Sequence[Bookmark],
    arriving: Sequence[Bookmark],
    links: Sequence[PlacedLink],
    settings: BookmarkSettings,
    encoder: Encoder | None,
) -> list[PlacedLink]:
    """The new links in the folders of `links`, numbered to follow those."""
    written = (link.as_filed for link in links if link.is_written)
    examples = [bookmark for bookmark in written if bookmark.takes_links]
    together = Collection([*examples, *arriving])
    keep = tuple(name for name in settings.keep if folders_named(together, name))
    kept = kept_folders(together, keep)
    has_folders = any(link.takes_links and link.folder not in kept for link in together.bookmarks)
    settings = replace(settings, file_new=has_folders, folders=None, keep=keep)
    placed = sort_collection(together, settings, encoder).links[len(examples) :]
    shift = len(links) - len(examples)
    return [
        replace(
            link,
            bookmark=bookmark,
            is_new=True,
            merged_into=None if link.merged_into is None else link.merged_into + shift,
        )
        for bookmark, link in zip(new, placed, strict=True)
    ]
