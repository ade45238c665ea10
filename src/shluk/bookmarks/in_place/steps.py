"""The calls that turn a browser's tree into the wanted one."""

from collections.abc import Iterator
from typing import Any

from shluk.bookmarks.in_place.tree import Tree

Step = dict[str, Any]


def steps_between(present: Tree, wanted: Tree) -> list[Step]:
    """Links move, and folders are created and removed. What stays in a folder keeps its order.

    So no entry moves within its folder, for which the two browsers count an index differently.
    """
    gone: set[str] = set()
    steps = [step for folder in wanted.paths for step in _filling(folder, present, wanted, gone)]
    emptied = (folder for folder in reversed(present.paths) if folder not in wanted.nodes)
    return steps + [_about(folder, present, "remove") for folder in emptied]


def _filling(folder: str, present: Tree, wanted: Tree, gone: set[str]) -> Iterator[Step]:
    """`gone` has the links that earlier steps took from their folders, and gains those of these."""
    there = [child for child in present.children.get(folder, ()) if child not in gone]
    positions = {child: position for position, child in enumerate(there)}
    passed = arrived = 0
    for child in wanted.children[folder]:
        if child in positions:
            passed = positions[child] + 1
            continue
        place: Step = {"parentId": folder}
        if passed < len(there):
            place["index"] = passed + arrived
        arrived += 1
        if child in present.nodes:
            gone.add(child)
            yield {**_about(child, present, "move"), "to": place}
        else:
            yield {"do": "create", "id": child, "title": wanted.nodes[child].title, "to": place}


def _about(name: str, present: Tree, action: str) -> Step:
    """With what the extension checks before it acts."""
    return {"do": action, "id": name, "url": present.nodes[name].url, "from": present.parents[name]}
