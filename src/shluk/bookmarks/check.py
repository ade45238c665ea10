"""The page behind each link: whether it is alive, and what it says."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from shluk.bookmarks.records import Bookmark
from shluk.fetch.pages import fetch_pages, withheld
from shluk.fetch.records import Page
from shluk.fetch.skipped import skipped_hosts
from shluk.settings import Settings
from shluk.text.addresses import request_form, same_page_key
from shluk.workers import Workers

# The same text behind this many different pages is a wall or a portal, whatever it says.
WALL_ADDRESSES = 4


def pages_of(bookmarks: Sequence[Bookmark], settings: Settings, workers: Workers) -> list[Page]:
    private = {request_form(bookmark.url) for bookmark in bookmarks if bookmark.private}
    skipped = skipped_hosts(settings.skip)
    held = [
        withheld(b.url, skipped, bool(private) and request_form(b.url) in private)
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
