"""The bookmarks job: read, fetch, sort or file, and build the tree to write."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from shluk.cluster.duplicates import find_duplicates, merged
from shluk.encode.encoder import Encoder, OnnxEncoder
from shluk.errors import InputError, UsageError
from shluk.label.folders import Encode
from shluk.label.phrases import top_words
from shluk.methods.bookmarks import BOOKMARK_METHODS
from shluk.progress import log
from shluk.records import (
    UNSORTED,
    Bookmark,
    BookmarkResult,
    Collection,
    Folder,
    FolderPath,
    Page,
    Placed,
    Root,
)
from shluk.settings import Settings, with_options
from shluk.sources.bookmarks import read_bookmarks
from shluk.text.links import LinkText, link_text
from shluk.urls import request_form, same_page_key
from shluk.workflows.encoding import encode_texts
from shluk.workflows.folders import Choice, new_folders, own_folders, with_languages
from shluk.workflows.pages import fetch_pages, withheld
from shluk.workflows.workers import Workers, open_workers

Input = str | Path | Bookmark | Collection
# The same text behind this many different pages is a wall or a portal, whatever it says.
WALL_ADDRESSES = 4


def sort_bookmarks(
    inputs: Input | Iterable[Input],
    settings: Settings | None = None,
    *,
    encoder: Encoder | str | None = None,
    **options: Any,
) -> BookmarkResult:
    """Sort links into named folders, or with `file_new=True` into their owner's own.

    `inputs` are export files or `Bookmark` records. `options` are fields of `Settings`.
    """
    if isinstance(encoder, str):
        options["encoder"], encoder = encoder, None
    settings = with_options(settings, options)
    _check(settings)
    original = read_collection(inputs)
    bookmarks = original.bookmarks
    fixed = _in_kept_folders(original, settings.keep)
    free = [
        n
        for n, b in enumerate(bookmarks)
        if not fixed[n] and b.root is not Root.TOOLBAR and (b.loose or not settings.file_new)
    ]
    same_address = defaultdict(list)
    for position in free:
        same_address[bookmarks[position].url].append(position)
    entries = {same[0]: merged([bookmarks[n] for n in same]) for same in same_address.values()}
    # The toolbar itself is arranged by hand, but folders on it take new links.
    examples = (
        [
            n
            for n, b in enumerate(bookmarks)
            if not (fixed[n] or b.loose or (b.root is Root.TOOLBAR and len(b.folder) == 1))
        ]
        if settings.file_new
        else []
    )
    if settings.file_new and not examples:
        raise InputError("--file-new needs folders to file into, and this collection has none.")
    if not free:
        log.info(
            "No link is free to move: all are %s.",
            "filed" if settings.file_new else "on the toolbar or kept",
        )

    with open_workers(settings) as workers:
        encode = topic_encoding(settings, workers, encoder)
        pages = pages_of(bookmarks, settings, workers)
        read = [*entries, *examples]
        texts = dict(
            zip(
                read,
                with_languages([link_text(entries.get(n, bookmarks[n]), pages[n]) for n in read]),
                strict=True,
            )
        )
        order, examples = (
            sorted(some, key=lambda n: (bookmarks[n].url, texts[n].summary, bookmarks[n].folder))
            for some in (entries, examples)
        )
        moving = [texts[n] for n in order]
        if settings.file_new and moving:
            chosen = own_folders(
                [(texts[n], bookmarks[n].folder) for n in examples], moving, settings, encode
            )
        else:
            staying = {
                b.folder[0]
                for n, b in enumerate(bookmarks)
                if b.folder and (fixed[n] or b.root is Root.TOOLBAR)
            }
            chosen = new_folders(moving, settings, encode, sorted(staying))
    choices = dict(zip(order, chosen, strict=True))
    first = {n: same[0] for same in same_address.values() for n in same}
    links = [
        _placed(
            b,
            pages[n],
            choices.get(first.get(n, -1)),
            bookmarks[first.get(n, n)],
            first.get(n, n) != n,
        )
        for n, b in enumerate(bookmarks)
    ]
    in_folder: defaultdict[FolderPath, list[LinkText]] = defaultdict(list)
    for position, text in texts.items():
        in_folder[links[position].folder].append(text)
    replaced = [bookmarks[n].folder for n in free if not bookmarks[n].loose]
    return BookmarkResult(
        links=tuple(links),
        tree=_tree(original, links, entries, settings),
        original=original,
        duplicates=find_duplicates(bookmarks, pages),
        top_words={path: top_words(found) for path, found in in_folder.items()},
        method=settings.method or "encoder",
        was_well_filed=len(set(replaced)) >= 2 and len(replaced) >= 0.6 * len(free),
    )


def read_collection(inputs: Input | Iterable[Input]) -> Collection:
    whole, failures = Collection(), []
    for each in [inputs] if isinstance(inputs, Input) else inputs:
        try:
            part = read_bookmarks(each) if isinstance(each, str | Path) else each
            whole.entries += part.entries if isinstance(part, Collection) else [part]
        except InputError as error:
            failures.append(error)
    last = failures.pop() if failures and not whole.entries else None
    for failure in failures:
        log.warning("%s", failure)
    if last:
        raise last
    return whole


def topic_encoding(settings: Settings, workers: Workers, encoder: Encoder | None) -> Encode | None:
    if settings.method not in ("", "encoder"):
        return None
    encoder = encoder or OnnxEncoder(settings.encoder, "topics")
    encoder.fingerprint  # noqa: B018 (a missing model should fail before the downloads, not after)
    return partial(encode_texts, encoder=encoder, workers=workers, settings=settings)


def pages_of(bookmarks: Sequence[Bookmark], settings: Settings, workers: Workers) -> list[Page]:
    private = {request_form(bookmark.url) for bookmark in bookmarks if bookmark.private}
    held = [
        withheld(b.url, settings, bool(private) and request_form(b.url) in private)
        for b in bookmarks
    ]
    fetched = fetch_pages(
        (b.url for b, page in zip(bookmarks, held, strict=True) if not page), settings, workers
    )
    pages = [page or fetched[b.url] for b, page in zip(bookmarks, held, strict=True)]
    titles, addresses = defaultdict(set), defaultdict(set)
    for bookmark, page in zip(bookmarks, pages, strict=True):
        if page.digest:
            titles[page.digest].add(bookmark.title or bookmark.url)
            addresses[page.digest].add(same_page_key(bookmark.url).partition("?")[0])
    walls = {
        digest
        for digest in titles
        if min(len(titles[digest]), len(addresses[digest])) >= WALL_ADDRESSES
    }
    return [
        replace(page, title="", headings="", text="") if page.digest in walls else page
        for page in pages
    ]


def _check(settings: Settings) -> None:
    if settings.method and settings.method not in BOOKMARK_METHODS:
        raise UsageError(
            f"Unknown bookmark method {settings.method!r}. Use one of: {', '.join(BOOKMARK_METHODS)}."
        )
    if settings.file_new and settings.folders:
        raise UsageError("--file-new uses your own folders, so it cannot go with --folders.")


def _is_kept(path: FolderPath, name: str) -> bool:
    """`name` is a folder's name or several joined by slashes, at any depth, in any case."""
    wanted, names = name.strip().casefold(), [part.strip().casefold() for part in path]
    return any(
        "/".join(names[a:b]) == wanted
        for a in range(len(names))
        for b in range(a + 1, len(names) + 1)
    )


