"""Sorted bookmarks as lines of plain text."""

from collections.abc import Iterator

from shluk.bookmarks.records import SortedLinks, is_unsorted
from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.wording import (
    balance_line,
    own_folders_text,
    path_text,
    status_line,
    word_counts_text,
)
from shluk.progress import counted

MOST_LINKS = 10
MOST_NEW_LINKS = 30
MOST_WORDS = 5
NAME_COLUMN_WIDTH = 36
TITLE_CHARACTERS = 60


def bookmarks_lines(result: SortedLinks, with_addresses: bool = False) -> Iterator[str]:
    """The folders with their commonest words, the doubtful links, and the totals.

    `with_addresses` gives the thesis's listing: ten words with counts, then the links.
    """
    if result.was_well_filed:
        yield own_folders_text(result.links)
        yield from ("To keep yours, and file only the loose links into them, add --file-new.", "")
    yield from _folder_lines(result, with_addresses)
    yield from _doubtful_lines(result)
    yield from _new_lines(result)
    yield ""
    yield from _total_lines(result)


def _folder_lines(result: SortedLinks, with_addresses: bool) -> Iterator[str]:
    for node in nested(result.tree).descendants():
        path = node.folder.path
        indent = "  " * (len(path) - 1)
        name = f"{indent}{path_text(path[-1:])} ({node.size:,})"
        words = result.top_words.get(path, ())
        if with_addresses:
            words_text = word_counts_text(words)
        else:
            words_text = ", ".join(word for word, _ in words[:MOST_WORDS])
        yield f"{name:{NAME_COLUMN_WIDTH}} {words_text}".rstrip()
        if with_addresses:
            for link in node.links:
                yield f"    {link.url}"


def _doubtful_lines(result: SortedLinks) -> Iterator[str]:
    doubtful = [
        link
        for link in result.links
        if link.suggestions and not link.binned and not is_unsorted(link.folder)
    ]
    if not doubtful:
        return
    yield ""
    yield f"{counted(len(doubtful), 'doubtful link')} left loose:"
    for link in doubtful[:MOST_LINKS]:
        suggestions = ", ".join(map(path_text, link.suggestions))
        yield f"  {link.title[:TITLE_CHARACTERS]} – perhaps {suggestions}"


def _new_lines(result: SortedLinks) -> Iterator[str]:
    new = [link for link in result.links if link.is_new and link.is_written]
    if new:
        yield from ("", f"New in the latest export: {counted(len(new), 'link')}.")
    for link in new[:MOST_NEW_LINKS]:
        yield f"  {link.title[:TITLE_CHARACTERS]} – in {path_text(link.folder)}"
    if len(new) > MOST_NEW_LINKS:
        yield f"  … and {len(new) - MOST_NEW_LINKS:,} more, which --out FILE.json marks as new."


def _total_lines(result: SortedLinks) -> Iterator[str]:
    yield f"Links: {status_line(result) or 'none'}."
    unsorted = sum(link.is_undecided for link in result.links)
    share = unsorted / max(len(result.links), 1)
    yield f"Unsorted: {share:.0%}. Sets of duplicates: {len(result.duplicates):,}."
    yield f"Balance: {balance_line(result)}."
