"""The library's tree goes into a browser, and comes back in a later export."""

from dataclasses import replace

import pytest

from shluk import Bookmark
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Root
from shluk.bookmarks.write.files import write_bookmarks
from tests.firefox import running_firefox
from tests.library.helpers import opened
from tests.web_client import client_of

TITLES = {"Cooking": ["Lentil soup", "Lentil stew"], "Trains": ["Night train", "Train map"]}
OLD = [
    Bookmark(f"https://a.example/{title.replace(' ', '-')}", title, (folder,))
    for folder, titles in TITLES.items()
    for title in titles
]


@pytest.fixture
def bookmarks():
    with opened(offline=True, file_new=True) as library:
        library.bookmarks.add(OLD)
        yield library.bookmarks


def places(bookmarks):
    return {link.title: link.folder for link in bookmarks.result(with_words=False).links}


def under(wrapper, links, root=Root.NONE):
    return [replace(link, folder=wrapper + link.folder, root=root) for link in links]


@pytest.mark.parametrize("keeps_old_tree", [True, False])
@pytest.mark.parametrize(
    ("wrapper", "root"),
    [
        (("Bookmarks bar", "Imported"), Root.TOOLBAR),
        (("Lišta záložek", "Importováno (1)"), Root.TOOLBAR),
        (("Bookmarks Menu",), Root.NONE),
    ],
)
def test_edits_made_since_the_download_survive_its_return(bookmarks, wrapper, root, keeps_old_tree):
    bookmarks.move_folder(("Cooking",), ("Food",))
    downloaded = bookmarks.result().tree.bookmarks
    bookmarks.move_folder(("Food",), ("Home", "Yum"))
    before = places(bookmarks)
    new = Bookmark("https://b.example/", "Zzz", ("Food", "Sweet"))
    result = bookmarks.add(
        (OLD if keeps_old_tree else []) + under(wrapper, [*downloaded, new], root)
    )
    assert places(bookmarks) == before | {"Zzz": ("Home", "Yum", "Sweet")}
    assert [link.title for link in result.links if link.is_new] == ["Zzz"]


def test_a_folder_that_the_owner_put_into_another_is_followed(bookmarks):
    bookmarks.add([*under(("Home",), OLD[:2]), *OLD[2:]])
    assert places(bookmarks)["Lentil soup"] == ("Home", "Cooking")


def test_a_move_back_is_followed(bookmarks):
    for folder in ("Later", "Cooking", "Later"):
        bookmarks.add([replace(OLD[0], folder=(folder,)), *OLD[1:]])
        assert places(bookmarks)["Lentil soup"] == (folder,)


def test_the_first_export_never_undoes_an_edit(bookmarks):
    bookmarks.move_folder(("Cooking",), ("Food",))
    before = places(bookmarks)
    for export in (bookmarks.result().tree, OLD):
        bookmarks.add(export)
    assert places(bookmarks) == before


def test_new_links_are_shown_with_where_they_went(bookmarks, run):
    bookmarks.add(Bookmark("https://b.example/", "Lentil salad"))
    assert "Lentil salad – in Cooking" in run("bookmarks", "--library", "library.db").stdout
    assert "Lentil salad" in client_of("library.db").get("/bookmarks?view=new").text


def test_what_a_later_export_writes_on_a_link_is_searchable(bookmarks):
    bookmarks.add(replace(OLD[0], title="Dal", tags=("vegan",), note="Add cumin"))
    for query in ("dal", "vegan", "cumin -stew"):
        assert [link.title for link in bookmarks.search(query)] == ["Dal"]


@pytest.mark.slow
def test_a_round_trip_through_firefoxs_own_import_and_export(bookmarks, tmp_path):
    bookmarks.add(Bookmark("https://a.example/mail", "Mail", ("Bookmarks bar",), Root.TOOLBAR))
    bookmarks.move_folder(("Cooking",), ("Food",))
    write_bookmarks(bookmarks.result(), "sorted.html")
    bookmarks.move_folder(("Food",), ("Yum",))
    before = places(bookmarks)
    with running_firefox(tmp_path) as firefox:
        firefox.as_browser(
            """const { BookmarkHTMLUtils } = ChromeUtils.importESModule("resource://gre/modules/BookmarkHTMLUtils.sys.mjs");
            await PlacesUtils.bookmarks.eraseEverything();
            for (const file of values[0]) await BookmarkHTMLUtils.importFromFile(file);
            const [food] = await PlacesUtils.bookmarks.search({ title: "Food" });
            await PlacesUtils.bookmarks.insert({ parentGuid: food.guid, url: "https://b.example/", title: "Zzz" });
            await BookmarkHTMLUtils.exportToFile(values[1]);""",
            [str(tmp_path / name) for name in ("sorted.before.html", "sorted.html")],
            str(tmp_path / "back.html"),
        )
    assert len(read_bookmarks("back.html").bookmarks) == 2 * len(before) + 1
    bookmarks.add("back.html")
    assert places(bookmarks) == before | {"Zzz": ("Yum",)}
