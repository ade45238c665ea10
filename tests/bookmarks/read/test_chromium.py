"""The bookmark file of the Chromium family."""

import json

from shluk.bookmarks.read.documents import read_bookmarks
from tests.samples import FILES, write


def node(title, **more):
    return {"type": "url", "name": title, "url": f"https://example.org/{title}", **more}


def test_operas_own_roots_are_walked():
    found = read_bookmarks(FILES / "opera.json").bookmarks
    assert {saved.url.rpartition("/")[2]: saved.folder for saved in found} == {
        "trains": ("Bookmarks bar",),
        "weather": ("Speed Dial",),
        "apples": ("Unsorted bookmarks",),
        "soup": ("My folders", "Recipes"),
    }


def test_any_root_is_read_and_the_trash_is_only_counted():
    vivaldi = node("kept", meta_info={"Description": "Mine", "Nickname": "k"})
    separator = node("---", url="http://bookmark.placeholder.url/")
    roots = {
        "workspaces": [{"type": "workspace", "name": "Work", "children": [vivaldi, separator]}],
        "trash": {"name": "Trash", "children": [node("a")]},
        "custom_root": {
            "trash": {"name": "Koš", "children": [{"name": "F", "children": [node("b")]}]}
        },
        "sync_transaction_version": "7",
    }
    found = read_bookmarks(write("Bookmarks", json.dumps({"roots": roots})))
    assert [
        (bookmark.title, bookmark.folder, bookmark.note, bookmark.keyword)
        for bookmark in found.bookmarks
    ] == [("kept", ("Work",), "Mine", "k")]
    assert found.left_out == {"in the trash": 2}
