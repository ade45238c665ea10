"""The HTML for browsers to import loses nothing."""

from dataclasses import replace
from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st

from shluk import Bookmark, sort_bookmarks, write_bookmarks
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Collection, Root
from shluk.bookmarks.write import netscape as tree
from tests.samples import folder, link, netscape, write

text = st.text(
    st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from('<>&"\n;#'), max_size=12
).map(str.strip)
word = st.text("abč <&", min_size=1, max_size=5).map(str.strip).filter(bool)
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
    folder=st.lists(text, max_size=3).map(tuple),
    tags=st.lists(word, max_size=2, unique=True).map(tuple),
)


def test_namesake_folders_stay_two_and_a_note_never_changes_owner(caplog):
    twins = folder("A", link("https://example.org/1"), link("", "x") + "<DD>stray") + folder(
        "A", link("https://example.org/2")
    )
    written = "".join(tree.netscape(read_bookmarks(write("in.html", netscape(twins)))))
    assert written.count("<H3>A</H3>") == 2 and "stray" not in written
    assert "has no address" in caplog.text


@given(st.lists(bookmarks, min_size=1, max_size=8))
def test_the_written_tree_reads_back_the_same(saved):
    back = read_bookmarks(write("out.html", "".join(tree.netscape(Collection(saved))))).bookmarks
    assert sorted(back, key=repr) == sorted(saved, key=repr)


@given(st.lists(bookmarks, min_size=1, max_size=8), st.lists(bookmarks, max_size=2))
def test_no_link_or_field_is_ever_lost(free, pinned):
    toolbar = [replace(b, folder=("Bar",), root=Root.TOOLBAR) for b in pinned]
    result = sort_bookmarks(free + toolbar, method="ngrams", offline=True)
    before = write_bookmarks(result, "sorted.html")
    written = read_bookmarks("sorted.html").bookmarks
    assert len(free + toolbar) == len(written) + sum(each.merged for each in result.links)
    assert [b for b in written if b.root is Root.TOOLBAR] == toolbar
    assert sorted(read_bookmarks(before).bookmarks, key=repr) == sorted(free + toolbar, key=repr)
    for saved in free:
        (entry,) = [b for b in written if b.url == saved.url and b.root is not Root.TOOLBAR]
        assert saved.note in entry.note and set(saved.tags) <= set(entry.tags)
        assert (
            saved.title in entry.title + entry.note and saved.keyword in entry.keyword + entry.note
        )
        assert (
            entry.private >= saved.private
            and entry.to_read >= saved.to_read
            and bool(entry.icon) >= bool(saved.icon)
        )
        assert not saved.added or entry.added <= saved.added
