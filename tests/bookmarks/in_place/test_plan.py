import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shluk.bookmarks.in_place.arrange import Choices, arranged, chosen_moves
from shluk.bookmarks.in_place.propose import Move, Proposal
from shluk.bookmarks.in_place.tree import tree_json
from tests.bookmarks.in_place.pretend import Browser, outline, shape

NAMES = st.sampled_from(["A", "B", "C"])
CONTENT = st.lists(
    st.recursive(
        st.sampled_from(["x", "y", "z", None]),
        lambda inner: st.tuples(NAMES, st.lists(inner, max_size=4)),
        max_leaves=8,
    ),
    max_size=6,
)


def move_of(tree, link, *path):
    return Move(link.id, link.url, tree.parents[link.id], "2", path)


@st.composite
def sorts(draw):
    browser = Browser(draw(CONTENT), draw(CONTENT))
    tree = browser.tree
    moving = [link for link in tree.links if draw(st.integers(0, 3))]
    moves = [move_of(tree, link, *draw(st.lists(NAMES, max_size=2))) for link in moving]
    return browser, browser.json, tree_json(arranged(tree, moves))


@settings(max_examples=80)
@given(sorts())
def test_applying_gives_the_preview_and_undoing_the_original(sort):
    browser, before, after = sort
    links = sorted(link[:5] for link in browser.tree.links)
    assert browser.carry_out(before, after)["left_alone"] == []
    assert outline(browser.root) == outline(after)
    assert sorted(link[:5] for link in browser.tree.links) == links
    assert browser.carry_out(before, after)["steps"] == []
    assert browser.carry_out(after, before)["left_alone"] == []
    assert outline(browser.root) == outline(before)


@settings(max_examples=80)
@given(sorts(), st.lists(st.tuples(st.booleans(), st.integers(0, 8)), max_size=3), st.booleans())
def test_from_any_stop_it_can_be_finished_or_undone(sort, stops, finishes):
    browser, before, after = sort
    for is_forward, count in stops:
        browser.carry_out(*((before, after) if is_forward else (after, before)), count)
    base, target = (before, after) if finishes else (after, before)
    assert browser.carry_out(base, target)["left_alone"] == []
    assert outline(browser.root) == outline(target)


@given(sorts())
def test_undo_needs_neither_the_ids_nor_the_note_of_made_folders(sort):
    browser, before, after = sort
    browser.carry_out(before, after)
    browser.renumber()
    browser.made.clear()
    assert browser.carry_out(after, before)["left_alone"] == []
    assert shape(browser.root, "url", "dateAdded") == shape(before, "url", "dateAdded")


@given(sorts(), st.data())
def test_a_link_moved_by_hand_stays_there(sort, data):
    browser, before, after = sort
    browser.carry_out(before, after)
    browser.put(browser.entry(("Mine", [])), "2")
    mine = [link.id for link in browser.tree.links if data.draw(st.booleans())]
    for link in mine:
        browser.put(browser.take(link), "Mine")
    count = len(browser.tree.links)
    assert len(browser.carry_out(after, before)["left_alone"]) == len(mine) + 1
    assert [link["id"] for link in browser.find("Mine")[0]["children"]] == mine
    assert len(browser.tree.links) == count


@pytest.fixture
def applied():
    browser = Browser(["t1", "t2"], ["a", ("Old", ["b", "c"]), ("Empty", []), ("Half", ["d", "e"])])
    tree, before = browser.tree, browser.json
    moves = [move_of(tree, link, "New") for link in tree.links if link.title in "abcd"]
    after = tree_json(arranged(tree, moves))
    browser.carry_out(before, after)
    browser.undo = lambda: browser.carry_out(after, before)["left_alone"]
    return browser


def other(browser):
    return shape(browser.root)[1][1][1]


def test_only_a_folder_that_was_emptied_goes(applied):
    assert other(applied) == [("Empty", []), ("Half", ["e"]), ("New", ["a", "b", "c", "d"])]


