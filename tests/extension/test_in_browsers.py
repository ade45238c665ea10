"""The extension, loaded into real browsers, with a real `shluk serve`."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from shluk.bookmarks.in_place.tree import tree_from_json
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.paths import DEMO_BOOKMARKS
from tests.bookmarks.in_place.pretend import outline, shape
from tests.extension import browsers
from tests.web.browsing import App

pytestmark = pytest.mark.slow
HOSTILE = '<img src=x onerror=alert(1)> & "sourdough" bread'
LINKS = [
    {"title": link.title, "url": link.url}
    for link in read_bookmarks(DEMO_BOOKMARKS).bookmarks
    if link.url.startswith("http")
]
TOOLBAR = [LINKS[0], {"title": "Daily", "children": LINKS[1:3]}]
OTHER = [
    *LINKS[3:20],
    {"title": "Work", "children": LINKS[20:23]},
    {"title": "Pile", "children": [*LINKS[23:40], {"title": "Deeper", "children": LINKS[40:]}]},
    {"title": "Empty", "children": []},
    {"title": HOSTILE, "url": "https://bread.example/?a=1&b=2"},
    LINKS[1],
]
# The tab freezes before this move, as if it had been closed there.
STOP_AT_MOVE = """
const move = chrome.bookmarks.move;
let left = values[0];
chrome.bookmarks.move = (...given) => {
  if (left--) return move(...given);
  document.title = "stopped";
  return new Promise(() => {});
};
"""
PREVIEWED = """
const all = await chrome.storage.local.get(null);
return JSON.parse(all[`trees ${all.sorts.at(-1).time}`]).after;
"""
EMPTY_MOBILE_FOLDER = """
const [before] = await chrome.bookmarks.getTree();
for (const link of await chrome.bookmarks.getChildren("3")) await chrome.bookmarks.move(link.id, {parentId: "2"});
const [after] = await chrome.bookmarks.getTree();
const sorts = [{time: 1, state: "applied", backup: "backup.html", made: {}}];
await chrome.storage.local.set({sorts, "trees 1": JSON.stringify({before, after})});
"""
OFFER = "return (await chrome.storage.session.get('offer')).offer"


@pytest.fixture
def app(library):
    running = App(library.path)
    yield running
    running.stop()


@pytest.fixture(params=[browsers.chromium, browsers.firefox], ids=["chromium", "firefox"])
def start(request, run, tmp_path):
    run("extension")
    return partial(request.param, tmp_path / "shluk-extension", tmp_path)


def prepare(tab, app, library):
    tab.fill(tab.toolbar, TOOLBAR)
    tab.fill(tab.other, OTHER)
    tab.reopen()
    assert tab.pair(f"{app.port}-{library.browsers.pair()}") == ""


def folder(root, *path):
    for name in path:
        root = next(node for node in root["children"] if name in (node["id"], node["title"]))
    return root


def links_of(root):
    return sorted(link[:5] for link in tree_from_json(root).links)


def place_of(tab, title):
    tree = tree_from_json(tab.tree())
    return next(tree.paths[tree.parents[link.id]][1:] for link in tree.links if link.title == title)


def label(text):
    return f"[aria-label={json.dumps(text, ensure_ascii=False)}]"


def test_apply_gives_the_preview_and_undo_the_original_after_a_restart(
    start, app, library, tmp_path
):
    with start() as tab:
        prepare(tab, app, library)
        before = tab.tree()
        tab.click(label("Keep Work"))
        tab.click(label("Keep Daily"))
        assert tab.press("#sort") == ""
        assert tab.tree() == before
        tab.run("for (const part of document.querySelectorAll('#moves details')) part.open = true")
        tab.click("#moves li li " + label("Move into Astronomy"))
        tab.click("#moves li li:has(> " + label("Move into Recipes") + ") summary")
        tab.type(label("Name for Recipes"), "<b>Kuchyně</b>")
        tab.click(label("Park Duplicates"))
        tab.until("return document.querySelector('#after').textContent.includes('Parked by')")
        assert not tab.run("return document.querySelectorAll('main img, .panes b').length")
        assert tab.press("#apply") == ""
        after = tab.tree()
        assert outline(after) == outline(tab.run(PREVIEWED)) != outline(before)
        assert links_of(after) == links_of(before)
        for untouched in ([tab.toolbar], [tab.other, "Work"], [tab.other, "Empty"]):
            assert outline(folder(after, *untouched)) == outline(folder(before, *untouched))
        assert place_of(tab, HOSTILE)[-1] == "<b>Kuchyně</b>"
        assert "Astronomy" not in str(tree_from_json(after).paths)
        assert len(folder(after, tab.other, "Parked by shluk", "Duplicates")["children"]) >= 1
        assert tab.faults == []
        (backup,) = (tmp_path / "downloads").iterdir()
        saved = read_bookmarks(backup).bookmarks
        assert [link.url for link in saved] == [link.url for link in tree_from_json(before).links]
    with start() as tab:
        assert tab.press("#undo") == ""
        assert tab.text("#result") == "Undone."
        assert outline(tab.tree()) == outline(before)


def test_stops_changes_and_a_stopped_server_lose_nothing(start, app, library):
    with start() as tab:
        prepare(tab, app, library)
        before = tab.tree()
        for button in ("#undo", "#resume"):
            assert tab.press("#sort") == ""
            tab.run(STOP_AT_MOVE, 25)
            tab.click("#apply")
            tab.until("return document.title === 'stopped'")
            tab.reopen()
            previewed = tab.run(PREVIEWED)
            assert outline(tab.tree()) not in (outline(before), outline(previewed))
            assert "stopped halfway" in tab.text("#last")
            assert tab.press(button) == ""
            assert outline(tab.tree()) == outline(before if button == "#undo" else previewed)

        tab.fill(tab.toolbar, [{"title": "Mine", "url": "https://mine.example/"}])
        assert tab.press("#undo") == ""
        assert "“Mine” was added" in tab.text("#result")
        assert outline(folder(tab.tree(), tab.other)) == outline(folder(before, tab.other))

        assert tab.press("#sort") == ""
        tab.run(
            "await chrome.bookmarks.remove(values[0])", folder(before, tab.other, HOSTILE)["id"]
        )
        changed = tab.tree()
        assert "changed since the preview" in tab.press("#apply")
        assert "changed since the sort: 1 link" in tab.text("#summary")
        app.stop()
        assert f"shluk serve --port {app.port}" in tab.press("#sort")
        assert tab.tree() == changed
        app.start()
        library.browsers.revoke(library.browsers.pairings()[0].digest)
        assert "not paired" in tab.press("#sort")


def test_new_bookmarks_are_offered_a_folder_and_found_by_meaning(start, app, library):
    with start() as tab:
        prepare(tab, app, library)
        assert tab.press("#sort") == tab.press("#apply") == ""
        recipes = place_of(tab, HOSTILE)

        def save(*titles):
            tab.fill(
                tab.other,
                [{"title": title, "url": f"https://new.example/{title}"} for title in titles],
            )

        time.sleep(2)  # or it would count as one of those that came together
        save("Lentil soup recipe")
        assert tab.until(OFFER)["folders"][0]["name"].split(" › ")[1:] == list(recipes)
        assert place_of(tab, "Lentil soup recipe") == ()
        tab.open("popup.html")
        tab.click("#offer button")
        tab.until("return document.querySelector('#offer').textContent.startsWith('Filed')")
        assert place_of(tab, "Lentil soup recipe") == recipes
        tab.type("#query", "polévka z čočky")
        tab.click("#search button")
        assert tab.until("return document.querySelector('#hits a')?.text") == "Lentil soup recipe"

        tab.reopen()
        tab.click("#unasked")
        save("Apple pie recipe", "Plum cake recipe")  # as an import does
        time.sleep(2)
        save("Baking rye bread: a recipe")
        assert tab.until(OFFER)["title"] == "Baking rye bread: a recipe"
        assert place_of(tab, "Baking rye bread: a recipe") == recipes
        assert place_of(tab, "Apple pie recipe") == place_of(tab, "Plum cake recipe") == ()


def test_pairing_by_the_apps_page_the_address_bar_and_accessibility(run, app, server, tmp_path):
    run("extension")
    with browsers.chromium(tmp_path / "shluk-extension", tmp_path) as tab:
        tab.fill(tab.other, OTHER)
        assert "no pairing code" in tab.pair("hello")
        assert "not paired" in tab.pair(f"{app.port}-abc123")
        page = tab.context.new_page()
        page.goto(app.printed)
        page.goto(app.address + "bookmarks")
        page.get_by_role("link", name="the extension").click()
        page.get_by_role("button", name="Make a pairing code").click()
        code = page.locator("#code").input_value()
        assert tab.pair(code) == ""

        page.goto(server.serve("/", "<title>A web page</title>"))
        call = """([address, token]) => fetch(address + "api/extension/hello",
            {method: "POST", headers: {Authorization: "Bearer " + token}}).then(() => true, () => false)"""
        assert not page.evaluate(call, [app.address, code.partition("-")[2]])

        typed = (
            "new Promise((suggest) => chrome.omnibox.onInputChanged.dispatch('sourdough', suggest))"
        )
        hits = {hit["content"]: hit["description"] for hit in tab.worker.evaluate(typed)}
        assert hits["https://bread.example/?a=1&b=2"].startswith("&#60;img src=x")

        assert tab.press("#sort") == tab.press("#apply") == ""
        page.goto(tab.page.url)
        page.locator("#undo").click()
        page.get_by_text("Undone.").wait_for()
        assert "Another tab has sorted or undone" in tab.press("#undo")

        assert tab.press("#sort") == ""
        axe = Path(sys.prefix) / "node_modules/axe-core/axe.min.js"
        tab.page.evaluate(
            axe.read_text(encoding="utf-8") if axe.exists() else browsers.lacking("no axe-core")
        )
        violations = tab.page.evaluate("axe.run()")["violations"]
        assert [
            fault["id"] for fault in violations if fault["impact"] in ("serious", "critical")
        ] == []


def profile_with_mobile_links(folder, links):
    """No extension can create the first link there, since Chromium hides the folder until then."""
    saved = [
        {"id": str(10 + n), "type": "url", "name": link["title"], "url": link["url"]}
        for n, link in enumerate(links)
    ]
    roots = {
        key: {"id": str(n), "name": key, "type": "folder", "children": saved if n == 3 else []}
        for n, key in enumerate(["bookmark_bar", "other", "synced"], 1)
    }
    (folder / "chromium-profile/Default").mkdir(parents=True)
    (folder / "chromium-profile/Default/Bookmarks").write_text(
        json.dumps({"version": 1, "roots": roots}), encoding="utf-8"
    )


def test_mobile_links_and_separators_stay_and_undo_outlives_turning_sync_on(
    run, app, library, tmp_path
):
    run("extension")
    profile_with_mobile_links(tmp_path, LINKS[5:9])
    start = partial(browsers.chromium, tmp_path / "shluk-extension", tmp_path)
    with start() as tab:
        tab.fill(tab.other, [{"title": "---", "url": "http://bookmark.placeholder.url/"}])
        prepare(tab, app, library)
        before = tab.tree()
        assert tab.press("#sort") == ""
        assert "Mobile bookmarks are left as they are: 4 links" in tab.text("#result")
        assert tab.press("#apply") == ""
        after = tab.tree()
        assert outline(after) != outline(before)
        assert outline(folder(after, "3")) == outline(folder(before, "3"))
        assert folder(after, tab.other, "---")["index"] == 0
    with start(syncing=True) as tab:
        tab.until("return (await chrome.bookmarks.get('2'))[0].syncing")
        assert tab.press("#undo") == ""
        assert shape(tab.tree(), "url") == shape(before, "url")

        # An earlier release's sort, which emptied the mobile folder.
        tab.run(EMPTY_MOBILE_FOLDER)
        tab.reopen()
        assert "4 links cannot be moved" in tab.press("#undo")
        assert "4 links cannot be moved" in tab.press("#undo")
        assert tab.press("#forget") == ""
        assert tab.run("return document.getElementById('last').hidden")
