"""The owner's edits of a library's bookmarks, and undoing them."""

from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Bookmark, ShlukError
from shluk.bookmarks.records import Collection, Folder, Root
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.wording import balance, balance_line
from shluk.errors import UsageError
from tests.library.helpers import opened
from tests.samples import page
from tests.web_client import client_of, finished

THEN = datetime(2020, 5, 17, tzinfo=UTC)
BAR, FOOD, WORK = ("Bar",), ("Food",), ("Work",)
TREE = Collection(
    [
        Folder(BAR, Root.TOOLBAR, added=THEN),
        Bookmark("https://a.example/mail", "Mail", BAR, Root.TOOLBAR),
        Bookmark("https://a.example/soup", "Soup on the bar", BAR, Root.TOOLBAR),
        Folder(FOOD, added=THEN),
        Bookmark("https://a.example/soup", "Soup", FOOD, added=THEN),
        Bookmark("https://a.example/bread", "Bread", FOOD),
        Folder((*FOOD, "Empty"), added=THEN),
        Folder(WORK),
        Bookmark("https://a.example/tax", "Tax", WORK),
    ]
)


@pytest.fixture
def bookmarks():
    with opened(offline=True, file_new=True) as library:
        library.bookmarks.add(TREE)
        yield library.bookmarks


def tree_of(bookmarks):
    return bookmarks.result(with_words=False).tree


def html_of(bookmarks):
    return "".join(netscape(tree_of(bookmarks)))


def test_a_rename_changes_nothing_but_the_name(bookmarks):
    before = html_of(bookmarks)
    bookmarks.move_folder(FOOD, ("Yum",), merge=False)
    bookmarks.move_folder(BAR, ("Quick",), merge=False)
    bookmarks.move_folder(("Yum", "Empty"), ("Yum", "Void"), merge=False)
    assert html_of(bookmarks) == before.replace("Food", "Yum").replace(">Bar<", ">Quick<").replace(
        "Empty", "Void"
    )


def test_an_empty_folder_can_be_merged_away(bookmarks):
    bookmarks.move_folder((*FOOD, "Empty"), WORK)
    assert html_of(bookmarks).count("<H3") == 3


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("rename", {"folder": '["Food"]', "name": "work"}, "already"),
        ("merge", {"folder": '["Food"]', "to": ""}, "Choose a folder"),
        ("nest", {"folder": '["Food"]'}, "Choose a folder"),
        ("move", {"link": "2", "to": ""}, "Choose a folder"),
        ("merge", {"folder": '["Bar"]', "to": '["Food"]'}, "toolbar"),
    ],
)
def test_a_slip_is_refused(bookmarks, path, fields, cause):
    before = html_of(bookmarks)
    assert (
        cause in client_of("library.db").post(f"/api/bookmarks/{path}", data=fields).json["error"]
    )
    assert html_of(bookmarks) == before


def test_an_unticked_copy_stays_and_the_page_is_the_same(bookmarks):
    back = "/bookmarks/review?page=2"
    answer = client_of("library.db").post(
        "/api/bookmarks/move", data={"link": 2, "new": "Dead", "back": back}
    )
    assert answer.json["location"] == back
    assert [link.folder for link in bookmarks.result().links[1:3]] == [BAR, ("Dead",)]


def test_the_bin_is_in_the_balance_and_outlasts_an_export(bookmarks):
    bookmarks.remove(["https://a.example/tax"])
    result = bookmarks.add(TREE)
    assert balance_line(result).endswith("4 written + 0 merged duplicates + 1 in the bin")
    assert bookmarks.search("Tax") == []
    bookmarks.restore([4])
    assert tree_of(bookmarks) == TREE


def test_one_of_duplicates_is_kept(bookmarks):
    assert "in Bar" in client_of("library.db").get("/bookmarks/review").text
    bookmarks.keep_one([2])
    assert [link.title for link in bookmarks.result().links if link.binned] == ["Soup on the bar"]
    assert bookmarks.result().duplicates == ()


def test_a_wrong_upload_and_starting_over_are_undone_after_a_restart(bookmarks, run):
    bookmarks.add(Bookmark("https://b.example/", "Wrong"))
    run("bookmarks", "--library", "library.db", "--start-over")
    assert bookmarks.result().links == ()
    for _ in range(2):
        run("bookmarks", "--library", "library.db", "--undo")
    assert tree_of(bookmarks) == TREE


def test_an_undo_from_a_stale_page_is_refused(bookmarks):
    (shown,) = bookmarks.edits()
    bookmarks.remove([0])
    with pytest.raises(UsageError, match="no longer the last"):
        bookmarks.undo(shown.number)


def test_any_edits_lose_nothing_and_are_undone_step_by_step(bookmarks):
    paths = st.sampled_from([BAR, FOOD, WORK, (*FOOD, "Empty"), ("New",), (*WORK, "Food"), ()])
    numbers = st.lists(st.integers(0, 4), min_size=1, max_size=2)
    edits = st.one_of(
        st.tuples(st.just("move"), numbers, paths),
        st.tuples(st.just("move_folder"), paths, paths),
        st.tuples(st.sampled_from(["remove", "restore", "keep", "keep_one"]), numbers),
        st.tuples(st.just("start_over")),
    )

    @given(st.lists(edits, max_size=5))
    def check(steps):
        states = [bookmarks.result(with_words=False)]
        for name, *arguments in steps:
            with suppress(ShlukError):
                getattr(bookmarks, name)(*arguments)
            if len(bookmarks.edits()) > len(states):
                states.append(bookmarks.result(with_words=False))
            counts = balance(states[-1])
            assert 2 * counts["in"] == sum(counts.values())
        for state in reversed(states[:-1]):
            bookmarks.undo()
            assert bookmarks.result(with_words=False) == state

    check()


def test_a_check_asks_again_and_says_what_it_did(server):
    address = server.serve("/a", page("Bread"))
    with opened(allow_private=True) as library:
        library.bookmarks.add(
            [Bookmark(address, "Bread"), Bookmark("file:///a", "Notes")], download=False
        )
    client = client_of("library.db", settings=library.settings)
    assert "not been checked yet" in client.get("/bookmarks/review").text
    for dead in (0, 1):
        client.post("/api/bookmarks/check")
        assert f"Checked 1 of 2 links just now: {dead} dead" in finished(client)[-1]
        server.serve("/a", status=404)
    assert "; checked " in client.get("/bookmarks/review").text