def test_undo_leaves_and_lists_every_change_by_hand(applied):
    applied.put(applied.entry("fresh"), "New")
    applied.put(applied.take("t1"), "1")
    applied.take("b")
    applied.take("Half")
    applied.find("c")[0]["title"] = "see"
    assert applied.undo() == [
        "“c” was edited, and stays “see”.",
        "“fresh” was added to Other › New, and stays.",
        "“Half” was deleted, but is back for its links.",
        "“e” was deleted, and stays so.",
        "“b” was deleted, and stays so.",
    ]
    assert other(applied) == [
        "a",
        ("Old", ["see"]),
        ("Empty", []),
        ("Half", ["d"]),
        ("New", ["fresh"]),
    ]
    assert shape(applied.root)[1][0] == ("Bar", ["t2", "t1"])


def test_a_new_folder_that_was_renamed_keeps_its_links(applied):
    applied.find("New")[0]["title"] = "Mine"
    assert applied.undo() == ["“New” was edited, and stays “Mine”."]
    assert other(applied)[-1] == ("Mine", ["a", "b", "c", "d"])


def test_a_new_folder_that_was_moved_keeps_its_links(applied):
    applied.put(applied.take("New"), "1")
    assert applied.undo() == ["“New” was moved to Bar, and stays."]
    assert len(applied.find("New")[0]["children"]) == 4


def test_a_kept_folder_gains_neither_links_nor_a_namesake():
    browser = Browser([], ["a", ("Work", ["b"])])
    tree, kept = browser.tree, {browser.find("Work")[0]["id"]}
    after = arranged(tree, [move_of(tree, tree.links[0], "Work")], kept)
    assert shape(tree_json(after))[1][1][1] == [("Work", ["b"]), ("Work (sorted)", ["a"])]


def test_choices_leave_out_rename_park_and_keep():
    browser = Browser([], ["a", "b", "c", "gone", ("Work", [("Sub", ["d"])])])
    tree = browser.tree
    moves = [move_of(tree, link, "Top", "Leaf") for link in tree.links]
    a, b, c = tree.links[:3]
    proposal = Proposal(moves, [move_of(tree, link, "Parked") for link in (a, c)])
    work = browser.find("Work")[0]["id"]
    choices = Choices({b.id}, {c.id}, {work}, {("Top",): " Mine\n", ("Top", "Leaf"): " "})
    browser.take("gone")
    after = arranged(browser.tree, chosen_moves(browser.tree, proposal, choices))
    assert shape(tree_json(after))[1][1][1] == [
        "b",
        ("Work", [("Sub", ["d"])]),
        ("Mine", [("Leaf", ["a"])]),
        ("Parked", ["c"]),
    ]


def set_syncing(root, syncing):
    for top in root["children"]:
        top["syncing"] = syncing


@given(sorts(), st.booleans())
def test_undo_works_after_sync_was_turned_on_or_off(sort, was_syncing):
    browser, before, after = sort
    for root in (before, after, browser.root):
        set_syncing(root, was_syncing)
    browser.carry_out(before, after)
    set_syncing(browser.root, not was_syncing)
    assert browser.carry_out(after, before)["unfinished"] == ""
    assert outline(browser.root) == outline(before)


def test_an_undo_without_the_accounts_folders_says_so_and_works_once_they_are_back():
    browser = Browser([], ["device"])
    account = browser.entry(("Account", ["a", "b"])) | {"folderType": "other", "syncing": True}
    browser.root["children"].append(account)
    tree, before = browser.tree, browser.json
    moves = [
        Move(link.id, link.url, account["id"], account["id"], ("New",)) for link in tree.links[1:]
    ]
    after = tree_json(arranged(tree, moves))
    browser.carry_out(before, after)
    browser.take("Account")
    plan = browser.carry_out(after, before)
    assert (plan["steps"], plan["left_alone"]) == ([], [])
    assert "2 links cannot be moved" in plan["unfinished"]
    browser.root["children"].append(account)
    assert browser.carry_out(after, before)["unfinished"] == ""
    assert outline(browser.root) == outline(before)
