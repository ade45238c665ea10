"""The page behind each link: whether it is alive, and what it says."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from shluk.bookmarks.records import Bookmark
from shluk.fetch.pages import pages_at
from shluk.fetch.records import Page
from shluk.settings import SharedSettings
from shluk.text.addresses import same_page_key
from shluk.workers import Workers

# The same text behind this many different pages is a wall or a portal, whatever it says.
WALL_ADDRESSES = 4


def check_links(
    bookmarks: Sequence[Bookmark], settings: SharedSettings, workers: Workers
) -> list[Page]:
    """A page for each link, without the text that many different links share."""
    urls = [bookmark.url for bookmark in bookmarks]
    private = [bookmark.url for bookmark in bookmarks if bookmark.private]
    pages = pages_at(urls, settings, workers, private=private)
    walls = _walls(bookmarks, pages)
    return [
        replace(page, title="", headings="", text="", description="")
        if page.digest in walls
        else page
        for page in pages
    ]


def _walls(bookmarks: Sequence[Bookmark], pages: Sequence[Page]) -> set[str]:
    """The digests of texts that came back for many links with other titles and addresses."""
    titles, addresses = defaultdict(set), defaultdict(set)
    for bookmark, page in zip(bookmarks, pages, strict=True):
        if page.digest:
            titles[page.digest].add(bookmark.title or bookmark.url)
            addresses[page.digest].add(same_page_key(bookmark.url).partition("?")[0])
    return {
        digest
        for digest in titles
        if min(len(titles[digest]), len(addresses[digest])) >= WALL_ADDRESSES
    }
