"""The demo's links, and where a sort puts links."""

from shluk import sort_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.paths import DEMO_BOOKMARKS

LINKS = [each for each in read_bookmarks(DEMO_BOOKMARKS).bookmarks if not each.root]


def folders(links, **options):
    return {
        each.bookmark.title: each.folder
        for each in sort_bookmarks(links, offline=True, **options).links
    }
