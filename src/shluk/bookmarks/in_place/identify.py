"""Finding the entries of an earlier tree in the present one, though their ids may have changed."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from shluk.bookmarks.in_place.tree import Kind, Node, Tree

Key = Callable[[Node], Hashable]
# From the surest. Chrome may give out all ids anew, and an owner may edit a title or an address.
_KEYS: tuple[Key, ...] = (
    lambda node: (node.id, node.url, node.title, node.added),
    lambda node: (node.url, node.title, node.added),
    lambda node: (node.id, node.url, node.added),
    lambda node: (node.id, node.title, node.added),
    lambda node: (node.id, node.url, node.title),
)
_TOP_KEYS: tuple[Key, ...] = (
    lambda top: (top.top, top.syncing, top.id),
    lambda top: (top.top, top.syncing),
)


def present_ids(earlier: Sequence[Tree], made: Mapping[str, Node], present: Tree) -> dict[str, str]:
    """For each entry of the earlier trees that is still there, its id now.

    `made` has the folders that the extension created in the place of some of them.
    """
    found = {earlier[0].root: present.root}
    unclaimed = {node.id: node for node in present.below(present.root)}

    def match(sought: Mapping[str, Node], candidates: Iterable[Node], key: Key) -> None:
        if not (open_ones := {name: node for name, node in sought.items() if name not in found}):
            return
        waiting: dict[Hashable, deque[str]] = defaultdict(deque)
        for node in candidates:
            waiting[node.kind, key(node)].append(node.id)
        for name, node in open_ones.items():
            if same := waiting.get((node.kind, key(node))):
                found[name] = unclaimed.pop(same.popleft()).id

    known = {node.id: node for tree in earlier for node in tree.below(tree.root)} | dict(made)
    # A folder that was only planned has no date.
    dated = {
        name: node
        for name, node in known.items()
        if node.added is not None and name not in earlier[0].tops
    }
    for key in _KEYS:
        match(dated, [node for node in unclaimed.values() if node.id not in present.tops], key)
    tops = _tops_as_now(earlier[0], found, present)
    for key in _TOP_KEYS:
        match(tops, [unclaimed[top] for top in present.tops if top in unclaimed], key)
    # A folder whose creation was not noted any more, or that a later undo made again.
    for tree in earlier:
        for folder in tree.paths:
            if folder not in found and (parent := found.get(tree.parents[folder])):
                siblings = [
                    unclaimed[child] for child in present.children[parent] if child in unclaimed
                ]
                folders = (node for node in siblings if node.kind is Kind.FOLDER)
                match({folder: tree.nodes[folder]}, folders, lambda node: node.title)
    return found


def _tops_as_now(earlier: Tree, found: Mapping[str, str], present: Tree) -> dict[str, Node]:
    """The earlier top folders, each syncing or not as most links of its kind do now.

    Turning sync on or off flips that on the very same folders.
    """
    changes = Counter(
        (link.syncing, present.nodes[found[link.id]].syncing)
        for link in earlier.links
        if link.id in found
    )

    def as_now(top: Node) -> Node:
        has_flipped = changes[top.syncing, not top.syncing] > changes[top.syncing, top.syncing]
        return top._replace(syncing=not top.syncing) if has_flipped else top

    return {name: as_now(earlier.nodes[name]) for name in earlier.tops}
