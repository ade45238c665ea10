"""XBEL, the XML Bookmark Exchange Language."""

from collections.abc import Iterator

from shluk.bookmarks.read.fields import below, root_by_name, saved_time
from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, LeftOut, Root
from shluk.formats.read.cells import is_true
from shluk.formats.read.xml import Element, child_text, local_name, parse_xml
from shluk.progress import log


def read(name: str, text: str) -> Collection:
    document, flaw = parse_xml(name, text)
    if flaw:
        log.warning("%s: flawed XML (%s); some links may be missing.", name, flaw)
    collection = Collection()

    def walk(parent: Element, path: FolderPath, root: Root) -> Iterator[Bookmark | Folder]:
        for node in parent.iterchildren("*"):
            if local_name(node) == "folder":
                folder = _folder(node, below(name, path, child_text(node, "title")), root)
                yield folder
                yield from walk(node, folder.path, folder.root)
                continue
            if local_name(node) == "bookmark":
                if node.get("href"):
                    yield _bookmark(node, path, root)
                else:
                    collection.left_out[LeftOut.NO_ADDRESS] += 1
            # In mended XML, later entries can end up inside an unclosed one.
            yield from walk(node, path, root)

    collection.entries += walk(document, (), Root.NONE)
    return collection


def _bookmark(node: Element, path: FolderPath, root: Root) -> Bookmark:
    return Bookmark(
        url=node.get("href"),
        title=child_text(node, "title"),
        folder=path,
        root=root,
        note=child_text(node, "desc"),
        added=saved_time(node.get("added")),
        modified=saved_time(node.get("modified")),
    )


def _folder(node: Element, path: FolderPath, parent_root: Root) -> Folder:
    if is_true(node.get("toolbar")):
        root = Root.TOOLBAR
    elif len(path) == 1:
        root = root_by_name(path[0])
    else:
        root = parent_root
    return Folder(
        path,
        root,
        note=child_text(node, "desc"),
        added=saved_time(node.get("added")),
        modified=saved_time(node.get("modified")),
    )
