"""The demo's links, and where a sort puts links."""

from shluk import sort_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.paths import DEMO_BOOKMARKS

LINKS = [saved for saved in read_bookmarks(DEMO_BOOKMARKS).bookmarks if not saved.root]


def folders(links, **options):
    return {
        placed.bookmark.title: placed.folder
        for placed in sort_bookmarks(links, offline=True, **options).links
    }
