"""A collection as nested folders."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from shluk.bookmarks.records import Bookmark, Collection, Folder, FolderPath, is_within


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
        """The number of links in it, at any depth."""
        return len(self.links) + sum(child.size for child in self.folders)

    def descendants(self) -> Iterator["Node"]:
        for child in self.folders:
            yield child
            yield from child.descendants()


def nested(collection: Collection, namesakes: bool = False) -> Node:
    """The root of the collection's tree. With `namesakes`, two folders of one name stay two."""
    nodes: dict[FolderPath, Node] = {(): Node(Folder(()))}

    def node_of(folder: Folder) -> Node:
        """The folder's node, made along with any missing ancestors if it is new."""
        if folder.path not in nodes:
            nodes[folder.path] = Node(folder)
            parent = node_of(Folder(folder.path[:-1], folder.root))
            parent.children.append(nodes[folder.path])
        return nodes[folder.path]

    for entry in collection.entries:
        if isinstance(entry, Folder):
            if namesakes and entry.path in nodes:
                # The earlier folder stays in the tree, but later entries no longer find it.
                nodes = {
                    path: node for path, node in nodes.items() if not is_within(path, entry.path)
                }
            node_of(entry)
        else:
            node_of(Folder(entry.folder, entry.root)).children.append(entry)
    return nodes[()]
