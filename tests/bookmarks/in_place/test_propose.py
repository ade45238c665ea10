import time

import pytest

from shluk.bookmarks.in_place.offer import offer_for, saved_by_hand
from shluk.bookmarks.in_place.propose import DEAD, DUPLICATES, PARKED, Wishes, propose
from shluk.bookmarks.in_place.tree import tree_from_json
from shluk.bookmarks.settings import BookmarkSettings
from shluk.errors import InputError
from tests.bookmarks.in_place.pretend import Browser

SETTINGS = BookmarkSettings(method="ngrams", offline=True)
BREAD = [f"sourdough bread {word}" for word in ("recipe", "starter", "baking", "flour")]
PYTHON = [f"python library {word}" for word in ("tutorial", "typing", "testing", "docs")]


def moved(browser, wishes=None, **options):
    tree = browser.tree
    proposal = propose(tree, wishes or Wishes(), SETTINGS.with_options(options), None)
    return {tree.nodes[move.link].title: move for move in proposal.moves}


def test_visible_kept_parked_and_managed_links_stay():
    browser = Browser(
        ["bar", ("1", ["tool"])], [*BREAD, *PYTHON, ("Work", ["job"]), (PARKED, ["dead"])]
    )
    browser.root["children"] += [
        browser.entry(("Company", ["rule"])) | {"unmodifiable": "managed"},
        browser.entry(("Trash", ["junk"])),
    ]
    kept = [browser.find("Work")[0]["id"]]
    assert moved(browser, Wishes(kept)).keys() == {*BREAD, *PYTHON, "tool"}


def test_what_lies_under_a_toolbar_is_sorted_under_that_toolbar():
    browser = Browser(["bar", ("1", BREAD)], ["loose"])
    account = browser.entry(("Bar", [("2", PYTHON)])) | {
        "folderType": "bookmarks-bar",
        "syncing": True,
    }
    browser.root["children"].append(account)
    moves = moved(browser, folders=2)
    assert {title: moves[title].into for title in (*BREAD, *PYTHON)} == {
        **dict.fromkeys(BREAD, "1"),
        **dict.fromkeys(PYTHON, account["id"]),
    }
    assert moves["loose"].into == "1"
    assert {len(move.path) for move in moves.values()} == {1}


def test_no_link_passes_between_the_account_and_the_device():
    browser = Browser([], BREAD)
    account = browser.entry(("Account", PYTHON)) | {"folderType": "other", "syncing": True}
    browser.root["children"].append(account)
    assert {title: move.into for title, move in moved(browser).items()} == {
        **dict.fromkeys(BREAD, "2"),
        **dict.fromkeys(PYTHON, account["id"]),
    }


def test_loose_links_are_filed_into_existing_folders():
    browser = Browser([("Code", PYTHON[1:])], [("Food", BREAD[1:]), PYTHON[0], BREAD[0]])
    found = {
        title: (browser.find(move.into)[0]["title"], move.path)
        for title, move in moved(browser, file_new=True).items()
    }
    assert found == {PYTHON[0]: ("Code", ()), BREAD[0]: ("Food", ())}


def test_dead_links_and_spare_copies_can_be_parked(server):
    browser = Browser(["twice"], ["twice", "dead", ("Food", ["copy"]), "copy"])
    for entry, _ in browser.entries():
        if "url" in entry:
            entry["url"] = server.url(f"/{entry['title']}")
    for name in ("twice", "copy"):
        server.serve(f"/{name}", f"<title>{name}</title>")
    options = {"offline": False, "allow_private": True, "fetch": {"host_interval_seconds": 0}}
    tree = browser.tree
    parkable = propose(tree, Wishes(), SETTINGS.with_options(options), None).parkable
    assert {(tree.nodes[move.link].title, move.source, move.path) for move in parkable} == {
        ("dead", "2", DEAD),
        ("twice", "2", DUPLICATES),
        ("copy", "2", DUPLICATES),
    }


def test_a_tree_without_free_links_is_explained():
    with pytest.raises(InputError, match="in sight on the toolbar"):
        moved(Browser(BREAD))


def test_only_a_single_fresh_link_counts_as_saved_by_hand():
    browser, now = Browser([], ["a", "b", ("F", [])]), time.time() * 1000
    a, b, folder = browser.find("2")[0]["children"]
    a["dateAdded"] = folder["dateAdded"] = now - 2000
    assert saved_by_hand(browser.tree, [a["id"]], now).title == "a"
    for created in ([a["id"], b["id"]], [b["id"]], [folder["id"]], ["deleted"], []):
        assert saved_by_hand(browser.tree, created, now) is None


@pytest.mark.parametrize(("saved_in", "may_file"), [("2", True), ("1", False), ("Code", False)])
def test_a_new_link_is_offered_its_folder_and_only_a_loose_one_filed(saved_in, may_file):
    browser = Browser([], [("Code", PYTHON), ("Food", BREAD[1:]), "another loose one"])
    browser.put(entry := browser.entry(BREAD[0]), saved_in)
    tree, food = browser.tree, browser.find("Food")[0]["id"]
    offer = offer_for(tree, tree.nodes[entry["id"]], [], SETTINGS, None)
    assert (offer.folders, offer.may_file) == ([food], may_file)
    browser.put(browser.take(entry["id"]), food)
    assert offer_for(browser.tree, tree.nodes[entry["id"]], [], SETTINGS, None) is None


@pytest.mark.parametrize(
    "root",
    [
        None,
        {"id": "0", "title": "", "url": "https://example.org/"},
        {"id": "0", "title": "", "children": [{"id": "0", "title": ""}]},
        {"id": "0", "title": "", "children": [{"id": "1", "title": 5}]},
    ],
)
def test_a_malformed_tree_is_refused(root):
    with pytest.raises(InputError, match="The browser's bookmarks"):
        tree_from_json(root)


def test_folders_of_one_name_are_told_apart():
    browser = Browser([], [("Misc", BREAD), ("Misc", PYTHON[1:]), PYTHON[0]])
    first, second, _ = browser.find("2")[0]["children"]
    assert moved(browser, Wishes([first["id"]])).keys() == set(PYTHON)
    assert moved(browser, file_new=True)[PYTHON[0]].into == second["id"]
