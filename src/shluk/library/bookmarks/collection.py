"""A bookmark collection kept in the library: it grows with each export, and the owner's word holds."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from shluk.bookmarks.check import check_links
from shluk.bookmarks.folders.kept import kept_folders
from shluk.bookmarks.folders.piles import Likenesses, Pile, piles
from shluk.bookmarks.read.collect import BookmarkInput, read_collection
from shluk.bookmarks.records import Bookmark, Collection, FolderPath, PlacedLink, were_well_filed
from shluk.bookmarks.result import BookmarkResult, bookmark_result
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import (
    check_bookmark_settings,
    for_bookmarks,
    opened_encoding,
    sort_collection,
)
from shluk.bookmarks.write.wording import own_folders_text
from shluk.encode.encoder import Encoder
from shluk.errors import StoppedError, UsageError
from shluk.fetch.cache import PageCache
from shluk.fetch.pages import hosts_to_ask
from shluk.fetch.records import Page
from shluk.fetch.skipped import warn_of_unmatched_skips
from shluk.formats.read.frames import as_inputs
from shluk.library.bookmarks import browsing
from shluk.library.bookmarks.demo import is_replaced_by, remove_links
from shluk.library.bookmarks.editor import Editor
from shluk.library.bookmarks.first_sort import (
    as_in_first_sort,
    check_later_export,
    first_method,
    first_sort_values,
    refuse_changes,
)
from shluk.library.bookmarks.later_exports import with_later_export
from shluk.library.records import HITS, SavedBookmarks
from shluk.library.search.links import LinkSearch
from shluk.library.skipping import change_skipped_hosts, with_skipped_hosts
from shluk.library.store import bookmarks as store
from shluk.library.store import facts, link_counts
from shluk.library.store.file import LibraryFile
from shluk.library.store.link_counts import Listed
from shluk.progress import first_few, log
from shluk.text.addresses import request_form
from shluk.workers import open_workers

STARTED_OVER = "Started over"
KEPT_FOLDERS = "Kept your own folders"
# The sites of so many unchecked links are counted for a page.
COUNTED_LINKS = 2000


class SiteCount(NamedTuple):
    hosts: int
    may_be_more: bool


class Bookmarks(Editor):
    """The collection as a whole: its exports, its pages and its search."""

    def __init__(
        self, file: LibraryFile, settings: BookmarkSettings, encoder: Encoder | None
    ) -> None:
        super().__init__(file, for_bookmarks(settings))
        self._encoder = encoder
        self.finder = LinkSearch()
        # Of the links whose piles were asked for last, by a digest of them. Threads may share it.
        self.likenesses: dict[int, Likenesses] = {}
        # Likewise, by the collection's revision.
        self.first_sort_notes: dict[int, str] = {}

    def add(
        self, inputs: BookmarkInput | Iterable[BookmarkInput], download: bool = True
    ) -> BookmarkResult:
        """Sort a first export. Of a later one, take the new links and the moves made in the browser."""
        inputs = as_inputs(inputs)
        export, known = read_collection(inputs, self._given.columns), self._load()
        if is_replaced_by(self._file, known.original, export):
            with self._file.writing():
                remove_links(self._file)  # or real links would be filed into invented folders
            known = self._load()
        if known.links:
            check_later_export(self._file.path, known, self._given, export)
        else:
            check_bookmark_settings(self._given)
            kept_folders(export, self._given.keep)
        if self._given.file_new and _is_first_export_again(known, export):
            if self.is_as_first_sorted:
                self.keep_own_folders()
                known = self._load()
            else:
                log.info("To have your own folders back in a changed collection, start over.")
        self._remember_skips([*known.original.bookmarks, *export.bookmarks])
        private = {link.bookmark.url for link in known.links if link.bookmark.private}
        public = [link for link in export.bookmarks if link.url not in private]
        pages = self._download(public, self._given) if download else {}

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

        saved = self._change(known, with_export, f"Added {_source_text(inputs)}", pages)
        original = replace(saved.original, left_out=export.left_out)
        return self._result(replace(saved, original=original), inputs)

    def check(
        self, sort_again: bool = True, *, refresh: bool = False, unchecked_only: bool = False
    ) -> list[PlacedLink]:
        """Download the pages, and return the links that were asked for. `refresh` asks for cached ones too.

        A tree that was sorted without its pages, and is untouched, is sorted again.
        """
        known, started = self._load(), time.time()
        self._remember_skips(known.original.bookmarks)
        settings = replace(self._given, refresh=refresh or self._given.refresh)
        try:
            pages = self._download(_to_check(known.links, unchecked_only), settings)
        except StoppedError:  # what has come by then is in the cache
            self._change(known, lambda saved: saved, edit="", pages={})
            raise

        def checked(saved: SavedBookmarks) -> SavedBookmarks:
            if not sort_again or not saved.sorted_by_titles or self._given.offline:
                return saved
            settings = as_in_first_sort(self._offline(saved), saved)
            return replace(self._sorted(saved, settings), sorted_by_titles=False)

        links = self._change(known, checked, edit="", pages=pages).links
        return [link for link in links if link.is_written and (link.page.checked or 0) >= started]

    @property
    def is_as_first_sorted(self) -> bool:
        """Whether nothing has been added or changed since the first export."""
        since_start = takewhile(lambda edit: edit.description != STARTED_OVER, self.edits())
        return len(list(since_start)) == 1

    def keep_own_folders(self) -> str:
        """Take back the first sort, and file only the loose links into the owner's folders."""

        def filed(saved: SavedBookmarks) -> SavedBookmarks:
            shaping = {
                name: saved.first_sort[name]
                for name in ("lang", "keep", "encoder")
                if name in saved.first_sort
            }
            method = {"method": "ngrams"} if saved.first_sort.get("method") == "ngrams" else {}
            anew = replace(saved, first_sort={**shaping, **method, "file_new": True}, renamed={})
            return self._sorted(anew, as_in_first_sort(self._offline(anew), anew))

        if not self.is_as_first_sorted:
            raise UsageError("The collection has changed since it was sorted. Undo that first.")
        self._change(self._load(), filed, KEPT_FOLDERS, pages={})
        return KEPT_FOLDERS

    def sites_to_check(self, links: Sequence[PlacedLink]) -> int:
        """How many hosts `check` would contact for these links."""
        return self._hosts_to_ask(_to_check(links, unchecked_only=False))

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

    def overview(self) -> browsing.Overview:
        with self._file.snapshot():
            return browsing.overview(self._file)

    def listed(self, view: str, path: FolderPath) -> list[Listed]:
        """In order of title: the links of the view "bin" or "new", or else those of a folder."""
        with self._file.snapshot():
            return browsing.listed(self._file, view, path)

    def links_with(self, ids: Sequence[str]) -> list[PlacedLink]:
        with self._file.snapshot():
            return browsing.links_with(self._file, ids)

    def unchecked_sites(self) -> SiteCount:
        """How many hosts a check of the unchecked links would contact."""
        wanted = link_counts.unchecked(self._file, COUNTED_LINKS)
        return SiteCount(self._hosts_to_ask(wanted), may_be_more=len(wanted) == COUNTED_LINKS)

    def replaced_folders_text(self) -> str:
        """What to tell an owner whose own good folders the first sort has replaced, until she goes on."""
        if not self.is_as_first_sorted:
            return ""
        revision = facts.BOOKMARKS_REVISION.of(self._file)
        if (note := self.first_sort_notes.get(revision)) is None:
            result = self.result(with_words=False)
            note = own_folders_text(result.links) if result.was_well_filed else ""
            self.first_sort_notes.clear()
            self.first_sort_notes[revision] = note
        return note

    def search(
        self, query: str, limit: int | None = HITS, *, words: bool = False
    ) -> list[PlacedLink]:
        """The links that match, the best first. With `words`, none matches by meaning."""
        found = self.numbered_search(query, words=words).values()
        return [link for link in found if not link.binned][:limit]

    def numbered_search(self, query: str, *, words: bool = False) -> dict[int, PlacedLink]:
        """With those in the bin."""
        saved = self._load()
        encoding = None if words else partial(opened_encoding, self._offline(saved), self._encoder)
        best_first = self.finder.best_first(
            query, saved.links, saved.revision, encoding, partial(store.pages_with, self._file)
        )
        return {
            number: saved.links[number] for number in best_first if not saved.links[number].merged
        }

    def piles(self, limit: int = 10, offset: int = 0) -> list[Pile]:
        """The unsorted links in small groups, with folders for each. Every move improves the next ones."""
        saved = self._load()
        if not any(link.is_undecided for link in saved.links):
            return []
        digest = hash(tuple((link.id, link.title, link.page.checked) for link in saved.links))
        if not (known := self.likenesses.get(digest)):
            settings = self._offline(saved)
            with opened_encoding(settings, self._encoder) as encoding:
                known = Likenesses.of(saved.links, settings, encoding)
            self.likenesses.clear()
            self.likenesses[digest] = known
        return piles(saved.links, known, limit, offset)

    def start_over(self) -> str:
        """Empty the collection, so that the next export is sorted afresh."""

        empty = SavedBookmarks(Collection(), [], {}, {}, {}, {}, {}, False, revision=0)
        with self._file.writing():
            store.save(self._file, empty, STARTED_OVER)
        return STARTED_OVER

    def _load(self) -> SavedBookmarks:
        with self._file.snapshot():
            return store.load(self._file)

    def _change(
        self,
        saved: SavedBookmarks,
        decide: Callable[[SavedBookmarks], SavedBookmarks],
        edit: str,
        pages: Mapping[str, Page],
    ) -> SavedBookmarks:
        """Store what `decide` makes of the collection, and return it. `pages` have just been downloaded.

        Deciding may encode for a minute, so the library is not locked for it. If another writer
        has changed the collection meanwhile, it is decided again.
        """
        while True:
            decided = decide(saved)
            with self._file.writing():
                if facts.BOOKMARKS_REVISION.of(self._file) == saved.revision:
                    decided = self._with_pages(decided, pages)
                    ids = store.save(self._file, decided, edit)
                    links = zip(decided.links, ids, strict=True)
                    return replace(decided, links=[replace(link, id=id_) for link, id_ in links])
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
        settings = self._given.with_remembered(saved.first_sort, "folders")
        return replace(with_skipped_hosts(self._file, settings), offline=True)

    def _hosts_to_ask(self, bookmarks: Sequence[Bookmark]) -> int:
        settings = with_skipped_hosts(self._file, self._given)
        private = (bookmark.url for bookmark in bookmarks if bookmark.private)
        return len(hosts_to_ask((bookmark.url for bookmark in bookmarks), settings, private))

    def _remember_skips(self, bookmarks: Sequence[Bookmark]) -> None:
        warn_of_unmatched_skips(self._given.skip, [bookmark.url for bookmark in bookmarks])
        change_skipped_hosts(self._file, self._given.skip)

    def _download(self, bookmarks: Sequence[Bookmark], given: BookmarkSettings) -> dict[str, Page]:
        """By address. They are in the page cache too, unless asking failed."""
        settings = with_skipped_hosts(self._file, given)
        if settings.offline:
            return {}
        with open_workers(settings) as workers:
            pages = check_links(bookmarks, settings, workers)
        return {bookmark.url: page for bookmark, page in zip(bookmarks, pages, strict=True)}

    def _sorted(self, saved: SavedBookmarks, settings: BookmarkSettings) -> SavedBookmarks:
        sorting = sort_collection(saved.original, settings, self._encoder)
        links = sorting.links
        if saved.links:
            links = [replace(new, id=old.id) for new, old in zip(links, saved.links, strict=True)]
        return replace(saved, links=links, staying=sorting.staying)

    def _with_pages(self, saved: SavedBookmarks, downloaded: Mapping[str, Page]) -> SavedBookmarks:
        """With the newest that is known of each page. Whole texts go into the search index."""
        settings, links, texts = self._offline(saved), [], {}
        with open_workers(settings) as workers, PageCache() as cache:
            cached = check_links(saved.original.bookmarks, settings, workers)
            for link, page in zip(saved.links, cached, strict=True):
                url = link.bookmark.url
                known = [link.page, page, downloaded.get(url, page)]
                # Of equals the last wins, unless none was ever asked for.
                newest = max(reversed(known), key=lambda version: version.checked or 0)
                links.append(replace(link, page=newest) if newest.checked else link)
                if page.text and (whole := cache.get(request_form(url))):
                    texts[url] = whole.page.text
        store.index_pages(self._file, texts)
        return replace(saved, links=links)


def _is_first_export_again(saved: SavedBookmarks, export: Collection) -> bool:
    """Whether it is the very export whose folders the first sort replaced."""
    before, now = (
        [(link.url, link.folder) for link in one.bookmarks] for one in (saved.original, export)
    )
    return before == now and were_well_filed(saved.links)


def _to_check(links: Sequence[PlacedLink], unchecked_only: bool) -> list[Bookmark]:
    """The private ones go along, so that no other link with their address is requested."""
    return [
        link.bookmark
        for link in links
        if link.bookmark.private or not (link.binned or (unchecked_only and link.page.checked))
    ]


def _source_text(inputs: Sequence[BookmarkInput]) -> str:
    names = [Path(source).name for source in inputs if isinstance(source, str | Path)]
    return first_few(names, 3, ", ", ", ") or "links"