def _in_kept_folders(collection: Collection, keep: Sequence[str]) -> list[bool]:
    paths = {
        entry.path if isinstance(entry, Folder) else entry.folder for entry in collection.entries
    }
    kept: set[FolderPath] = set()
    for name in keep:
        if not (found := {path for path in paths if _is_kept(path, name)}):
            raise UsageError(f"--keep {name}: the collection has no folder of that name.")
        kept |= found
    return [bookmark.folder in kept for bookmark in collection.bookmarks]


def _placed(
    bookmark: Bookmark, page: Page, choice: Choice | None, written: Bookmark, merged_away: bool
) -> Placed:
    if choice is None:
        return Placed(bookmark, bookmark.folder, page, 1.0)
    folder = written.folder if choice.folder is None else choice.folder
    return Placed(bookmark, folder, page, round(choice.score, 3), merged_away, choice.suggestions)


def _tree(
    original: Collection, links: Sequence[Placed], entries: dict[int, Bookmark], settings: Settings
) -> Collection:
    """What stays, in its old order, and after it what moved, by folder."""
    tree, moved, numbered = Collection(), [], enumerate(links)
    roots = {b.folder[:1]: b.root for b in original.bookmarks if settings.file_new}
    for entry in original.entries:
        if isinstance(entry, Folder):
            if (
                settings.file_new
                or entry.root is Root.TOOLBAR
                or any(_is_kept(entry.path, name) for name in settings.keep)
            ):
                tree.entries.append(entry)
            continue
        position, link = next(numbered)
        if position not in entries:
            tree.entries += [] if link.merged else [entry]
            continue
        written = entries[position]
        placed = replace(
            written,
            title=written.title or link.page.title,
            folder=link.folder,
            root=roots.get(link.folder[:1], Root.NONE),
        )
        (tree.entries if settings.file_new and link.folder == entry.folder else moved).append(
            placed
        )
    moved.sort(
        key=lambda b: (
            b.folder == UNSORTED,
            [name.casefold() for name in b.folder],
            b.title.casefold(),
            b.url,
        )
    )
    tree.entries += moved
    return tree
