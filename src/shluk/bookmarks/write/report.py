"""The report to read: a treemap, the tree, dead links and duplicates."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shluk.bookmarks.records import SortedLinks
from shluk.bookmarks.write.html import BOOKMARK_TEMPLATES
from shluk.bookmarks.write.nesting import Node, nested
from shluk.formats.write.charts import COLOURS, Box, treemap

CANVAS = Box(0, 0, 1000, 480)
# In the canvas's units: the smallest tile that gets a label, and the width of a letter.
LEAST_WIDTH, LEAST_HEIGHT, LETTER_WIDTH = 45, 38, 7.5


@dataclass(frozen=True)
class Tile:
    node: Node
    box: Box
    # The style class of its top folder's colour.
    shade: str

    @property
    def letters(self) -> int:
        """How long a label it has room for."""
        has_room = self.box.width > LEAST_WIDTH and self.box.height > LEAST_HEIGHT
        return int(self.box.width / LETTER_WIDTH) if has_room else 0


def report_page(result: SortedLinks) -> str:
    tree = nested(result.tree)
    return BOOKMARK_TEMPLATES.render(
        "bookmarks_report.html",
        result=result,
        tree=tree,
        canvas=CANVAS,
        tiles=list(_tiles(tree)),
        link_at={link.url: link for link in reversed(result.links)},
    )


def _tiles(tree: Node) -> Iterator[Tile]:
    """For each top folder, a tile for its own links and one for each subfolder."""
    for number, (top, area) in enumerate(treemap(_by_size(tree.folders), CANVAS)):
        direct = [(top, len(top.links))] if top.links else []
        for node, box in treemap(direct + _by_size(top.folders), area):
            yield Tile(node, box, f"c{number % COLOURS}")


def _by_size(nodes: Iterable[Node]) -> list[tuple[Node, int]]:
    return sorted(((node, node.size) for node in nodes if node.size), key=lambda pair: -pair[1])
