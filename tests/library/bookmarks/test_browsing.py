"""A page's counts, which come from the store, are those of the whole collection."""

import random

import pytest

from shluk.bookmarks.write.nesting import nested
from shluk.bookmarks.write.wording import balance
from tests.library.helpers import opened
from tests.samples import DEMO_BOOKMARKS


@pytest.mark.parametrize("seed", range(3))
def test_the_overview_and_the_lists_agree_with_the_whole_after_any_edits(seed):
    draw = random.Random(seed)
    with opened(offline=True) as library:
        bookmarks = library.bookmarks
        result = bookmarks.add(DEMO_BOOKMARKS)
        for _ in range(6):
            chosen = [link.id for link in draw.sample(result.links, 4)]
            if draw.random() < 0.4:
                bookmarks.remove(chosen)
            else:
                bookmarks.move(
                    chosen, draw.choice([(), ("Mine",), ("Mine", "Later"), ("Unsorted",)])
                )
            result, overview = bookmarks.result(with_words=False), bookmarks.overview()
            sizes = {node.folder.path: node.size for node in nested(result.tree).descendants()}
            shown = [node.folder.path for node in overview.tree.descendants()]
            assert {path: overview.within[path] for path in shown} == sizes
            assert overview.balance == balance(result)
            assert overview.undecided == sum(link.is_undecided for link in result.links)
            mine = [link for link in result.links if link.is_written and link.folder == ("Mine",)]
            listed = bookmarks.links_with([link.id for link in bookmarks.listed("", ("Mine",))])
            assert listed == sorted(mine, key=lambda link: link.title.casefold())
