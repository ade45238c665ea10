"""What a later export changes in a stored collection: the owner's edits and moves, and new links."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from shluk.bookmarks.duplicates import note_lines, with_edits
from shluk.bookmarks.folders.kept import folders_named, kept_folders
from shluk.bookmarks.records import (
    UNSORTED,
    Bookmark,
    Collection,
    Folder,
    FolderPath,
    PlacedLink,
    Root,
)
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import sort_collection
from shluk.encode.encoder import Encoder
from shluk.library.records import SavedBookmarks
from shluk.progress import counted, log


def with_later_export(
    saved: SavedBookmarks, export: Collection, settings: BookmarkSettings, encoder: Encoder | None
) -> SavedBookmarks:
    """The collection with all that is new in `export`. No link is removed."""
    keep = list(dict.fromkeys([*saved.first_sort.get("keep", ()), *settings.keep]))
    links = _with_moves(_with_edits(saved.links, export), export, saved.past_folders)
    new = [bookmark for bookmark in export.bookmarks if bookmark.url not in saved.past_folders]
    log.info("%s new to the library.", counted(len(new), "link"))
    edited = (link.bookmark for link in links)
    entries = [
        entry if isinstance(entry, Folder) else next(edited) for entry in saved.original.entries
    ]
    if new:
        kept = {path for name in keep for path in folders_named(export, name)}
        arriving = _as_they_arrive(new, links, kept)
        links += _filed(new, arriving, links, replace(settings, keep=tuple(keep)), encoder)
    return replace(
        saved,
        original=Collection([*entries, *new]),
        links=links,
        first_sort={**saved.first_sort, "keep": keep},
        sorted_by_titles=False,
    )


def moved_by_owner(link: PlacedLink, folder: FolderPath) -> PlacedLink:
    return replace(link, folder=folder, score=1.0, suggestions=())


def _with_edits(links: Sequence[PlacedLink], export: Collection) -> list[PlacedLink]:
    """With the notes, tags and marks that the owner has added, and the titles they changed."""
    positions, later = defaultdict(list), defaultdict(list)
    for position, link in enumerate(links):
        positions[link.bookmark.url].append(position)
    for bookmark in export.bookmarks:
        later[bookmark.url].append(bookmark)
    result = list(links)
    for url in later.keys() & positions.keys():
        same = [links[position] for position in positions[url]]
        titles = {title for link in same for title in (link.bookmark.title, link.page.title)}
        lines = note_lines([link.bookmark for link in same])
        edited = with_edits(same[0].bookmark, later[url], titles, lines)
        result[positions[url][0]] = replace(same[0], bookmark=edited)
    return result


def _with_moves(
    links: Sequence[PlacedLink], export: Collection, past_folders: Mapping[str, Set[FolderPath]]
) -> list[PlacedLink]:
    """With the owner's moves: an export shows the link in a folder where it has never been."""
    moved_to = {
        bookmark.url: bookmark.folder
        for bookmark in export.bookmarks
        if bookmark.url in past_folders
        and not bookmark.loose
        and bookmark.folder not in past_folders[bookmark.url]
    }
    exported = {(bookmark.url, bookmark.folder) for bookmark in export.bookmarks}
    result = []
    for link in links:
        url = link.bookmark.url
        has_left = url in moved_to and (url, link.folder) not in exported
        result.append(moved_by_owner(link, moved_to[url]) if has_left else link)
    return result


def _as_they_arrive(
    new: Sequence[Bookmark], links: Sequence[PlacedLink], kept: Set[FolderPath]
) -> list[Bookmark]:
    """The new links, of which those saved into a folder that sorting has replaced are loose."""
    replaced = {link.bookmark.folder for link in links} - {link.folder for link in links} - kept
    return [
        replace(bookmark, folder=UNSORTED, root=Root.NONE)
        if bookmark.loose or bookmark.folder in replaced
        else bookmark
        for bookmark in new
    ]


def _filed(
    new: Sequence[Bookmark],
    arriving: Sequence[Bookmark],
    links: Sequence[PlacedLink],
    settings: BookmarkSettings,
    encoder: Encoder | None,
) -> list[PlacedLink]:
    """The new links in the folders of `links`, numbered to follow those."""
    examples = [
        _as_filed(link) for link in links if not link.merged and link.folder not in ((), UNSORTED)
    ]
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
            merged_into=None if link.merged_into is None else link.merged_into + shift,
        )
        for bookmark, link in zip(new, placed, strict=True)
    ]


def _as_filed(link: PlacedLink) -> Bookmark:
    """The bookmark as if its owner had saved it where it is now."""
    stayed = link.folder == link.bookmark.folder
    return link.bookmark if stayed else replace(link.bookmark, folder=link.folder, root=Root.NONE)
