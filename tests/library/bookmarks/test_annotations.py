"""What the owner has changed or deleted on a link since the last export holds."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Bookmark
from tests.library.helpers import opened

THEN = datetime(2020, 5, 17, tzinfo=UTC)
SOUP = Bookmark(
    "https://a.example/soup",
    "Soup",
    note="Add cumin\nServe hot",
    tags=("vegan", "quick"),
    keyword="s",
    added=THEN,
    to_read=True,
)
BREAD = replace(SOUP, url="https://a.example/bread", title="Bread", keyword="b")
BARE = {"note": "", "tags": (), "keyword": "", "to_read": False}


@pytest.fixture
def bookmarks():
    with opened(offline=True) as library:
        library.bookmarks.add([SOUP, BREAD])
        yield library.bookmarks


def soup_after(bookmarks, *export):
    (written,) = (link for link in bookmarks.add(export).tree.bookmarks if link.url == SOUP.url)
    return replace(written, folder=(), modified=None)


def test_after_any_exports_a_link_is_as_its_owner_left_it(bookmarks):
    lines = st.lists(st.sampled_from(["Add cumin", "Serve hot", "Freeze"]), unique=True)
    versions = st.builds(
        replace,
        st.just(SOUP),
        note=lines.map(sorted).map("\n".join),
        tags=st.sampled_from([(), ("vegan",), ("vegan", "quick"), ("winter",)]),
        keyword=st.sampled_from(["", "s", "dal"]),
        to_read=st.booleans(),
    )

    @given(versions)
    def check(version):
        assert soup_after(bookmarks, version, BREAD) == version

    check()


def test_an_export_that_cannot_hold_them_deletes_nothing_and_hides_no_later_change(
    bookmarks, caplog
):
    caplog.set_level("INFO", "shluk")
    others = [replace(BREAD, url=f"{BREAD.url}/{number}") for number in range(5)]
    bookmarks.add(others)
    bare = [replace(link, **BARE) for link in (SOUP, *others)]
    assert soup_after(bookmarks, *bare) == SOUP
    assert "lacks your tags" in caplog.text
    assert soup_after(bookmarks, *bare[:-1], replace(bare[-1], tags=("rye",))) == SOUP
    assert soup_after(bookmarks, replace(SOUP, tags=("quick",)), *others).tags == ("quick",)


def test_a_note_is_deleted_while_the_only_other_one_is_rewritten(bookmarks):
    assert soup_after(bookmarks, replace(SOUP, note=""), replace(BREAD, note="New")).note == ""


def test_two_services_with_one_address_delete_nothing_of_each_other(bookmarks):
    elsewhere = replace(SOUP, **BARE | {"tags": ("recipe",)}, added=THEN + timedelta(days=9))
    for export in (elsewhere, SOUP, elsewhere):
        assert soup_after(bookmarks, export, BREAD).tags == ("vegan", "quick", "recipe")


def test_an_older_export_takes_no_change_back(bookmarks):
    edited = replace(SOUP, tags=("winter",), modified=THEN + timedelta(days=9))
    for export in (edited, replace(SOUP, modified=THEN)):
        assert soup_after(bookmarks, export, BREAD).tags == ("winter",)


def test_a_merged_link_comes_back_unchanged_and_then_loses_what_was_deleted():
    twin = replace(SOUP, title="Dal", tags=("lentils",), keyword="d", note="Soak first")
    with opened("twins.db", offline=True) as library:
        written = soup_after(library.bookmarks, SOUP, twin)
        assert soup_after(library.bookmarks, written) == written
        edited = replace(written, tags=("vegan",), note=written.note.replace("Soak first\n", ""))
        assert soup_after(library.bookmarks, edited) == edited
