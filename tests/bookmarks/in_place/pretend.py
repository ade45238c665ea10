"""A browser's bookmarks in memory, as strict as the real ones."""

import copy
import itertools

from shluk.bookmarks.in_place import messages
from shluk.bookmarks.in_place.tree import tree_from_json


class Browser:
    def __init__(self, toolbar=(), other=()):
        """A link is its title, a separator None, and a folder a pair of its title and content."""
        self._ids, self.made = itertools.count(10), {}
        tops = [("1", "Bar", toolbar), ("2", "Other", other)]
        self.root = {"id": "0", "title": "", "children": []}
        for name, title, content in tops:
            children = list(map(self.entry, content))
            self.root["children"].append({"id": name, "title": title, "children": children})

    def entry(self, given):
        number = next(self._ids)
        entry = {"id": str(number), "title": "", "dateAdded": 1_600_000_000_000 + number}
        if given is None:
            return entry | {"type": "separator", "url": "data:"}
        if isinstance(given, str):
            return entry | {"title": given, "url": f"https://example.org/{given}"}
        return entry | {"title": given[0], "children": list(map(self.entry, given[1]))}

    def entries(self, folder=None):
        """Each with its folder."""
        folder = folder or self.root
        for child in folder.get("children", ()):
            yield child, folder
            yield from self.entries(child)

    def find(self, name):
        """By id or title."""
        return next(pair for pair in self.entries() if name in (pair[0]["id"], pair[0]["title"]))

    @property
    def json(self):
        return copy.deepcopy(self.root)

    @property
    def tree(self):
        return tree_from_json(self.root)

    def take(self, name):
        entry, folder = self.find(name)
        folder["children"].remove(entry)
        return entry

    def put(self, entry, folder, index=None):
        children = self.find(folder)[0]["children"]
        assert index is None or index <= len(children)
        children.insert(len(children) if index is None else index, entry)

    def renumber(self):
        for entry, folder in self.entries():
            if folder is not self.root:
                entry["id"] = str(int(entry["id"]) + 1)
        next(self._ids)

    def carry_out(self, base, target, most_steps=None):
        message = {"base": base, "target": target, "tree": self.json, "made": self.made}
        plan = messages.steps_json(message)
        for step in plan["steps"][:most_steps]:
            self._do(step)
        return plan

    def _do(self, step):
        if step["do"] == "create":
            entry = self.entry((step["title"], []))
            self.made[step["id"]] = dict(entry)
        else:
            assert self.find(step["id"])[1]["id"] == step["from"]
            entry = self.take(step["id"])
            assert not entry.get("children")
        if step["do"] != "remove":
            folder = step["to"]["parentId"]
            folder = self.made.get(folder, {"id": folder})["id"]
            assert folder != step.get("from")
            self.put(entry, folder, step["to"].get("index"))


def shape(entry, *kept):
    """As `Browser` takes it or, with `kept`, with those fields of each link."""
    if "children" in entry:
        return entry["title"], [shape(child, *kept) for child in entry["children"]]
    return tuple(entry.get(name) for name in kept) if kept else entry["title"] or None


def outline(root):
    """All that must survive: the order, the folders' names, and each link's id, address and date."""
    return shape(root, "id", "title", "url", "dateAdded")
