"""The bookmarks job: read, fetch, sort or file, and build the tree to write."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from shluk.bookmarks.check import pages_of
from shluk.bookmarks.duplicates import find_duplicates, merged
from shluk.bookmarks.folders.choose import new_folders, own_folders
from shluk.bookmarks.folders.kept import free_links, kept_folders, staying_folders
from shluk.bookmarks.folders.names import Encode
from shluk.bookmarks.folders.phrases import top_words
from shluk.bookmarks.folders.texts import LinkText, link_text, with_languages
from shluk.bookmarks.folders.tree import filed_tree
from shluk.bookmarks.folders.vectors import BOOKMARK_METHODS, THESIS_METHODS
from shluk.bookmarks.read.collect import Input, listed_inputs, read_collection
from shluk.bookmarks.records import (
    Bookmark,
    BookmarkResult,
    Collection,
    Placed,
)
from shluk.encode.encoder import Encoder, OnnxEncoder, own_encoder
from shluk.encode.vectors import encode_texts
from shluk.errors import InputError, UsageError
from shluk.fetch.records import Page
from shluk.fetch.skipped import note_idle_skips, skipped_hosts
from shluk.formats.output import input_paths
from shluk.progress import log
from shluk.settings import DEFAULT_ENCODER, STORY_SETTINGS, Settings, refuse_options, with_options
from shluk.workers import Workers, open_workers

WELL_FILED = 0.6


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
    encoder, options = own_encoder(encoder, options)
    refuse_options(options, STORY_SETTINGS, "sort_bookmarks")
    settings = with_options(settings, options)
    check_bookmark_settings(settings)
    inputs = listed_inputs(inputs)
    original = read_collection(inputs, settings.columns)
    note_idle_skips(settings.skip, [bookmark.url for bookmark in original.bookmarks])
    return replace(sort_collection(original, settings, encoder), inputs=input_paths(inputs))


def sort_collection(
    original: Collection, settings: Settings, encoder: Encoder | None
) -> BookmarkResult:
    bookmarks, kept = original.bookmarks, kept_folders(original, settings.keep)
    first = free_links(bookmarks, kept, settings.file_new)
    same_address = defaultdict(list)
    for position, leader in first.items():
        same_address[leader].append(bookmarks[position])
    entries = {leader: merged(same) for leader, same in same_address.items()}
    examples = {
        n: b
        for n, b in enumerate(bookmarks)
        if settings.file_new and b.takes_links and b.folder not in kept
    }
    if settings.file_new and not examples:
        raise InputError("--file-new needs folders to file into, and this collection has none.")
    staying = staying_folders(original, kept, settings.file_new)

    with open_workers(settings) as workers:
        encode = topic_encoding(settings, workers, encoder)
        pages = pages_of(bookmarks, settings, workers)
        texts = _texts(entries | examples, pages)
        order = [n for n in texts if n in entries]
        moving = [texts[n] for n in order]
        if settings.file_new and moving:
            filed = [(texts[n], bookmarks[n].folder) for n in texts if n in examples]
            chosen = own_folders(filed, moving, settings, encode)
        else:
            chosen = new_folders(moving, settings, encode, sorted({path[0] for path in staying}))
    choices = dict(zip(order, chosen, strict=True))

    def placed(position: int) -> Placed:
        bookmark, page, leader = bookmarks[position], pages[position], first.get(position)
        if leader is None:
            return Placed(bookmark, bookmark.folder, page, 1.0)
        choice = choices[leader]
        folder = bookmarks[leader].folder if choice.folder is None else choice.folder
        into = None if leader == position else leader
        return Placed(bookmark, folder, page, round(choice.score, 3), into, choice.suggestions)

    links = tuple(map(placed, range(len(bookmarks))))
    in_folder = defaultdict(list)
    for position, text in texts.items():
        in_folder[links[position].folder].append(text)
    replaced = [bookmarks[n].folder for n in first if not bookmarks[n].loose]
    return BookmarkResult(
        links=links,
        tree=filed_tree(original, links, staying),
        original=original,
        duplicates=find_duplicates(bookmarks, pages),
        top_words={path: top_words(found) for path, found in in_folder.items()},
        method=settings.method or "encoder",
        was_well_filed=len(set(replaced)) >= 2 and len(replaced) >= WELL_FILED * len(first),
    )


def for_bookmarks(settings: Settings) -> Settings:
    """Where one set of settings serves both jobs, a story method leaves bookmarks at their default."""
    return settings if settings.method in BOOKMARK_METHODS else replace(settings, method="")


def topic_encoding(settings: Settings, workers: Workers, encoder: Encoder | None) -> Encode | None:
    if settings.method not in ("", "encoder"):
        if settings.encoder != DEFAULT_ENCODER:
            log.warning("The encoder is not used, since the method is %s.", settings.method)
        return None
    encoder = encoder or OnnxEncoder(settings.encoder, "topics")
    encoder.fingerprint  # noqa: B018 (a missing model should fail before the downloads, not after)
    return partial(encode_texts, encoder=encoder, workers=workers, settings=settings)


def check_bookmark_settings(settings: Settings) -> None:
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


def _texts(links: Mapping[int, Bookmark], pages: Sequence[Page]) -> dict[int, LinkText]:
    """By position, in an order that does not depend on the input's."""
    order = sorted(links, key=lambda n: (links[n].url, links[n].title, links[n].folder))
    return dict(
        zip(order, with_languages([link_text(links[n], pages[n]) for n in order]), strict=True)
    )
