"""Sorted bookmarks as lines of plain text."""

from collections.abc import Iterator

from shluk.bookmarks.records import UNSORTED, BookmarkResult
from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.wording import balance_line, path_text, status_line
from shluk.progress import counted

MOST_LINKS = 10


def bookmarks_lines(result: BookmarkResult, with_addresses: bool = False) -> Iterator[str]:
    """`with_addresses` gives the thesis's listing: ten words with counts, then the links."""
    for node in nested(result.tree).descendants():
        path, words = node.folder.path, result.top_words.get(node.folder.path, ())
        name = f"{'  ' * (len(path) - 1)}{path[-1] or '(no name)'} ({node.size:,})"
        shown = (
            [f"{word} {count}" for word, count in words]
            if with_addresses
            else [w for w, _ in words[:5]]
        )
        yield f"{name:36} {', '.join(shown)}".rstrip()
        yield from (f"    {link.url}" for link in node.links if with_addresses)
    doubtful = [link for link in result.links if link.suggestions and link.folder != UNSORTED]
    if doubtful:
        yield from ["", f"{counted(len(doubtful), 'doubtful link')} left loose:"]
        for link in doubtful[:MOST_LINKS]:
            yield f"  {link.title[:60]} – perhaps {', '.join(map(path_text, link.suggestions))}"
    unsorted = sum(link.folder == UNSORTED for link in result.links)
    yield ""
    yield f"Links: {status_line(result)}."
    share = unsorted / max(len(result.links), 1)
    yield f"Unsorted: {share:.0%}. Sets of duplicates: {len(result.duplicates):,}."
    yield f"Balance: {balance_line(result)}."
    if result.was_well_filed:
        yield "Most links were filed already. --file-new keeps your folders and files only loose links."
