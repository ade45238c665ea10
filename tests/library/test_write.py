"""The Atom and OPML that a library writes."""

from pathlib import Path

from lxml import etree

from shluk import write_stories
from shluk.library.write import opml
from tests.library.helpers import opened
from tests.samples import news, write


def atom_ids(result):
    write_stories(result, "out.atom")
    return [each.text for each in etree.parse("out.atom").iter("{*}id")]


def test_atom_ids_differ_between_libraries_and_watch_lists_and_last():
    found = []
    for name in ("one.db", "two.db"):
        with opened(name) as library:
            library.add(news("ariane"))
            for watch_list in ("a", "b"):
                library.save_search(watch_list, "Ariane")
            found += [
                atom_ids(library.stories()),
                *(atom_ids(library.watched_stories(n)) for n in "ab"),
            ]
    every = [each for ids in found for each in ids]
    assert len(set(every)) == len(every) >= 12
    Path("two.db").rename("moved.db")
    with opened("moved.db") as library:
        assert atom_ids(library.watched_stories("b")) == found[-1]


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
