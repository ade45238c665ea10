"""A browser's bookmark tree, as its extension API gives it."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from shluk.bookmarks.read.fields import MAX_DEPTH, VIVALDI_SEPARATOR
from shluk.bookmarks.records import FolderPath
from shluk.errors import InputError

MOST_NODES = 200_000
_NAME = "The browser's bookmarks"


class Kind(StrEnum):
    LINK = "bookmark"
    FOLDER = "folder"
    SEPARATOR = "separator"


class Top(StrEnum):
    """The browser's own top folders, by Chrome's names for them."""

    TOOLBAR = "bookmarks-bar"
    OTHER = "other"
    MENU = "menu"
    MOBILE = "mobile"
    # An administrator's folder, or one that only some browsers have, such as a trash.
    MANAGED = "managed"


# Firefox and older Chromes tell them by id.
_TOP_OF_ID = {
    "1": Top.TOOLBAR,
    "2": Top.OTHER,
    "3": Top.MOBILE,
    "toolbar_____": Top.TOOLBAR,
    "unfiled_____": Top.OTHER,
    "menu________": Top.MENU,
    "mobile______": Top.MOBILE,
}


class Node(NamedTuple):
    id: str
    kind: Kind
    title: str
    url: str = ""
    # In milliseconds since 1970.
    added: float | None = None
    # What kind of top folder it is or lies in, and whether that one is stored in an account.
    top: Top = Top.OTHER
    syncing: bool = False

    @property
    def is_fixed(self) -> bool:
        """Firefox's saved queries and bookmarklets are tools, and have no topic.

        Chrome hides its mobile folder once that is empty, and no link could then go back.
        """
        is_tool = self.url.startswith(("place:", "javascript:"))
        return is_tool or self.top in (Top.MANAGED, Top.MOBILE)


@dataclass(frozen=True)
class Tree:
    root: str
    nodes: Mapping[str, Node]
    # For every folder.
    children: Mapping[str, Sequence[str]]

    @cached_property
    def parents(self) -> dict[str, str]:
        return {child: folder for folder, listed in self.children.items() for child in listed}

    @cached_property
    def paths(self) -> dict[str, FolderPath]:
        """For every folder, parents first, the titles from its top folder down."""
        paths: dict[str, FolderPath] = {self.root: ()}
        for node in self.below(self.root):
            if node.kind is Kind.FOLDER:
                paths[node.id] = (*paths[self.parents[node.id]], node.title)
        return paths

    @cached_property
    def folder_paths(self) -> dict[str, FolderPath]:
        """As their owner thinks of them: "Other bookmarks" and the menu are no folders of theirs.

        Spaces after its name tell a folder from an earlier namesake.
        """
        paths: dict[str, FolderPath] = {self.root: ()}
        seen: Counter[FolderPath] = Counter()
        for folder in list(self.paths)[1:]:
            node, above = self.nodes[folder], paths[self.parents[folder]]
            if folder in self.tops and node.top in (Top.OTHER, Top.MENU):
                paths[folder] = ()
                continue
            path = (*above, node.title.strip())
            paths[folder] = (*above, path[-1] + " " * seen[path])
            seen[path] += 1
        return paths

    @cached_property
    def links(self) -> list[Node]:
        return [node for node in self.below(self.root) if node.kind is Kind.LINK]

    @property
    def tops(self) -> Sequence[str]:
        return self.children[self.root]

    @property
    def stamp(self) -> str:
        """Equal for two trees only if they are the same."""
        content = [(node[:4], self.parents[node.id]) for node in self.below(self.root)]
        return hashlib.sha256(ascii(content).encode()).hexdigest()

    def below(self, folder: str) -> Iterator[Node]:
        """All that lies in it at any depth, each folder before its content."""
        waiting = list(reversed(self.children[folder]))
        while waiting:
            node = self.nodes[waiting.pop()]
            yield node
            waiting += reversed(self.children.get(node.id, ()))


def tree_from_json(root: Any) -> Tree:
    nodes: dict[str, Node] = {}
    children: dict[str, list[str]] = {}

    def read(given: Any, parent: Node | None, depth: int) -> str:
        node = _node(given, parent, is_top=depth == 1)
        if node.id in nodes:
            raise InputError(f"{_NAME}: two entries have the id {node.id!r}.")
        if depth > MAX_DEPTH or len(nodes) > MOST_NODES:
            raise InputError(
                f"{_NAME}: past the limit of {MOST_NODES:,} entries, {MAX_DEPTH} deep."
            )
        nodes[node.id] = node
        if node.kind is Kind.FOLDER:
            children[node.id] = [
                read(child, node, depth + 1) for child in given.get("children", ())
            ]
        return node.id

    tree = Tree(read(root, None, 0), nodes, children)
    if tree.root not in children or not all(top in children for top in tree.tops):
        raise InputError(f"{_NAME}: the root must hold folders only.")
    return tree


def tree_json(tree: Tree, node_id: str = "") -> dict[str, Any]:
    node = tree.nodes[node_id or tree.root]
    given = {"id": node.id, "type": node.kind, "title": node.title, "dateAdded": node.added}
    if node.kind is not Kind.FOLDER:
        return {**given, "url": node.url}
    children = [tree_json(tree, child) for child in tree.children[node.id]]
    return {**given, "folderType": node.top, "syncing": node.syncing, "children": children}


def _node(given: Any, parent: Node | None, is_top: bool) -> Node:
    if not _is_entry(given):
        place = f"in the folder {parent.title!r}" if parent else "at the root"
        raise InputError(f"{_NAME}: an entry {place} is not as a browser gives it.")
    url = given.get("url") or ""
    is_separator = given.get("type") == Kind.SEPARATOR or url == VIVALDI_SEPARATOR
    kind = Kind.SEPARATOR if is_separator else Kind.LINK if url else Kind.FOLDER
    top, syncing = (parent.top, parent.syncing) if parent else (Top.OTHER, False)
    if is_top:
        stated = given.get("folderType")
        top = Top(stated) if stated in list(Top) else _TOP_OF_ID.get(given["id"], Top.MANAGED)
        syncing = bool(given.get("syncing"))
    if given.get("unmodifiable"):
        top = Top.MANAGED
    return Node(given["id"], kind, given["title"], url, given.get("dateAdded"), top, syncing)


def _is_entry(given: Any) -> bool:
    return (
        isinstance(given, dict)
        and isinstance(given.get("id"), str)
        and given["id"] != ""
        and isinstance(given.get("title"), str)
        and isinstance(given.get("url"), str | None)
        and isinstance(given.get("dateAdded"), int | float | None)
        and isinstance(given.get("children", []), list)
    )
