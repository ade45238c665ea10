"""Making the change between two trees in the present one, around what was changed by hand.

Applying, resuming and undoing are all this one merge, so none depends on how far another came.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from shluk.bookmarks.in_place.collection import with_subfolders
from shluk.bookmarks.in_place.identify import present_ids
from shluk.bookmarks.in_place.tree import Kind, Node, Tree
from shluk.bookmarks.write.wording import path_text

# Before the id that a folder had, while the present tree lacks it.
ABSENT = "absent "


@dataclass(frozen=True)
class Outcome:
    wanted: Tree
    # A line for each change by hand.
    left_alone: Sequence[str]
    # By the title of a top folder that the browser does not show now, the links that wait for it.
    waiting: Mapping[str, int]


def carried_over(base: Tree, target: Tree, present: Tree, made: Mapping[str, Node]) -> Outcome:
    """`made` has the folders that earlier steps created, by their ids in those steps."""
    created = {name.removeprefix(ABSENT): node for name, node in made.items()}
    ids = present_ids([base, target], created, present)
    base, target = _with_ids(base, ids), _with_ids(target, ids)

    adopted = _adopted_folders(base, target, present)
    moving, waiting = set(), Counter[str]()
    for link in target.links:
        source, top = base.parents.get(link.id), _top_of(link.id, target)
        if source == target.parents[link.id]:
            continue
        if top not in present.nodes:
            # An account's top folders go when its owner signs out, and cannot be created.
            waiting[target.nodes[top].title] += 1
        elif source and present.parents.get(link.id) == source and source not in adopted:
            moving.add(link.id)
    leftovers = base.paths.keys() - target.paths.keys() - adopted
    wanted = _without_empty(_with_moves(present, target, moving), leftovers)
    return Outcome(wanted, list(_changes_by_hand(base, target, present, wanted)), waiting)


def _adopted_folders(base: Tree, target: Tree, present: Tree) -> set[str]:
    """Those that the change would remove, but their owner has moved or renamed, with their content."""
    changed = (
        folder
        for folder in base.paths.keys() & present.paths.keys() - target.paths.keys()
        if present.parents[folder] != base.parents[folder]
        or present.nodes[folder].title != base.nodes[folder].title
    )
    return with_subfolders(present, changed)


def _top_of(name: str, tree: Tree) -> str:
    while tree.parents[name] != tree.root:
        name = tree.parents[name]
    return name


def _with_ids(tree: Tree, ids: Mapping[str, str]) -> Tree:
    new = {name: ids.get(name, ABSENT + name) for name in tree.nodes}
    nodes = {
        new[name]: node if new[name] == name else node._replace(id=new[name])
        for name, node in tree.nodes.items()
    }
    children = {
        new[name]: [new[child] for child in listed] for name, listed in tree.children.items()
    }
    return Tree(new[tree.root], nodes, children)


def _with_moves(present: Tree, target: Tree, moving: Set[str]) -> Tree:
    nodes, arriving = dict(present.nodes), set(moving)
    for link in moving:
        folder = target.parents[link]
        while folder not in nodes:
            nodes[folder] = target.nodes[folder]
            arriving.add(folder)
            folder = target.parents[folder]
    children = {
        name: _merged(
            [child for child in present.children.get(name, ()) if child not in moving],
            target.children.get(name, ()),
            arriving,
        )
        for name, node in nodes.items()
        if node.kind is Kind.FOLDER
    }
    return Tree(present.root, nodes, children)


def _merged(staying: Sequence[str], order: Sequence[str], arriving: Set[str]) -> list[str]:
    """What stays keeps its order. An arrival follows the one that it follows in `order`."""
    followers, anchors, last = defaultdict(list), set(staying), ""
    for child in order:
        if child in arriving:
            followers[last].append(child)
        elif child in anchors:
            last = child
    return [*followers[""], *(entry for child in staying for entry in (child, *followers[child]))]


def _without_empty(tree: Tree, folders: Set[str]) -> Tree:
    nodes, children = dict(tree.nodes), dict(tree.children)
    for folder in reversed(tree.paths):
        if folder not in folders or children[folder]:
            continue
        parent = tree.parents[folder]
        children[parent] = [child for child in children[parent] if child != folder]
        del nodes[folder], children[folder]
    return Tree(tree.root, nodes, children)


def _changes_by_hand(base: Tree, target: Tree, present: Tree, wanted: Tree) -> Iterator[str]:
    for node in present.below(present.root):
        parent, known = present.parents[node.id], base.nodes.get(node.id, target.nodes.get(node.id))
        if parent == present.root:
            continue
        if known is None:
            yield f"{_name(node)} was added to {path_text(present.paths[parent])}, and stays."
            continue
        if parent not in (base.parents.get(node.id), target.parents.get(node.id)):
            yield f"{_name(node)} was moved to {path_text(present.paths[parent])}, and stays."
        if (node.title, node.url) != (known.title, known.url):
            yield f"{_name(known)} was edited, and stays {_name(node)}."
    for node in base.below(base.root):
        is_missing = node.id in target.nodes and node.id not in present.nodes
        if is_missing and _top_of(node.id, base) in present.nodes:
            fate = "but is back for its links" if node.id in wanted.nodes else "and stays so"
            yield f"{_name(node)} was deleted, {fate}."


def _name(node: Node) -> str:
    return "A separator" if node.kind is Kind.SEPARATOR else f"“{node.title or node.url}”"
