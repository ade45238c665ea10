"""XBEL, the XML Bookmark Exchange Language."""

from collections.abc import Iterator

from shluk.bookmarks.read.fields import below, root_by_name, saved_time
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, LeftOut, Root
from shluk.formats.cells import is_set
from shluk.formats.xml import Element, child_text, local_name, parse_xml
from shluk.progress import log


def read(name: str, text: str) -> Collection:
    document, flaw = parse_xml(name, text)
    if flaw:
        log.warning("%s: flawed XML (%s); some links may be missing.", name, flaw)

    def walk(parent: Element, path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        for node in parent.iterchildren("*"):
            title, note = child_text(node, "title"), child_text(node, "desc")
            added, modified = saved_time(node.get("added")), saved_time(node.get("modified"))
            if local_name(node) == "bookmark" and node.get("href"):
                yield Bookmark(node.get("href"), title, path, root, note, (), added, modified)
            elif local_name(node) == "bookmark":
                collection.left_out[LeftOut.NO_ADDRESS] += 1
            if local_name(node) == "folder":
                part = (
                    Root.TOOLBAR
                    if is_set(node.get("toolbar"))
                    else root
                    if path
                    else root_by_name(title)
                )
                folder = Folder(below(name, path, title), part, note, added, modified)
                yield folder
                yield from walk(node, folder.path, part)
            else:  # in mended XML, later entries can end up inside an unclosed one
                yield from walk(node, path, root)

    collection = Collection()
    collection.entries += walk(document, (), Root.NONE)
    return collection
