"""The owner's edits, each from a part of the collection to the next. A number is a position in it."""

from collections.abc import Callable, Collection, Mapping, Set
from dataclasses import replace

from shluk.bookmarks.duplicates import with_annotations_of
from shluk.bookmarks.folders.tree import filed_tree
from shluk.bookmarks.records import Folder, FolderPath, PlacedLink, Root, is_within
from shluk.bookmarks.write.wording import path_text
from shluk.errors import NotFoundError, UsageError
from shluk.library.bookmarks.annotations import last_exported, with_links
from shluk.library.records import SavedBookmarks
from shluk.text.clean import one_line


def numbers_of(saved: SavedBookmarks, ids: Set[str]) -> set[int]:
    """An entry that was merged into a link stands for that link."""
    return {
        number if link.merged_into is None else link.merged_into
        for number, link in enumerate(saved.links)
        if link.id in ids
    }


def moved(saved: SavedBookmarks, numbers: Collection[int], folder: FolderPath) -> SavedBookmarks:
    _check_name(folder)
    return _changed(
        saved, numbers, lambda link: replace(moved_by_owner(link, folder), binned=False)
    )


def moved_by_owner(link: PlacedLink, folder: FolderPath) -> PlacedLink:
    return replace(link, folder=folder, score=1.0, suggestions=())


def binned(saved: SavedBookmarks, numbers: Collection[int], is_binned: bool) -> SavedBookmarks:
    return _changed(saved, numbers, lambda link: replace(link, binned=is_binned))


def kept(saved: SavedBookmarks, numbers: Collection[int]) -> SavedBookmarks:
    return _changed(saved, numbers, lambda link: replace(link, kept=True))


def archived(
    saved: SavedBookmarks, numbers: Collection[int], copies: Mapping[str, str]
) -> SavedBookmarks:
    """`copies` has the new address for each old one."""
    return _changed(saved, numbers, lambda link: replace(link, archived=copies[link.bookmark.url]))


def kept_alone(saved: SavedBookmarks, number: int, others: Collection[int]) -> SavedBookmarks:
    """The others go to the bin, and their notes and tags to the link that is kept."""
    links, url = list(saved.links), saved.links[number].bookmark.url
    going = [
        link.bookmark for n, link in enumerate(links) if n in others or link.merged_into in others
    ]
    links[number] = replace(
        links[number], bookmark=with_annotations_of(links[number].bookmark, going)
    )
    # The browser has not seen these annotations here, so its next export does not delete them.
    namesakes = (n for n, link in enumerate(links) if link.bookmark.url == url)
    saved = replace(saved, exported={**saved.exported, url: last_exported(saved, url, namesakes)})
    return binned(kept(with_links(saved, links), [number]), others, is_binned=True)


def present_folders(saved: SavedBookmarks) -> dict[FolderPath, Root]:
    """Every folder of the tree, with the part that its top folder plays in the browser."""
    entries = filed_tree(saved.original, saved.links, saved.staying).entries
    paths = {
        entry.path if isinstance(entry, Folder) else entry.folder: entry.root for entry in entries
    }
    return {path[: depth + 1]: root for path, root in paths.items() for depth in range(len(path))}


def folder_moved(
    saved: SavedBookmarks,
    present: Set[FolderPath],
    path: FolderPath,
    new_path: FolderPath,
    merge: bool,
) -> SavedBookmarks:
    """With all that it holds, empty folders too. Without `merge`, the new path must be free.

    `present` are the folders of the whole tree.
    """
    _check_name(new_path)
    if path not in present:
        raise NotFoundError(f"There is no folder {path_text(path)}.")
    if new_path != path and is_within(new_path, path):
        raise UsageError("A folder cannot move into itself.")
    if not merge and (
        not new_path or any(_is_namesake(other, new_path) for other in present - {path})
    ):
        raise UsageError(
            f"There is a folder {path_text(new_path)} already. Merge the two, or choose another name."
        )
    is_only_renamed = len(new_path) == 1 and (new_path == path or new_path not in present)
    if len(path) == 1 and present_folders(saved)[path] is Root.TOOLBAR and not is_only_renamed:
        raise UsageError("The browser's toolbar can only be renamed. Move its links instead.")

    def target(folder: FolderPath) -> FolderPath:
        return path_after_move(folder, path, new_path)

    def follow(link: PlacedLink) -> PlacedLink:
        return replace(
            link, folder=target(link.folder), suggestions=tuple(map(target, link.suggestions))
        )

    # Where two folders merge, the record of the one that was there stays.
    occupied = {now for now in saved.staying.values() if not is_within(now, path)} | {()}
    staying = {
        original: target(now)
        for original, now in saved.staying.items()
        if not is_within(now, path) or target(now) not in occupied
    }
    renamed = {old: target(new) for old, new in saved.renamed.items()} | {path: new_path}
    return replace(
        saved,
        links=list(map(follow, saved.links)),
        staying=staying,
        renamed=renamed,
        sorted_by_titles=False,
    )


def path_after_move(folder: FolderPath, path: FolderPath, new_path: FolderPath) -> FolderPath:
    return new_path + folder[len(path) :] if is_within(folder, path) else folder


def _is_namesake(one: FolderPath, other: FolderPath) -> bool:
    return one[:-1] == other[:-1] and one[-1].casefold() == other[-1].casefold()


def _check_name(path: FolderPath) -> None:
    if path and not one_line(path[-1]):
        raise UsageError("A folder needs a name.")


def _changed(
    saved: SavedBookmarks, numbers: Collection[int], change: Callable[[PlacedLink], PlacedLink]
) -> SavedBookmarks:
    """An entry that was merged into a link goes with it."""
    links = [
        change(link) if number in numbers or link.merged_into in numbers else link
        for number, link in enumerate(saved.links)
    ]
    return replace(saved, links=links, sorted_by_titles=False)
