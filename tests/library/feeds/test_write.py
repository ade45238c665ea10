"""The Atom and OPML that a library writes."""

from pathlib import Path

from lxml import etree

from shluk import write_stories
from shluk.library.feeds.write import opml
from tests.library.helpers import opened
from tests.samples import news, write


def atom_ids(result):
    write_stories(result, "out.atom")
    return [element.text for element in etree.parse("out.atom").iter("{*}id")]


def test_atom_ids_differ_between_libraries_and_watch_lists():
    found = []
    for name in ("one.db", "two.db"):
        with opened(name) as library:
            library.add(news("ariane"))
            found += atom_ids(library.stories())
            for watch_list in ("a", "b"):
                library.save_search(watch_list, "Ariane")
                found += atom_ids(library.watched_stories(watch_list))
    assert len(found) >= 12
    assert len(set(found)) == len(found)


def test_atom_ids_last_when_a_library_is_moved():
    with opened() as library:
        library.add(news("ariane"))
        library.save_search("rockets", "Ariane")
        before = atom_ids(library.watched_stories("rockets"))
    assert len(before) >= 2
    with opened(Path("library.db").rename("moved.db")) as library:
        assert atom_ids(library.watched_stories("rockets")) == before


def test_opml_has_a_head_and_keeps_groups_side_by_side():
    outline = '<outline text="{}"><outline xmlUrl="https://example.org/feed"/></outline>'
    source = write(
        "in.opml", f"<opml><body>{outline.format('A')}{outline.format('B')}</body></opml>"
    )
    with opened(offline=True) as library:
        library.add(source)
        root = etree.fromstring("".join(opml(library.feeds())).encode())
    assert [child.tag for child in root] == ["head", "body"]
    assert [(group.get("text"), len(group)) for group in root[1]] == [("A", 1), ("B", 1)]
