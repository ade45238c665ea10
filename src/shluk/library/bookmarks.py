"""A bookmark collection kept in the library: it grows with each export, and the owner's word holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from shluk.bookmarks.check import check_links
from shluk.bookmarks.folders.kept import kept_folders
from shluk.bookmarks.read.collect import BookmarkInput, read_collection
from shluk.bookmarks.records import Bookmark, BookmarkResult, FolderPath, PlacedLink, is_within
from shluk.bookmarks.result import bookmark_result
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import check_bookmark_settings, for_bookmarks, sort_collection
from shluk.encode.encoder import Encoder
from shluk.errors import NotFoundError, UsageError
from shluk.fetch.cache import PageCache
from shluk.fetch.skipped import warn_of_unmatched_skips
from shluk.formats.files import as_list
from shluk.library.first_sort import (
    as_in_first_sort,
    check_later_export,
    first_method,
    first_sort_values,
    refuse_changes,
)
from shluk.library.later_exports import moved_by_owner, with_later_export
from shluk.library.records import SavedBookmarks
from shluk.library.remembered import change_skipped_hosts, with_remembered, with_skipped_hosts
from shluk.library.search import HITS
from shluk.library.store import bookmarks as store
from shluk.library.store.file import LibraryFile
from shluk.text.addresses import request_form
from shluk.text.clean import one_line
from shluk.text.query import parse_query
from shluk.workers import open_workers


class Bookmarks:
    def __init__(
        self, file: LibraryFile, settings: BookmarkSettings, encoder: Encoder | None
    ) -> None:
        self._file, self._encoder = file, encoder
        self._given = for_bookmarks(settings)

    def add(
        self, inputs: BookmarkInput | Iterable[BookmarkInput], download: bool = True
    ) -> BookmarkResult:
        """Sort a first export. Of a later one, take the new links and the moves made in the browser."""
        inputs = as_list(inputs)
        export, known = read_collection(inputs, self._given.columns), self._load()
        if known.links:
            check_later_export(self._file.path, known, self._given, export)
        else:
            check_bookmark_settings(self._given)
            kept_folders(export, self._given.keep)
        self._remember_skips([*known.original.bookmarks, *export.bookmarks])
        if download:
            private = {link.bookmark.url for link in known.links if link.bookmark.private}
            self._download([link for link in export.bookmarks if link.url not in private])

        def with_export(saved: SavedBookmarks) -> SavedBookmarks:
            if saved.links:
                return with_later_export(saved, export, self._offline(saved), self._encoder)
            first = replace(
                saved,
                original=export,
                first_sort=first_sort_values(self._given),
                sorted_by_titles=not download,
            )
            return self._sorted(first, self._offline(first))

        saved = self._change(known, with_export, take_pages=True)
        original = replace(saved.original, left_out=export.left_out)
        return self._result(replace(saved, original=original), inputs)

    def check(self, sort_again: bool = True) -> None:
        """Download the pages. A tree that was sorted without them, and is untouched, is sorted again."""
        known = self._load()
        self._remember_skips(known.original.bookmarks)
        self._download(known.original.bookmarks)

        def checked(saved: SavedBookmarks) -> SavedBookmarks:
            if not sort_again or not saved.sorted_by_titles or self._given.offline:
                return saved
            settings = as_in_first_sort(self._offline(saved), saved)
            return replace(self._sorted(saved, settings), sorted_by_titles=False)

        self._change(known, checked, take_pages=True)

    def update(self, inputs: Sequence[BookmarkInput]) -> BookmarkResult:
        """What `shluk bookmarks --library` does: add any exports, or else obey `refresh` and `skip`."""
        if inputs:
            return self.add(inputs)
        if self._given.refresh:
            self.check(sort_again=False)
        elif self._given.skip:
            self._remember_skips(self._load().original.bookmarks)
        return self.result()

    def refuse_changes(self, names: Iterable[str], adding: bool) -> None:
        """Refuse these settings if they differ from the first sort's. `adding` is for an export."""
        refuse_changes(self._file.path, self._load(), self._given, names, adding)

    def result(self, with_words: bool = True) -> BookmarkResult:
        return self._result(self._load(), with_words=with_words)

    def search(self, query: str, limit: int | None = HITS) -> list[PlacedLink]:
        with self._file.reading():
            positions = store.with_words(self._file, parse_query(query))
            links = store.load(self._file).links if positions else []
        return [links[position] for position in positions if not links[position].merged][:limit]

    def move(
        self, urls: Sequence[str], folder: FolderPath, source: FolderPath | None = None
    ) -> None:
        """Move links to a folder. With `source`, one that is in several leaves only that one."""
        wanted = set(urls)

        def target(link: PlacedLink) -> FolderPath | None:
            return folder if link.bookmark.url in wanted and source in (None, link.folder) else None

        self._change(self._load(), lambda saved: _refiled(saved, target))

    def move_folder(self, path: FolderPath, new_path: FolderPath) -> None:
        """Rename or move a folder. If the new path exists already, the two are merged."""

        def target(link: PlacedLink) -> FolderPath | None:
            return new_path + link.folder[len(path) :] if is_within(link.folder, path) else None

        def moved(saved: SavedBookmarks) -> SavedBookmarks:
            staying = {folder for folder in saved.staying if not is_within(folder, path)}
            return replace(_refiled(saved, target), staying=staying)

        if not path or (new_path and not one_line(new_path[-1])):
            raise UsageError("A folder needs a name.")
        if new_path != path and is_within(new_path, path):
            raise UsageError("A folder cannot move into itself.")
        self._change(self._load(), moved)

    def _load(self) -> SavedBookmarks:
        with self._file.reading():
            return store.load(self._file)

    def _change(
        self,
        saved: SavedBookmarks,
        decide: Callable[[SavedBookmarks], SavedBookmarks],
        take_pages: bool = False,
    ) -> SavedBookmarks:
        """Store what `decide` makes of the collection, and return it.

        Deciding may encode for a minute, so the library is not locked for it. If another writer
        has changed the collection meanwhile, it is decided again.
        """
        while True:
            decided = decide(saved)
            with self._file.writing():
                if store.revision(self._file) == saved.revision:
                    decided = self._with_cached_pages(decided) if take_pages else decided
                    store.save(self._file, decided)
                    return decided
            saved = self._load()

    def _result(
        self, saved: SavedBookmarks, inputs: Iterable[object] = (), with_words: bool = True
    ) -> BookmarkResult:
        return bookmark_result(
            saved.original,
            saved.links,
            saved.staying,
            method=first_method(saved),
            inputs=[self._file.path, *inputs],
            texts={} if with_words else None,
        )

    def _offline(self, saved: SavedBookmarks) -> BookmarkSettings:
        """The settings for sorting, which takes its pages from the cache alone."""
        settings = with_skipped_hosts(self._file, with_remembered(self._given, saved.first_sort))
        return replace(settings, offline=True)

    def _remember_skips(self, bookmarks: Sequence[Bookmark]) -> None:
        warn_of_unmatched_skips(self._given.skip, [bookmark.url for bookmark in bookmarks])
        change_skipped_hosts(self._file, self._given.skip)

    def _download(self, bookmarks: Sequence[Bookmark]) -> None:
        """Fill the page cache."""
        settings = with_skipped_hosts(self._file, self._given)
        if not settings.offline:
            with open_workers(settings) as workers:
                check_links(bookmarks, settings, workers)

    def _sorted(self, saved: SavedBookmarks, settings: BookmarkSettings) -> SavedBookmarks:
        sorting = sort_collection(saved.original, settings, self._encoder)
        return replace(saved, links=sorting.links, staying=sorting.staying)

    def _with_cached_pages(self, saved: SavedBookmarks) -> SavedBookmarks:
        """With statuses from the page cache, whose whole texts go into the search index.

        A link whose page the cache no longer has stays as it was.
        """
        settings, links = self._offline(saved), []
        with open_workers(settings) as workers, PageCache() as cache:
            pages = check_links(saved.original.bookmarks, settings, workers)
            for position, (link, page) in enumerate(zip(saved.links, pages, strict=True)):
                cached = cache.get(request_form(link.bookmark.url))
                links.append(replace(link, page=page) if cached else link)
                text = cached.page.text if cached and page.text else ""
                store.index_text(self._file, position, links[-1], text)
        return replace(saved, links=links)


def _refiled(
    saved: SavedBookmarks, target: Callable[[PlacedLink], FolderPath | None]
) -> SavedBookmarks:
    """With each link in the folder that `target` gives it, if it gives one."""
    targets = [target(link) for link in saved.links]
    if all(folder is None for folder in targets):
        raise NotFoundError("There is no such link or folder to move.")
    links = [
        link if folder is None else moved_by_owner(link, folder)
        for link, folder in zip(saved.links, targets, strict=True)
    ]
    return replace(saved, links=links, sorted_by_titles=False)
