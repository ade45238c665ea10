"""A bookmark collection kept in the library: it grows with each export, and the owner's word holds."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from shluk.bookmarks.check import pages_of
from shluk.bookmarks.duplicates import find_duplicates, note_lines, with_edits
from shluk.bookmarks.folders.kept import folders_named, kept_folders
from shluk.bookmarks.folders.phrases import top_words
from shluk.bookmarks.folders.texts import link_text, with_languages
from shluk.bookmarks.folders.tree import filed_tree
from shluk.bookmarks.folders.vectors import THESIS_METHODS
from shluk.bookmarks.read.collect import Input, listed_inputs, read_collection
from shluk.bookmarks.records import (
    UNSORTED,
    Bookmark,
    BookmarkResult,
    Collection,
    Folder,
    FolderPath,
    Placed,
    Root,
)
from shluk.bookmarks.sort import check_bookmark_settings, for_bookmarks, sort_collection
from shluk.encode.encoder import Encoder
from shluk.errors import NotFoundError, UsageError
from shluk.fetch.cache import PageCache
from shluk.fetch.skipped import note_idle_skips
from shluk.formats.output import input_paths
from shluk.library.remembered import (
    change_skipped_hosts,
    given_values,
    recalled,
    with_recalled,
    with_skipped_hosts,
)
from shluk.library.search import words_query
from shluk.library.store import bookmarks as stored
from shluk.library.store.bookmarks import Shelf
from shluk.library.store.file import LibraryFile
from shluk.progress import counted, log
from shluk.settings import Settings, changed, values_of
from shluk.text.addresses import request_form
from shluk.text.clean import one_line
from shluk.text.languages import main_language
from shluk.workers import open_workers

# What the first export was sorted with. Later runs go on with it.
SORTING_SETTINGS = (
    "lang",
    "method",
    "strategy",
    "folders",
    "file_new",
    "keep",
    "encoder",
    "topics",
)


class Bookmarks:
    def __init__(self, file: LibraryFile, settings: Settings, encoder: Encoder | None) -> None:
        self._file, self._encoder = file, encoder
        self._given = for_bookmarks(settings)

    @property
    def _settings(self) -> Settings:
        settings = with_recalled(self._given, recalled(self._file, "sorting"))
        return with_skipped_hosts(self._file, settings)

    def add(self, inputs: Input | Iterable[Input], download: bool = True) -> BookmarkResult:
        """Sort a first export. Of a later one, take the new links and the moves made in the browser."""
        inputs = listed_inputs(inputs)
        export, known = read_collection(inputs, self._given.columns), stored.load(self._file)
        if known.links:
            self._check_later(known, export)
        else:
            check_bookmark_settings(self._given)
            kept_folders(export, self._given.keep)
        self.remember_skips(export.bookmarks)
        private = {b.url for b in known.original.bookmarks if b.private}
        self._download([b for b in export.bookmarks if download and b.url not in private])
        with self._changing() as shelf:
            if shelf.links:
                sorting = recalled(self._file, "sorting")
                keep = list(dict.fromkeys([*sorting.get("keep", ()), *self._given.keep]))
                self._file.set_fact("sorting", sorting | {"keep": keep})
                self._file.set_fact("sorted_by_titles", False)
                _take_edits(shelf, export)
                _follow_moves(shelf, export)
                self._file_new(shelf, export, keep)
            else:
                self._file.set_fact(
                    "sorting", {"lang": ""} | given_values(self._given, SORTING_SETTINGS)
                )
                self._file.set_fact("sorted_by_titles", not download)
                shelf.original = export
                self._sort(shelf, self._settings)
            self._take_pages(shelf)
        result = self.result()
        original = replace(result.original, left_out=export.left_out)
        return replace(result, original=original, inputs=result.inputs + input_paths(inputs))

    def check(self, sort_again: bool = True) -> None:
        """Download the pages. A tree that was sorted without them, and is untouched, is sorted again."""
        self.remember_skips()
        self._download(stored.load(self._file).original.bookmarks)
        with self._changing() as shelf:
            if sort_again and self._file.fact("sorted_by_titles") and not self._given.offline:
                first = values_of(Settings()) | recalled(self._file, "sorting")
                as_then = {name: first[name] for name in SORTING_SETTINGS}
                self._sort(shelf, changed(self._settings, as_then, "The library's settings"))
                self._file.set_fact("sorted_by_titles", False)
            self._take_pages(shelf)

    def remember_skips(self, arriving: Sequence[Bookmark] = ()) -> None:
        if self._given.skip:
            known = stored.load(self._file).original.bookmarks
            note_idle_skips(self._given.skip, [link.url for link in [*known, *arriving]])
            change_skipped_hosts(self._file, self._given.skip)

    def refuse_changes_to(self, *names: str) -> None:
        """For settings that shape a first sort. Giving them again as they were changes nothing."""
        if differing := [name for name in names if self._differs_from_first_sort(name)]:
            raise UsageError(
                f"--{differing[0]} shapes the first sort, and the links in {self._file.path} have "
                "their folders already. Leave it out, or sort into another library."
            )

    def _differs_from_first_sort(self, name: str) -> bool:
        if not self._given.is_given(name) or not self._file.value(
            "SELECT 1 FROM bookmarks LIMIT 1"
        ):
            return False
        first, value = recalled(self._file, "sorting"), getattr(self._given, name)
        if "lang" not in first:  # sorted before libraries kept these settings
            links = stored.load(self._file).links
            sorted_into = {link.folder for link in links if link.folder != link.bookmark.folder}
            return name == "folders" and value != len(sorted_into - {UNSORTED})
        if name == "lang" and not first["lang"]:
            texts = [link_text(link.bookmark, link.page) for link in stored.load(self._file).links]
            return bool(value != main_language(text.lang for text in with_languages(texts)))
        return bool(value != getattr(with_recalled(Settings(), first), name))

    def _check_later(self, shelf: Shelf, export: Collection) -> None:
        # The encoder and n-grams also file new links, which the theses' methods cannot.
        by_thesis = self._given.method in THESIS_METHODS
        self.refuse_changes_to("folders", "strategy", *(["method"] if by_thesis else []))
        if self._differs_from_first_sort("lang"):  # it is the reader's language for news too
            log.info("The folders keep the language of the first sort.")
        known = recalled(self._file, "sorting").get("keep", ())
        for name in (name for name in self._given.keep if name not in known):
            tree = filed_tree(shelf.original, shelf.links, shelf.kept)
            kept = kept_folders(Collection(export.entries + tree.entries), [name])
            if any(k.bookmark.folder in kept and k.folder not in kept for k in shelf.links):
                raise UsageError(
                    f"--keep {name}: the library has already sorted that folder's links into others."
                )

    def result(self, with_words: bool = True) -> BookmarkResult:
        shelf = stored.load(self._file)
        texts, lang = defaultdict(list), self._settings.lang or "en"
        for link in shelf.links if with_words else ():
            text = link_text(link.bookmark, link.page)
            texts[link.folder].append(replace(text, lang=text.lang or lang))
        return BookmarkResult(
            links=tuple(shelf.links),
            tree=filed_tree(shelf.original, shelf.links, shelf.kept),
            original=shelf.original,
            duplicates=find_duplicates(
                shelf.original.bookmarks, [link.page for link in shelf.links]
            ),
            top_words={path: top_words(found) for path, found in texts.items()},
            inputs=(self._file.path.resolve(),),
        )

    def search(self, query: str, limit: int = 20) -> list[Placed]:
        with self._file.reading():
            sql = """SELECT rowid FROM bookmark_words WHERE bookmark_words MATCH ?
                ORDER BY bm25(bookmark_words, 3, 1) LIMIT ?"""
            numbers = self._file.column(sql, words_query(query), limit)
            links = stored.load(self._file).links if numbers else []
        return [links[number] for number in numbers if not links[number].merged]

    def move(
        self, urls: Sequence[str], folder: FolderPath, source: FolderPath | None = None
    ) -> None:
        """With `source`, an address that is in several folders leaves only that one."""
        wanted = set(urls)
        self._refile(
            lambda link: (
                folder if link.bookmark.url in wanted and source in (None, link.folder) else None
            )
        )

    def move_folder(self, path: FolderPath, new_path: FolderPath) -> None:
        """Rename or move a folder. If the new path exists already, the two are merged."""
        if not path or not all(map(one_line, new_path[-1:])):
            raise UsageError("A folder needs a name.")
        if new_path != path and new_path[: len(path)] == path:
            raise UsageError("A folder cannot move into itself.")
        self._refile(
            lambda link: (
                new_path + link.folder[len(path) :] if link.folder[: len(path)] == path else None
            ),
            path,
        )

    def _refile(
        self, target: Callable[[Placed], FolderPath | None], gone: FolderPath | None = None
    ) -> None:
        with self._changing() as shelf:
            targets = [target(link) for link in shelf.links]
            if all(each is None for each in targets):
                raise NotFoundError("There is no such link or folder to move.")
            shelf.links = [
                link if to is None else _moved(link, to)
                for link, to in zip(shelf.links, targets, strict=True)
            ]
            shelf.kept = {path for path in shelf.kept if not gone or path[: len(gone)] != gone}
            self._file.set_fact("sorted_by_titles", False)

    @contextmanager
    def _changing(self) -> Iterator[Shelf]:
        with self._file.writing():
            shelf = stored.load(self._file)
            yield shelf
            stored.save(self._file, shelf)

    def _download(self, bookmarks: Sequence[Bookmark]) -> None:
        """Into the page cache, before the library is locked."""
        if not self._settings.offline:
            with open_workers(self._settings) as workers:
                pages_of(bookmarks, self._settings, workers)

    def _sort(self, shelf: Shelf, settings: Settings) -> None:
        result = sort_collection(shelf.original, replace(settings, offline=True), self._encoder)
        shelf.links = list(result.links)
        shelf.kept = {entry.path for entry in result.tree.entries if isinstance(entry, Folder)}

    def _file_new(self, shelf: Shelf, export: Collection, keep: Sequence[str]) -> None:
        new = [bookmark for bookmark in export.bookmarks if bookmark.url not in shelf.past]
        log.info("%s new to the library.", counted(len(new), "link"))
        if not new:
            return
        filed = [
            link for link in shelf.links if not link.merged and link.folder not in ((), UNSORTED)
        ]
        # A link saved into a folder that sorting has since replaced is as good as loose.
        replaced = {link.bookmark.folder for link in shelf.links} - {
            link.folder for link in shelf.links
        }
        replaced -= {path for name in keep for path in folders_named(export, name)}
        examples = [
            replace(
                link.bookmark,
                folder=link.folder,
                root=link.bookmark.root if link.folder == link.bookmark.folder else Root.NONE,
            )
            for link in filed
        ]
        arriving = [
            replace(b, folder=UNSORTED, root=Root.NONE) if b.loose or b.folder in replaced else b
            for b in new
        ]
        together = Collection([*examples, *arriving])
        present = tuple(name for name in keep if folders_named(together, name))
        kept = kept_folders(together, present)
        has_folders = any(b.takes_links and b.folder not in kept for b in together.bookmarks)
        settings = replace(
            self._settings, offline=True, file_new=has_folders, folders=None, keep=present
        )
        result = sort_collection(together, settings, self._encoder)
        shift = len(shelf.links) - len(examples)
        for bookmark, link in zip(new, result.links[len(examples) :], strict=True):
            into = None if link.merged_into is None else link.merged_into + shift
            shelf.links.append(replace(link, bookmark=bookmark, merged_into=into))
        shelf.original.entries += new

    def _take_pages(self, shelf: Shelf) -> None:
        """Statuses and text from the page cache. What it no longer has stays as it was."""
        settings = replace(self._settings, offline=True)
        with open_workers(settings) as workers, PageCache() as cache:
            for number, page in enumerate(pages_of(shelf.original.bookmarks, settings, workers)):
                link = shelf.links[number]
                cached = cache.get(request_form(link.bookmark.url))
                if cached:
                    shelf.links[number] = link = replace(link, page=page)
                stored.index_text(
                    self._file, number, link, cached[0].text if cached and page.text else ""
                )


def _moved(link: Placed, folder: FolderPath) -> Placed:
    return replace(link, folder=folder, score=1.0, suggestions=())


def _take_edits(shelf: Shelf, export: Collection) -> None:
    """Notes, tags and marks that the owner has added to known links, and titles they changed."""
    known, later = defaultdict(list), defaultdict(list)
    for link in shelf.links:
        known[link.bookmark.url].append(link)
    for bookmark in export.bookmarks:
        later[bookmark.url].append(bookmark)
    for number, link in enumerate(shelf.links):
        same = known[link.bookmark.url]
        if link is same[0] and link.bookmark.url in later:
            titles = {title for each in same for title in (each.bookmark.title, each.page.title)}
            lines = note_lines([each.bookmark for each in same])
            edited = with_edits(link.bookmark, later[link.bookmark.url], titles, lines)
            shelf.links[number] = replace(link, bookmark=edited)
    links = iter(shelf.links)
    shelf.original.entries = [
        e if isinstance(e, Folder) else next(links).bookmark for e in shelf.original.entries
    ]


def _follow_moves(shelf: Shelf, export: Collection) -> None:
    """A link that an export shows in a folder where it has never been was moved by its owner."""
    moves = {
        b.url: b.folder
        for b in export.bookmarks
        if b.url in shelf.past and not b.loose and b.folder not in shelf.past[b.url]
    }
    seen = {(b.url, b.folder) for b in export.bookmarks}
    shelf.links = [
        _moved(link, moves[url])
        if (url := link.bookmark.url) in moves and (url, link.folder) not in seen
        else link
        for link in shelf.links
    ]
