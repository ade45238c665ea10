"""The HTML for browsers to import loses nothing."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Bookmark, sort_bookmarks, write_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.read.fields import root_by_name
from shluk.bookmarks.records import Collection, Root
from shluk.bookmarks.write import netscape as tree
from tests.samples import folder, link, netscape, write

text = st.text(
    st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('<>&"\n;#'), max_size=12
).map(str.strip)
word = st.text("abč <&", min_size=1, max_size=5).map(str.strip).filter(bool)
# A top folder that is called like one of a browser's own is read back as that.
folder_name = text.filter(lambda name: not root_by_name(name))
moment = st.none() | st.integers(10**9, 17 * 10**8).map(
    lambda seconds: datetime.fromtimestamp(seconds, UTC)
)
bookmarks = st.builds(
    Bookmark,
    url=st.sampled_from(
        [
            "https://a.example/?x=1&copy=2",
            "https://bücher.example/é",
            'javascript:f("<b>")',
            "https://a.example/",
        ]
    )
    | word.map("https://b.example/{}".format),
    title=text,
    note=text,
    keyword=word | st.just(""),
    icon=text,
    added=moment,
    modified=moment,
    private=st.booleans(),
    to_read=st.booleans(),
    folder=st.lists(folder_name, max_size=3).map(tuple),
    tags=st.lists(word, max_size=2, unique=True).map(tuple),
)


def rewritten(body):
    return "".join(tree.netscape(read_bookmarks(write("in.html", netscape(body)))))


def test_namesake_folders_stay_two():
    twins = folder("A", link("https://example.org/1")) + folder("A", link("https://example.org/2"))
    assert rewritten(twins).count("<H3>A</H3>") == 2


def test_the_note_of_an_entry_without_an_address_never_changes_owner(caplog):
    written = rewritten(folder("A", link("https://example.org/1"), link("", "x") + "<DD>stray"))
    assert "https://example.org/1" in written
    assert "stray" not in written
    assert "has no address" in caplog.text


@given(st.lists(bookmarks, min_size=1, max_size=8))
def test_the_written_tree_reads_back_the_same(saved):
    back = read_bookmarks(write("out.html", "".join(tree.netscape(Collection(saved))))).bookmarks
    assert sorted(back, key=repr) == sorted(saved, key=repr)


def assert_holds_everything_of(entry, saved):
    """A merged entry moves its twins' titles and keywords into its note."""
    assert saved.note in entry.note
    assert set(saved.tags) <= set(entry.tags)
    assert saved.title in entry.title + entry.note
    assert saved.keyword in entry.keyword + entry.note
    assert entry.private or not saved.private
    assert entry.to_read or not saved.to_read
    assert entry.icon or not saved.icon
    if saved.added:
        assert entry.added <= saved.added


@pytest.mark.slow
@given(st.lists(bookmarks, min_size=1, max_size=8), st.lists(bookmarks, max_size=2))
def test_no_link_or_field_is_ever_lost(free, pinned):
    toolbar = [replace(saved, folder=("Bar",), root=Root.TOOLBAR) for saved in pinned]
    result = sort_bookmarks(free + toolbar, method="ngrams", offline=True)
    backup = write_bookmarks(result, "sorted.html")
    written = read_bookmarks("sorted.html").bookmarks
    assert len(free + toolbar) == len(written) + sum(placed.merged for placed in result.links)
    assert [entry for entry in written if entry.root is Root.TOOLBAR] == toolbar
    assert sorted(read_bookmarks(backup).bookmarks, key=repr) == sorted(free + toolbar, key=repr)
    sorted_entries = [entry for entry in written if entry.root is not Root.TOOLBAR]
    for saved in free:
        (entry,) = [entry for entry in sorted_entries if entry.url == saved.url]
        assert_holds_everything_of(entry, saved)
