"""From a proposal and its owner's choices to the wanted tree."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from shluk.bookmarks.in_place.collection import with_subfolders
from shluk.bookmarks.in_place.propose import PARKED, Move, Proposal
from shluk.bookmarks.in_place.tree import Kind, Node, Tree
from shluk.bookmarks.records import UNSORTED, FolderPath
from shluk.text.clean import one_line


@dataclass(frozen=True)
class Choices:
    # The ids of links that stay, of links that are parked, and of folders that stay as they are.
    skipped: Set[str] = frozenset()
    parked: Set[str] = frozenset()
    kept: Set[str] = frozenset()
    # Another last name for a proposed path.
    names: Mapping[FolderPath, str] = field(default_factory=dict)


def chosen_moves(tree: Tree, proposal: Proposal, choices: Choices) -> list[Move]:
    """Without those of links that have been moved, changed or deleted since."""
    moves = {move.link: move for move in proposal.moves if move.link not in choices.skipped}
    moves |= {move.link: move for move in proposal.parkable if move.link in choices.parked}
    kept = with_subfolders(tree, choices.kept)
    return [
        replace(move, path=_renamed(move.path, choices.names))
        for move in moves.values()
        if is_possible(tree, move) and kept.isdisjoint((move.source, move.into))
    ]


def is_possible(tree: Tree, move: Move) -> bool:
    link, into = tree.nodes.get(move.link), tree.nodes.get(move.into)
    if not link or not into or link.is_fixed or into.is_fixed or link.syncing != into.syncing:
        return False
    is_in_place = (link.kind, link.url, tree.parents.get(link.id)) == (
        Kind.LINK,
        move.url,
        move.source,
    )
    return is_in_place and move.into in tree.paths and move.into != tree.root


def arranged(tree: Tree, moves: Sequence[Move], kept: Set[str] = frozenset()) -> Tree:
    """What stays keeps its order. After it come new folders, by name, and then moved links."""
    nodes, children = dict(tree.nodes), {key: list(listed) for key, listed in tree.children.items()}
    closed = with_subfolders(tree, kept)
    named = {
        (tree.parents[folder], path[-1]): folder
        for folder, path in reversed(tree.paths.items())
        if path and folder not in closed and not nodes[folder].is_fixed
    }
    taken = {
        (tree.parents.get(folder_id), nodes[folder_id].title) for folder_id in closed
    } - named.keys()

    def folder_at(parent: str, path: FolderPath) -> str:
        for wanted in path:
            name = f"{wanted} (sorted)" if (parent, wanted) in taken else wanted
            if (parent, name) not in named:
                # No browser's ids have a space.
                new = named[parent, name] = f"new folder {len(nodes)}"
                nodes[new] = nodes[parent]._replace(id=new, title=name, added=None)
                children[new] = []
                children[parent].append(new)
            parent = named[parent, name]
        return parent

    ordered = sorted(moves, key=lambda move: move_order(move, nodes[move.link]))
    targets = {move.link: folder_at(move.into, move.path) for move in ordered}
    moving = {link: folder for link, folder in targets.items() if folder != tree.parents[link]}
    for folder in {tree.parents[link] for link in moving}:
        children[folder] = [child for child in children[folder] if child not in moving]
    for link, folder in moving.items():
        children[folder].append(link)
    for folder in reversed(tree.paths):
        was_emptied = tree.children[folder] and not children[folder]
        if was_emptied and len(tree.paths[folder]) > 1:
            children[tree.parents[folder]].remove(folder)
            del nodes[folder], children[folder]
    return Tree(tree.root, nodes, children)


def _renamed(path: FolderPath, names: Mapping[FolderPath, str]) -> FolderPath:
    return tuple(one_line(names.get(path[: n + 1], "")) or name for n, name in enumerate(path))


def move_order(move: Move, link: Node) -> tuple[object, ...]:
    last = move.path[:1] == (PARKED,), move.path == UNSORTED
    return *last, [name.casefold() for name in move.path], link.title.casefold(), link.url
