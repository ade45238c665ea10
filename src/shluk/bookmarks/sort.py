"""The bookmarks job from start to end: read, check, choose folders."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Unpack

from shluk.bookmarks.check import check_links
from shluk.bookmarks.duplicates import merged
from shluk.bookmarks.folders.choose import Choice, new_folders, owners_folders
from shluk.bookmarks.folders.kept import (
    kept_folders,
    movable_links,
    staying_folders,
    toolbars_of,
    top_names,
)
from shluk.bookmarks.folders.texts import LinkText, link_texts
from shluk.bookmarks.folders.topics import Encoding
from shluk.bookmarks.folders.vectors import BOOKMARK_METHODS, DEFAULT_METHOD, THESIS_METHODS
from shluk.bookmarks.read.collect import BookmarkInput, read_collection
from shluk.bookmarks.records import UNSORTED, Bookmark, Collection, FolderPath, PlacedLink
from shluk.bookmarks.result import BookmarkResult, bookmark_result
from shluk.bookmarks.settings import BookmarkSettings
from shluk.buckets import by_key
from shluk.encode.encoder import Encoder, OnnxEncoder, with_encoder
from shluk.encode.vectors import encode_texts
from shluk.errors import InputError, UsageError
from shluk.fetch.skipped import skipped_hosts, warn_of_unmatched_skips
from shluk.formats.read.frames import as_inputs, frame_kind
from shluk.keywords import BookmarkOptions
from shluk.progress import log
from shluk.settings import BOOKMARK_ENCODER, DEFAULT_ENCODER, JobSettings
from shluk.workers import Workers, open_workers


@dataclass(frozen=True)
class Sorting:
    """Where each link of a collection went."""

    links: list[PlacedLink]
    # The input's folders that stay in the tree, even when empty, each with its present path.
    staying: dict[FolderPath, FolderPath]
    # By position, the texts by which links were placed.
    texts: dict[int, LinkText]


def sort_bookmarks(
    inputs: BookmarkInput | Iterable[BookmarkInput],
    settings: BookmarkSettings | None = None,
    *,
    encoder: Encoder | str | Path | None = None,
    **options: Unpack[BookmarkOptions],
) -> BookmarkResult:
    """Sort links into named folders, or with `file_new=True` into their owner's own.

    `inputs` are export files, frames, dicts or `Bookmark` records. `options` overrule `settings`.
    """
    settings = BookmarkSettings.for_call("sort_bookmarks", settings, options)
    settings, encoder = with_encoder(settings, encoder)
    check_bookmark_settings(settings)
    inputs = as_inputs(inputs)
    original = read_collection(inputs, settings.columns)
    warn_of_unmatched_skips(settings.skip, [bookmark.url for bookmark in original.bookmarks])
    sorting = sort_collection(original, settings, encoder)
    result = bookmark_result(
        original,
        sorting.links,
        sorting.staying,
        method=settings.method or DEFAULT_METHOD,
        inputs=inputs,
        texts=sorting.texts,
    )
    return replace(result, frames=frame_kind(inputs))


def sort_collection(
    original: Collection,
    settings: BookmarkSettings,
    encoder: Encoder | None,
    also_kept: Set[FolderPath] = frozenset(),
) -> Sorting:
    bookmarks, kept = original.bookmarks, {*kept_folders(original, settings.keep), *also_kept}
    first_with_address = movable_links(bookmarks, kept, settings.file_new)
    moving = _one_for_each_address(bookmarks, first_with_address)
    examples = _filed_links(bookmarks, kept) if settings.file_new else {}
    staying = staying_folders(original, kept, settings.file_new)

    with open_workers(settings) as workers:
        encoding = topic_encoding(settings, workers, encoder)
        pages = check_links(bookmarks, settings, workers)
        texts = link_texts(moving | examples, pages)
        to_place = {position: text for position, text in texts.items() if position in moving}
        if settings.file_new and to_place:
            filed = [(text, bookmarks[n].folder) for n, text in texts.items() if n in examples]
            chosen = owners_folders(filed, list(to_place.values()), settings, encoding)
        else:
            taken_names = top_names(original, staying)
            chosen = new_folders(list(to_place.values()), settings, encoding, taken_names)
            chosen = _under_toolbar(
                dict(zip(to_place, chosen, strict=True)), bookmarks, first_with_address
            )
    choices = dict(zip(to_place, chosen, strict=True))

    def placed(position: int) -> PlacedLink:
        bookmark, page = bookmarks[position], pages[position]
        first = first_with_address.get(position)
        if first is None:
            return PlacedLink(bookmark, bookmark.folder, page, score=1.0)
        choice = choices[first]
        folder = bookmarks[first].folder if choice.folder is None else choice.folder
        merged_into = None if first == position else first
        score = round(choice.score, 3)
        return PlacedLink(bookmark, folder, page, score, merged_into, choice.suggestions)

    links = [placed(position) for position in range(len(bookmarks))]
    return Sorting(links, {path: path for path in staying}, texts)


def for_bookmarks(settings: JobSettings) -> JobSettings:
    """Settings that serve both jobs, without a method that only stories have."""
    return settings if settings.method in BOOKMARK_METHODS else replace(settings, method="")


def check_bookmark_settings(settings: BookmarkSettings) -> None:
    skipped_hosts(settings.skip)
    if settings.method and settings.method not in BOOKMARK_METHODS:
        raise UsageError(
            f"Unknown bookmark method {settings.method!r}. Use one of: {', '.join(BOOKMARK_METHODS)}."
        )
    if settings.file_new and settings.folders:
        raise UsageError("--file-new uses your own folders, so it cannot go with --folders.")
    if settings.file_new and (settings.method in THESIS_METHODS or settings.strategy != "direct"):
        raise UsageError(
            "--file-new compares links with your folders by the encoder or by n-grams, so it "
            "cannot go with another --method or --strategy."
        )


def _one_for_each_address(
    bookmarks: Sequence[Bookmark], first_with_address: Mapping[int, int]
) -> dict[int, Bookmark]:
    same_address = by_key((first, bookmarks[n]) for n, first in first_with_address.items())
    return {first: merged(same) for first, same in same_address.items()}


def _filed_links(bookmarks: Sequence[Bookmark], kept: Set[FolderPath]) -> dict[int, Bookmark]:
    """By position, the links that show what belongs in each of the owner's folders."""
    filed = {
        position: bookmark
        for position, bookmark in enumerate(bookmarks)
        if bookmark.takes_links and bookmark.folder not in kept
    }
    if not filed:
        raise InputError(
            "Filing loose links needs folders to file into, and this collection has none."
        )
    return filed


