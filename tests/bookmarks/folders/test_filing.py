"""Filing loose links into the owner's folders."""

from dataclasses import replace

from shluk import Bookmark, sort_bookmarks
from shluk.bookmarks.records import Root
from tests.bookmarks.folders.helpers import LINKS


def test_file_new_uses_the_owners_folders_and_leaves_doubts_loose(model):
    own = {"code": ("Work", "Snakes"), "kitchen": ("Yum",), "plot": ("Outside",)}
    filed = [
        replace(b, folder=own[host])
        for b in LINKS
        if (host := b.url.split("/")[2].removesuffix(".example")) in own
    ]
    loose = [
        Bookmark(
            "https://1.2/a",
            "Python decorators and closures",
            folder=("Other bookmarks",),
            root=Root.OTHER,
        ),
        Bookmark("https://1.2/b", "Mushroom soup recipe"),
        Bookmark("https://1.2/c", "Renewing a passport"),
    ]
    *old, python, soup, passport = sort_bookmarks(filed + loose, file_new=True, offline=True).links
    assert all(each.folder == each.bookmark.folder for each in old)
    assert (python.folder, soup.folder, passport.folder) == (("Work", "Snakes"), ("Yum",), ())
    assert set(passport.suggestions) == set(own.values())
