"""A collection as nested folders."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath


@dataclass
class Node:
    folder: Folder
    children: list["Node | Bookmark"] = field(default_factory=list)

    @property
    def folders(self) -> list["Node"]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def links(self) -> list[Bookmark]:
        return [child for child in self.children if isinstance(child, Bookmark)]

    @property
    def size(self) -> int:
        return len(self.links) + sum(child.size for child in self.folders)

    def descendants(self) -> Iterator["Node"]:
        for child in self.folders:
            yield child
            yield from child.descendants()


def nested(collection: Collection, namesakes: bool = False) -> Node:
    """With `namesakes`, two folders of one name stay two, as in the input."""
    nodes: dict[FolderPath, Node] = {(): Node(Folder(()))}

    def node_of(folder: Folder) -> Node:
        if folder.path not in nodes:
            nodes[folder.path] = Node(folder)
            node_of(Folder(folder.path[:-1], folder.root)).children.append(nodes[folder.path])
        return nodes[folder.path]

    for entry in collection.entries:
        if isinstance(entry, Folder):
            if namesakes and entry.path in nodes:
                nodes = {
                    path: node
                    for path, node in nodes.items()
                    if path[: len(entry.path)] != entry.path
                }
            node_of(entry)
        else:
            node_of(Folder(entry.folder, entry.root)).children.append(entry)
    return nodes[()]
