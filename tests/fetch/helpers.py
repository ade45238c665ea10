"""Checking links as a sort does."""

from shluk import Bookmark, load_settings
from shluk.bookmarks.check import check_links
from shluk.workers import open_workers
from tests.samples import FAST

QUICK = {"method": "ngrams", "allow_private": True, "fetch": FAST}


def fetched(*links, fetch=(), **options):
    settings = load_settings(**{"allow_private": True, **options}, fetch=FAST | dict(fetch))
    with open_workers(settings) as workers:
        return check_links(
            [link if isinstance(link, Bookmark) else Bookmark(link) for link in links],
            settings,
            workers,
        )
