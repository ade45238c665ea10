"""From placed links to the result that a caller gets."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from shluk.bookmarks.duplicates import find_duplicates
from shluk.bookmarks.folders.phrases import top_words
from shluk.bookmarks.folders.texts import LinkText, link_texts
from shluk.bookmarks.folders.tree import filed_tree
from shluk.bookmarks.records import Collection, Duplicates, FolderPath, PlacedLink, SortedLinks
from shluk.bookmarks.write import views
from shluk.buckets import by_key
from shluk.formats.write.output import input_paths


class BookmarkResult(SortedLinks):
    def __repr__(self) -> str:
        return f"<BookmarkResult: {len(self.links)} links in {len(set(self.labels))} folders>"

    def _repr_html_(self) -> str:
        return views.notebook_view(self)

    def to_frame(self, *, backend: str = "") -> Any:
        """A row for each input link, in a frame of the input's kind unless `backend` names one."""
        return views.frame_of(self, backend)


def bookmark_result(
    original: Collection,
    links: Sequence[PlacedLink],
    staying: Mapping[FolderPath, FolderPath],
    *,
    method: str,
    inputs: Iterable[object],
    texts: Mapping[int, LinkText] | None,
) -> BookmarkResult:
    """The tree to write, with duplicates and each folder's top words.

    `texts` are those that the caller has made already, by position. With None, no words are
    counted, which saves most of the time.
    """
    return BookmarkResult(
        links=tuple(links),
        tree=filed_tree(original, links, staying),
        original=original,
        duplicates=duplicates_outside_bin(links),
        top_words={} if texts is None else _words_by_folder(links, texts),
        method=method,
        inputs=input_paths(inputs),
    )


def duplicates_outside_bin(links: Sequence[PlacedLink]) -> tuple[Duplicates, ...]:
    kept = [number for number, link in enumerate(links) if not link.binned]
    found = find_duplicates([links[n].bookmark for n in kept], [links[n].page for n in kept])
    return tuple(Duplicates(same.kind, tuple(kept[n] for n in same.links)) for same in found)


def _words_by_folder(
    links: Sequence[PlacedLink], known: Mapping[int, LinkText]
) -> dict[FolderPath, tuple[tuple[str, int], ...]]:
    others = {
        position: link.bookmark
        for position, link in enumerate(links)
        if position not in known and link.is_written
    }
    texts = {**known, **link_texts(others, [link.page for link in links])}
    in_folder = by_key((links[position].folder, text) for position, text in texts.items())
    return {path: top_words(found) for path, found in in_folder.items()}
