"""An export's folders as the library knows them, without what a browser's import has put around them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

from shluk.bookmarks.records import Bookmark, FolderPath, Root, is_within
from shluk.text.spelling import fold

# As in "Bookmarks bar › Imported".
DEEPEST_WRAPPER = 3
# What browsers call that folder has these letters in most languages.
IMPORTED = "import"


def unwrapped(
    export: Sequence[Bookmark],
    past_folders: Mapping[str, Set[FolderPath]],
    present: Mapping[FolderPath, Root],
) -> list[Bookmark]:
    """`present` are the library's folders, whose toolbar may have another name than the browser's."""
    wrappers = sorted(_wrappers(export, past_folders), key=len, reverse=True)
    library_tops = {root: path for path, root in present.items() if root and len(path) == 1}

    def plain(link: Bookmark) -> Bookmark:
        if link.folder in past_folders.get(link.url, ()):
            return link
        if wrapper := next((path for path in wrappers if is_within(link.folder, path)), None):
            folder = link.folder[len(wrapper) :]
            return replace(link, folder=folder, root=present.get(folder[:1], Root.NONE))
        if link.root in library_tops and link.folder[:1] not in present:
            return replace(link, folder=library_tops[link.root] + link.folder[1:])
        return link

    return list(map(plain, export))


def _wrappers(
    export: Sequence[Bookmark], past_folders: Mapping[str, Set[FolderPath]]
) -> set[FolderPath]:
    """The folders below which most known links lie just as they once did in the library.

    The owner may have moved a folder or two into a new one. So it must be named like an import, or
    hold several folders and most of the collection.
    """
    known, as_before, tops = Counter[FolderPath](), Counter[FolderPath](), defaultdict(set)
    for link in export:
        past = past_folders.get(link.url, set())
        for depth in range(1, min(len(link.folder), DEEPEST_WRAPPER) + 1):
            outer, inner = link.folder[:depth], link.folder[depth:]
            if past and link.folder not in past:
                known[outer] += 1
                if inner in past and (inner or IMPORTED in fold(outer[-1])):
                    as_before[outer] += 1
                    tops[outer].add(inner[:1])
    return {
        outer
        for outer, count in as_before.items()
        if 2 * count >= known[outer]
        and (
            IMPORTED in fold(outer[-1]) or (2 * count > len(past_folders) and len(tops[outer]) > 1)
        )
    }
