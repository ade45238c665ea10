"""Links and folders have lasting ids, so an old page acts on what it shows, or is refused."""

import re
import sqlite3
from contextlib import closing

import pytest

from shluk import Bookmark
from tests.library.helpers import opened
from tests.web_client import client_of

LINKS = [
    Bookmark(f"https://a.example/{title}", title, (folder,))
    for folder, titles in {"Food": ["Bread", "Soup"], "Work": ["Tax"]}.items()
    for title in titles
]


@pytest.fixture
def bookmarks():
    with opened(offline=True, file_new=True) as library:
        library.bookmarks.add(LINKS)
        yield library.bookmarks


@pytest.fixture
def tab(bookmarks):
    """What a page of the folder Food would send for each link and folder, by its name."""
    page = client_of("library.db").get("/bookmarks", query_string={"folder": '["Food"]'}).text
    found = re.findall(
        r'value="(\w+)" aria-label="Choose: (\w+)"|<option value="(\w+)">(\w+)<', page
    )
    return {title or name: link or folder for link, title, folder, name in found}


def post(action, **fields):
    return client_of("library.db").post(f"/api/bookmarks/{action}", data=fields)


def places(bookmarks):
    return {link.title: "bin" if link.binned else link.folder for link in bookmarks.result().links}


@pytest.mark.parametrize("replace_collection", ["start_over", "undo"])
def test_a_tick_in_a_tab_of_an_earlier_collection_is_refused(bookmarks, tab, replace_collection):
    getattr(bookmarks, replace_collection)()
    bookmarks.add(LINKS[::-1])
    before = places(bookmarks)
    assert post("remove", link=tab["Bread"]).status_code == 404
    assert post("remove", link=[0, tab["Bread"]]).status_code == 404
    assert post("move", link=0, to=tab["Work"]).status_code == 404
    assert places(bookmarks) == before
    assert post("remove", link=0).json["message"] == "Put “Tax” in the bin."


def test_ids_outlast_a_later_export_and_starting_over_that_is_undone(bookmarks, tab):
    bookmarks.add([Bookmark("https://a.example/new", "Apples", ("Food",)), *LINKS])
    bookmarks.start_over()
    bookmarks.undo()
    post("move", link=tab["Soup"], to=tab["Work"])
    assert places(bookmarks) == {
        "Bread": ("Food",),
        "Soup": ("Work",),
        "Tax": ("Work",),
        "Apples": ("Food",),
    }


def test_a_folder_that_another_tab_has_renamed_is_not_made_again(bookmarks, tab):
    bookmarks.move_folder(("Work",), ("Home", "Office"))
    assert "is now Home › Office" in post("move", link=tab["Soup"], to='["Work"]').json["error"]
    post("move", link=tab["Soup"], to=tab["Work"])
    assert places(bookmarks)["Soup"] == ("Home", "Office")
    bookmarks.move_folder(("Home", "Office"), ("Food",))
    assert "no longer there" in post("move", link=tab["Soup"], to=tab["Work"]).json["error"]


def test_the_api_gives_each_links_number_and_id(bookmarks, tab):
    client = client_of("library.db")
    (found,) = client.get("/api/bookmarks?q=soup").json["links"]
    whole = client.get("/api/bookmarks").json
    assert (found["number"], found["id"], whole["links"][1]["id"]) == (1, tab["Soup"], tab["Soup"])
    assert [folder["id"] for folder in whole["folders"]] == [tab["Food"], tab["Work"]]


def test_an_edit_reads_and_writes_only_what_it_changes(bookmarks):
    with closing(sqlite3.connect("library.db")) as db, db:
        db.execute("UPDATE links SET saved = 'damaged' WHERE url LIKE '%Tax'")
    bookmarks.move([0], ("Work",))
    bookmarks.move_folder(("Food",), ("Yum",))
    bookmarks.remove([1])
    for _ in range(3):
        bookmarks.undo()
    with closing(sqlite3.connect("library.db")) as db:
        assert db.execute("SELECT url FROM links WHERE saved = 'damaged'").fetchall() == [
            (LINKS[2].url,)
        ]
