"""The demo's links in a library. They are known by their addresses, which exist nowhere else."""

from dataclasses import replace

from shluk.bookmarks.read.documents import read_bookmarks
from shluk.bookmarks.records import Collection, Folder, is_within
from shluk.library.store import articles, bookmark_edits, bookmarks
from shluk.library.store.file import LibraryFile
from shluk.paths import DEMO_BOOKMARKS


def is_replaced_by(file: LibraryFile, known: Collection, export: Collection) -> bool:
    """Whether the library has the demo and no other links, and the export is a real one."""
    if not known.entries or not export.bookmarks or not articles.invented(file):
        return False
    sample = _urls_of(read_bookmarks(DEMO_BOOKMARKS))
    return _urls_of(known) <= sample and sample.isdisjoint(_urls_of(export))


def _urls_of(collection: Collection) -> set[str]:
    return {link.url for link in collection.bookmarks}


def remove_links(file: LibraryFile) -> int:
    """Drop its links, and its folders unless other links were in them. Returns how many links."""
    saved, sample = bookmarks.load(file), read_bookmarks(DEMO_BOOKMARKS)
    urls = _urls_of(sample)
    kept = [n for n, link in enumerate(saved.links) if link.bookmark.url not in urls]
    if len(kept) == len(saved.links):
        return 0
    position_of: dict[int | None, int] = {old: new for new, old in enumerate(kept)}
    links = [
        replace(link, merged_into=position_of.get(link.merged_into))
        for link in map(saved.links.__getitem__, kept)
    ]
    unused = {entry.path for entry in sample.entries if isinstance(entry, Folder)}
    for folder in {link.bookmark.folder for link in links}:
        unused = {path for path in unused if not is_within(folder, path)}
    entries = [
        entry
        for entry in saved.original.entries
        if (entry.path not in unused if isinstance(entry, Folder) else entry.url not in urls)
    ]
    bookmark_edits.forget_edits(file)  # or an undo would bring them back
    bookmarks.save(file, replace(saved, original=Collection(entries), links=links))
    return len(saved.links) - len(links)
