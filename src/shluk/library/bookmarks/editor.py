"""The owner's edits of the stored collection. Each loads and writes only what it bears on."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from shluk.bookmarks.records import FolderPath, PlacedLink, is_within
from shluk.bookmarks.result import duplicates_outside_bin
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.write.wording import path_text
from shluk.errors import NotFoundError, UsageError
from shluk.fetch.records import Status
from shluk.fetch.wayback import archived_copies, on_private_networks
from shluk.formats.read.files import as_list
from shluk.library.bookmarks import editing
from shluk.library.records import BookmarkEdit, SavedBookmarks
from shluk.library.skipping import with_skipped_hosts
from shluk.library.store import bookmark_edits, folders
from shluk.library.store import bookmarks as store
from shluk.library.store.file import LibraryFile
from shluk.progress import counted
from shluk.text.clean import one_line
from shluk.text.secrets import archive_address

# A link by its id or its number, or all links with an address.
LinkName = int | str
FOLDER_ID = re.compile(r"f\d{1,15}")
TITLE_CHARACTERS = 60
_OUTDATED = "The collection has changed meanwhile, so load it again."


class Editor:
    """An edit returns its description. A link's number is its position in the whole collection."""

    def __init__(self, file: LibraryFile, settings: BookmarkSettings) -> None:
        self._file, self._given = file, settings

    def move(
        self,
        urls: Sequence[LinkName],
        folder: FolderPath,
        source: FolderPath | None = None,
        *,
        keep: bool = False,
    ) -> str:
        """Move links, and with `keep` settle them. With `source`, an address stands for its link there."""

        def moved(part: SavedBookmarks, numbers: set[int]) -> SavedBookmarks:
            return editing.moved(editing.kept(part, numbers) if keep else part, numbers, folder)

        return self._edit_links(urls, moved, "Moved", f" to {path_text(folder)}", source)

    def remove(self, urls: Sequence[LinkName]) -> str:
        """Put links in the bin, where a later export leaves them."""
        return self._edit_links(urls, partial(editing.binned, is_binned=True), "Put", " in the bin")

    def restore(self, urls: Sequence[LinkName]) -> str:
        return self._edit_links(urls, partial(editing.binned, is_binned=False), "Restored")

    def keep(self, urls: Sequence[LinkName]) -> str:
        """Settle dead links as they are, so that the review no longer proposes them."""
        return self._edit_links(urls, editing.kept, "Kept")

    def archive(self, urls: Sequence[LinkName]) -> str:
        """Ask the Wayback Machine for copies, and replace the addresses of which it has one."""
        with self._file.snapshot():
            part, numbers = self._part_with(urls)
        private = {link.bookmark.url for link in part.links if _is_private(link)}
        links = [part.links[number] for number in sorted(numbers)]
        private |= on_private_networks({link.bookmark.url for link in links} - private, self._given)
        public = [link for link in links if link.bookmark.url not in private]
        saved_at = {link.bookmark.url: link.bookmark.added for link in public}
        found, unanswered = archived_copies(saved_at, with_skipped_hosts(self._file, self._given))
        copied = [link.id for link in public if link.bookmark.url in found]
        said = "No address was replaced"
        if copied:
            change = partial(editing.archived, copies=found)
            said = self._edit_links(copied, change, "Replaced", " with the archived copy")
        failed = sum(link.bookmark.url in unanswered for link in public)
        left = {
            "The Wayback Machine has no copy of {}": len(public) - len(copied) - failed,
            "The Wayback Machine gave no answer for {} ({})": failed,
            "Private or no web page, and so not asked for: {}": len(links) - len(public),
        }
        cause = next(iter(unanswered.values()), "")
        notes = (text.format(counted(n, "link"), cause) for text, n in left.items() if n)
        return ". ".join([said, *notes])

    def keep_one(self, numbers: Sequence[LinkName], *, among: Sequence[LinkName] = ()) -> str:
        """Keep a link and put the others `among` in the bin, or else its closest duplicates.

        Their notes and tags pass to it. Of several links, each does so for its own duplicates.
        """
        with self._file.writing():
            if among:
                part, chosen = self._part_with([*numbers, *among])
                sets = [sorted(chosen)]
            else:
                part = store.load(self._file)
                sets = [list(same.links) for same in duplicates_outside_bin(part.links)]
            keeping, going = editing.numbers_of(part, self._ids(numbers)), set[int]()
            if any(part.links[number].binned for number in keeping):
                raise NotFoundError(f"That link is in the bin. {_OUTDATED}")
            for number in sorted(keeping):
                written = (
                    {n for n in same if part.links[n].is_written} for same in sets if number in same
                )
                if others := next((same - keeping for same in written if same - keeping), set()):
                    part, going = editing.kept_alone(part, number, others), going | others
            if not going:
                raise NotFoundError("Choose a link that has a duplicate.")
            edit = f"Put {_links_text(part, going)} in the bin"
            store.save(self._file, part, edit)
        return edit

    def move_folder(self, path: FolderPath, new_path: FolderPath, *, merge: bool = True) -> str:
        """Rename or move a folder. If the new path exists already, the two are merged if `merge`."""
        with self._file.writing():
            present = folders.present(self._file).keys()
            is_merge = new_path != path and (not new_path or new_path in present)
            verb = "Renamed {} to {}" if new_path[:-1] == path[:-1] else "Moved {} to {}"
            edit = ("Merged {} into {}" if is_merge else verb).format(
                path_text(path), path_text(new_path)
            )
            moving = {
                folder: editing.path_after_move(folder, path, new_path)
                for folder in folders.paths(self._file).values()
                if is_within(folder, path)
            }
            # A path that is left by its last link keeps a row, which binned links may still name.
            part = store.load_folders(
                self._file, {*moving, *moving.values()} - {*present - moving.keys(), ()}
            )
            part = editing.folder_moved(part, present, path, new_path, merge)
            store.save(self._file, part, edit, moving if new_path != path else None)
        return edit

    def folder_ids(self) -> dict[FolderPath, str]:
        """By path, each folder's lasting id, such as f3."""
        with self._file.snapshot():
            return {path: f"f{number}" for path, number in folders.present(self._file).items()}

    def folder_path(self, folder: str | FolderPath) -> FolderPath:
        """Where the folder with an id is now. A path is refused if its folder has been given another."""
        paths = {id_: path for path, id_ in self.folder_ids().items()}
        if isinstance(folder, str):
            if folder not in paths:
                raise NotFoundError(f"That folder is no longer there. {_OUTDATED}")
            return paths[folder]
        for old, new in store.renamed_folders(self._file).items():
            if is_within(folder, old) and old not in paths.values():
                raise NotFoundError(f"The folder {path_text(old)} is now {path_text(new)}.")
        return folder

    def edits(self) -> list[BookmarkEdit]:
        """What can be undone, the last first."""
        return bookmark_edits.edits(self._file)

    def undo(self, number: int | None = None) -> BookmarkEdit:
        """Take back the last edit or export. `number` makes sure that it is the one that is meant."""
        with self._file.writing():
            last = next(iter(self.edits()), None)
            if not last:
                raise NotFoundError("There is nothing to undo.")
            if number not in (None, last.number):
                raise UsageError(
                    f"That is no longer the last change, which is now: {last.description}."
                )
            bookmark_edits.undo(self._file, last.number)
        return last

    def _edit_links(
        self,
        names: Sequence[LinkName],
        change: Callable[[SavedBookmarks, set[int]], SavedBookmarks],
        verb: str,
        rest: str = "",
        source: FolderPath | None = None,
    ) -> str:
        with self._file.writing():
            part, numbers = self._part_with(names, source)
            edit = f"{verb} {_links_text(part, numbers)}{rest}"
            store.save(self._file, change(part, numbers), edit)
        return edit

    def _part_with(
        self, names: Sequence[LinkName], source: FolderPath | None = None
    ) -> tuple[SavedBookmarks, set[int]]:
        """A part of the collection, and the numbers of the named links in it."""
        ids = self._ids(names)
        part = store.load_links(self._file, ids)
        if source is not None:
            by_address = {names} if isinstance(names, str) else set(names)
            elsewhere = (link for link in part.links if link.folder != source)
            ids -= {link.id for link in elsewhere if {link.url, link.bookmark.url} & by_address}
        if not ids:
            raise NotFoundError("There is no such link.")
        return part, editing.numbers_of(part, ids)

    def _ids(self, names: Sequence[LinkName]) -> set[str]:
        listed: list[LinkName] = as_list(names)
        found = {name: store.ids_named(self._file, name) for name in listed}
        if missing := [name for name, ids in found.items() if not ids]:
            raise NotFoundError(f"There is no such link: {missing[0]}. {_OUTDATED}")
        return {id_ for ids in found.values() for id_ in ids}


def _links_text(part: SavedBookmarks, numbers: set[int]) -> str:
    if len(numbers) > 1:
        return counted(len(numbers), "link")
    return f"“{one_line(part.links[min(numbers)].title)[:TITLE_CHARACTERS]}”"


def _is_private(link: PlacedLink) -> bool:
    """Whether its address must not be told to the Wayback Machine."""
    is_marked = link.bookmark.private or link.page.status is Status.PRIVATE
    return is_marked or not archive_address(link.bookmark.url)