def topic_encoding(
    settings: BookmarkSettings, workers: Workers, encoder: Encoder | None
) -> Encoding | None:
    """None if the method needs no encoder."""
    if settings.method not in ("", DEFAULT_METHOD):
        if settings.encoder != DEFAULT_ENCODER:
            log.warning("The encoder is not used, since the method is %s.", settings.method)
        return None
    name = settings.encoder if settings.is_given("encoder") else BOOKMARK_ENCODER
    encoder = encoder or OnnxEncoder(name, "topics")
    # Asking for the fingerprint makes a missing model fail before the downloads, not after.
    return Encoding(
        encoder.fingerprint,
        partial(encode_texts, encoder=encoder, workers=workers, settings=settings),
    )


@contextmanager
def opened_encoding(
    settings: BookmarkSettings, encoder: Encoder | None
) -> Iterator[Encoding | None]:
    with open_workers(settings) as workers:
        yield topic_encoding(settings, workers, encoder)


def _under_toolbar(
    choices: Mapping[int, Choice],
    bookmarks: Sequence[Bookmark],
    first_with_address: Mapping[int, int],
) -> list[Choice]:
    """The same choices, with the toolbar's path before the folders that belong on it."""
    tops = [(choices[first].folder or UNSORTED)[0] for first in first_with_address.values()]
    bars = toolbars_of(tops, [bookmarks[position] for position in first_with_address])

    def placed(path: FolderPath) -> FolderPath:
        return bars.get(path[0], ()) + path

    return [
        Choice(
            placed(choice.folder or UNSORTED), choice.score, tuple(map(placed, choice.suggestions))
        )
        for choice in choices.values()
    ]
