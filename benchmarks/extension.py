"""The extension on 5,000 real links in real browsers, beside a bare loop of moves."""

import statistics
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import shluk
from benchmarks import bookmark_quality
from benchmarks.tables import table
from shluk.bookmarks.write.extension import write_extension
from tests.extension import browsers
from tests.web.browsing import App

LINKS = 5000
PILES = 50
ROUNDS = 3
# Into as many new folders as the sort made, and back again untimed.
BARE_LOOP = """
const [top, count] = values;
const links = [], folders = [];
const walk = (own) => (own.url ? links.push(own) : own.children.forEach(walk));
walk((await chrome.bookmarks.getSubTree(top))[0]);
while (folders.length < count) folders.push(await chrome.bookmarks.create({parentId: top, title: "F"}));
const started = performance.now();
for (const [n, {id}] of links.entries()) await chrome.bookmarks.move(id, {parentId: folders[n % count].id});
const seconds = (performance.now() - started) / 1000;
for (const link of links) await chrome.bookmarks.move(link.id, {parentId: link.parentId});
for (const folder of folders) await chrome.bookmarks.remove(folder.id);
return seconds;
"""
# Timed in the page, since asking it again and again would slow it down.
PRESS = """
const controls = document.getElementById("controls"), started = performance.now();
document.querySelector(values[0]).click();
await new Promise((done) => {
  new MutationObserver(() => controls.disabled || done()).observe(controls, {attributes: true});
});
const problem = document.getElementById("problem").textContent;
if (problem) throw new Error(problem);
return (performance.now() - started) / 1000;
"""


def owners_tree(data, count):
    """Links of the personal collections, in numbered piles, so that every one has to move."""
    rows = (row for collection in bookmark_quality.personal(data).values() for row in collection)
    web = {row["url"]: row for row in rows if row["url"].startswith("https://")}
    folders = defaultdict(list)
    for number, row in enumerate(list(web.values())[:count]):
        folders[str(number % PILES)].append({"title": row["title"], "url": row["url"]})
    return [{"title": name, "children": links} for name, links in folders.items()]


@contextmanager
def paired_tab(browser, content):
    with tempfile.TemporaryDirectory() as name, shluk.Library(Path(name) / "library.db") as library:
        write_extension(Path(name) / "extension")
        app = App(library.path)
        try:
            with browser(Path(name) / "extension", Path(name)) as tab:
                tab.fill(tab.other, content)
                tab.reopen()
                tab.pair(f"{app.port}-{library.browsers.pair()}")
                yield tab
        finally:
            app.stop()


def _round(tab):
    tab.run(PRESS, "#sort")
    folders = int(tab.text("#summary").split(" new folder")[0].split()[-1])
    apply, undo = tab.run(PRESS, "#apply"), tab.run(PRESS, "#undo")
    return tab.run(BARE_LOOP, tab.other, folders), apply, undo


def report(data):
    rows = []
    for name, browser, rounds in (
        ("Chromium", browsers.chromium, ROUNDS),
        ("Firefox", browsers.firefox, 1),
    ):
        with paired_tab(browser, owners_tree(data, LINKS)) as tab:
            times = [_round(tab) for _ in range(rounds)]
        bare, apply, undo = map(statistics.median, zip(*times, strict=True))
        rows.append(
            (name, f"{bare:.1f} s", f"{apply:.1f} s", f"{apply / bare:.2f}", f"{undo:.1f} s")
        )
    return table(("Browser", "Bare loop", "Apply", "Ratio", "Undo"), rows)
