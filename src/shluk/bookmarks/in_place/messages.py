"""What the extension sends and is told, as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from shluk.bookmarks.in_place.arrange import (
    Choices,
    arranged,
    chosen_moves,
    is_possible,
    move_order,
)
from shluk.bookmarks.in_place.carry_over import carried_over
from shluk.bookmarks.in_place.collection import whole_collection
from shluk.bookmarks.in_place.offer import Offer
from shluk.bookmarks.in_place.propose import Move, Proposal
from shluk.bookmarks.in_place.steps import steps_between
from shluk.bookmarks.in_place.tree import Kind, Node, Tree, tree_from_json, tree_json
from shluk.bookmarks.write.netscape import netscape
from shluk.bookmarks.write.wording import path_text
from shluk.errors import InputError
from shluk.progress import counted
from shluk.text.addresses import is_web

Json = dict[str, Any]


def texts_in(message: Json, name: str) -> list[str]:
    given = message.get(name, [])
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise InputError(f"The request's {name} must be a list of texts.")
    return given


def proposal_json(tree: Tree, proposal: Proposal) -> Json:
    """With the moves by their folders too, as the owner sees them."""

    def described(move: Move) -> Json:
        title, source = tree.nodes[move.link].title or move.url, tree.paths[move.source]
        return {**vars(move), "title": title, "was": path_text(source)}

    groups: Json = {"children": {}}
    by_name = sorted(proposal.moves, key=lambda move: _group_order(tree, move))
    for move in by_name:
        level = groups["children"].setdefault(
            move.into, _group(path_text(tree.paths[move.into]), None)
        )
        for depth, name in enumerate(move.path, 1):
            level = level["children"].setdefault(name, _group(name, move.path[:depth]))
        level["moves"].append(described(move))
    return {
        "moves": [list(vars(move).values()) for move in proposal.moves],
        "parkable": list(map(described, proposal.parkable)),
        "groups": _listed(groups)["children"],
    }


def preview_json(message: Json) -> Json:
    tree = tree_from_json(message.get("tree"))
    with _reading("proposal"):
        proposal = Proposal(
            [_move(*values) for values in message["moves"]],
            [
                _move(*(entry[name] for name in Move.__dataclass_fields__))
                for entry in message["parkable"]
            ],
        )
        names = {tuple(map(str, path)): str(name) for path, name in message.get("names", [])}
    kept = frozenset(texts_in(message, "kept"))
    skipped, parked = (frozenset(texts_in(message, name)) for name in ("skipped", "parked"))
    moves = chosen_moves(tree, proposal, Choices(skipped, parked, kept, names))
    after = arranged(tree, moves, kept)
    moved = sum(after.parents[link.id] != tree.parents[link.id] for link in tree.links)
    outdated = sum(not is_possible(tree, move) for move in proposal.moves)
    return {
        "after": tree_json(after),
        "steps": steps_between(tree, after),
        "backup": "".join(netscape(whole_collection(tree))),
        "summary": _summary(tree, after, moved, outdated),
    }


def steps_json(message: Json) -> Json:
    base, target, present = (tree_from_json(message.get(n)) for n in ("base", "target", "tree"))
    with _reading("made"):
        made = {
            name: Node(
                str(made["id"]), Kind.FOLDER, str(made["title"]), added=float(made["dateAdded"])
            )
            for name, made in message.get("made", {}).items()
        }
    outcome = carried_over(base, target, present, made)
    return {
        "steps": steps_between(present, outcome.wanted),
        "left_alone": outcome.left_alone,
        "unfinished": " ".join(
            f"{counted(count, 'link')} cannot be moved, since the browser does not show “{top}” now."
            for top, count in outcome.waiting.items()
        ),
    }


def offer_json(tree: Tree, offer: Offer | None) -> Json | None:
    def folder(name: str) -> Json:
        return {"id": name, "name": path_text(tree.folder_paths[name] or tree.paths[name])}

    if not offer:
        return None
    return {
        **link_json(tree, offer.link),
        "source": folder(offer.source),
        "folders": list(map(folder, offer.folders)),
        "may_file": offer.may_file,
    }


def link_json(tree: Tree, link: Node) -> Json:
    return {
        "id": link.id,
        "title": link.title or link.url,
        "url": link.url,
        "folder": path_text(tree.paths[tree.parents[link.id]]),
        "is_web": is_web(link.url),
    }


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        yield
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"The request's {part} is not as the extension sends it.") from error


def _move(link: str, url: str, source: str, into: str, path: Iterable[str], reason: str) -> Move:
    return Move(str(link), str(url), str(source), str(into), tuple(map(str, path)), str(reason))


def _group(name: str, path: Sequence[str] | None) -> Json:
    """Only one with a path can be renamed: the others exist."""
    return {"name": name, "path": path, "children": {}, "moves": []}


def _listed(group: Json) -> Json:
    return {**group, "children": list(map(_listed, group["children"].values()))}


def _group_order(tree: Tree, move: Move) -> tuple[object, ...]:
    return tree.paths[move.into], move_order(move, tree.nodes[move.link])


def _summary(before: Tree, after: Tree, moved: int, outdated: int) -> str:
    new = counted(len(after.paths.keys() - before.paths.keys()), "new folder")
    emptied = counted(len(before.paths.keys() - after.paths.keys()), "emptied folder")
    text = (
        f"To move: {moved:,} of {counted(len(before.links), 'link')}. {new}, {emptied} to remove."
    )
    if outdated:
        text += f" Left out, as changed since the sort: {counted(outdated, 'link')}."
    return text
