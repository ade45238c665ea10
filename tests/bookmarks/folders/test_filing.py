"""Filing loose links into the owner's folders."""

from dataclasses import replace

from shluk import Bookmark, sort_bookmarks
from shluk.bookmarks.records import Root
from tests.bookmarks.folders.helpers import LINKS


def test_file_new_uses_the_owners_folders_and_leaves_doubts_loose(model):
    owners_folders = {"code": ("Work", "Snakes"), "kitchen": ("Yum",), "plot": ("Outside",)}
    filed = [
        replace(saved, folder=path)
        for site, path in owners_folders.items()
        for saved in LINKS
        if saved.url.startswith(f"https://{site}.example/")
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
    assert [placed.folder for placed in old] == [saved.folder for saved in filed]
    assert python.folder == ("Work", "Snakes")
    assert soup.folder == ("Yum",)
    assert passport.folder == ()
    assert set(passport.suggestions) == set(owners_folders.values())
