"""A result for Python's users: a frame, and what a notebook shows."""

from collections import Counter
from dataclasses import replace
from typing import Any

from shluk.bookmarks.records import FOLDER_SEPARATOR, PlacedLink, SortedLinks
from shluk.bookmarks.write.files import COLUMNS, link_row
from shluk.bookmarks.write.html import BOOKMARK_TEMPLATES
from shluk.formats.write.frames import to_frame

NOTEBOOK_ROWS = 15


def frame_of(result: SortedLinks, backend: str) -> Any:
    kind = replace(result.frames, library=backend or result.frames.library)
    return to_frame(COLUMNS, map(_row, result.links), kind)


def notebook_view(result: SortedLinks) -> str:
    sizes = Counter(link.folder for link in result.links).most_common()
    return BOOKMARK_TEMPLATES.render(
        "folders_notebook.html",
        result=result,
        top=sizes[:NOTEBOOK_ROWS],
        rest=sizes[NOTEBOOK_ROWS:],
    )


def _row(link: PlacedLink) -> dict[str, Any]:
    """Folders are texts, so that a frame can be grouped by them."""
    return link_row(link) | {
        "folder": FOLDER_SEPARATOR.join(link.folder),
        "was": FOLDER_SEPARATOR.join(link.bookmark.folder),
        "status": str(link.page.status),
        "added": link.bookmark.added,
        "modified": link.bookmark.modified,
    }
