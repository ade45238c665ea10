"""Both jobs in real Chromium, against the real server."""

import json
import re
import sys
from pathlib import Path
from urllib.parse import urlencode

import pytest

from shluk import Article
from shluk.bookmarks.read.documents import read_bookmarks
from shluk.paths import DEMO_BOOKMARKS
from tests import samples
from tests.conftest import lacking, required_module
from tests.web.browsing import press, read_in, unfold

expect = required_module("playwright.sync_api").expect
pytestmark = pytest.mark.slow
AXE = Path(sys.prefix) / "node_modules/axe-core/axe.min.js"
HOSTILE = '<img src=x onerror=alert(1)><script>alert(2)</script> Ariane 6 & "Kourou"'


def test_stories_from_an_empty_library_to_a_correction(page):
    page.goto("/")
    press(page, "Add the demo")
    expect(page.get_by_text("The sample was added")).to_be_visible()
    page.goto("/?since=all")
    read_in(page, "Czech")
    page.get_by_role("link", name="Krétu zasáhlo").click()
    address = page.url
    expect(page.get_by_role("heading", level=1)).to_have_attribute("lang", "cs")
    unfold(page, "Correct this")
    page.get_by_label("Name", exact=True).fill("Crete")
    press(page, "Rename")
    unfold(page, "Correct this")
    page.get_by_label("Choose: Engineers inspect").check()
    press(page, "Split the ticked articles off")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Engineers inspect")
    press(page, re.compile("Undo.*Split"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Crete")
    expect(page.get_by_text("6 articles")).to_be_visible()
    assert page.url == address

    page.get_by_role("link", name="Search").click()
    page.get_by_label("In any language").fill("stávka strojvedoucích")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Lokführer kündigen")).to_have_attribute("dir", "auto")


def test_bookmarks_from_a_dropped_export_to_a_download(page, server):
    demo = DEMO_BOOKMARKS.read_text(encoding="utf-8")
    # Only the test's own server may be asked for pages.
    export = re.sub(r"https://(\w+)\.example", server.url(r"/\1"), demo)
    export += samples.link(server.url("/gone"), "Pancake recipe")
    export += samples.link("javascript:alert(3)", HOSTILE.replace("<", "&lt;"))
    for saved in read_bookmarks(samples.write("in.html", export)).bookmarks[:-2]:
        server.serve(saved.url.removeprefix(server.url("")), samples.page(saved.title, saved.note))
    page.goto("/bookmarks")
    dropped = page.evaluate_handle(
        "text => { const d = new DataTransfer(); d.items.add(new File([text], 'in.html')); return d; }",
        export,
    )
    page.dispatch_event("form.drop", "drop", {"dataTransfer": dropped})
    folders = page.get_by_role("navigation", name="Folders")
    expect(folders).to_contain_text("Recipes")
    assert server.asked == []
    press(page, "Download pages from 1 site")
    press(page, "Stop")
    expect(page.get_by_text("No further site is contacted")).to_be_visible()
    assert len(server.asked) < 40
    press(page, "Download pages from 1 site")
    expect(page.locator("progress")).to_be_visible()
    expect(page.get_by_text("just now: 1 dead")).to_be_visible()
    expect(page.locator("progress")).to_have_count(0)

    folders.get_by_role("link", name="Recipes").click()
    page.get_by_text("Rename, merge or move").click()
    page.get_by_label("Folder name").fill("Yum")
    press(page, "Rename")
    for title in ("Red lentil soup", "Svíčková"):
        page.get_by_label(f"Choose: {title}").check()
    page.locator("li[data-link]", has_text="Red lentil soup").drag_to(
        folders.get_by_role("link", name="Gardening"), source_position={"x": 400, "y": 10}
    )
    expect(page.get_by_role("status")).to_contain_text("Moved 2 links to Gardening")
    page.get_by_label("Choose: Classic lasagne").check()
    press(page, "Put in the bin")
    press(page, "Undo")
    page.get_by_label("Choose: Risotto").focus()
    for key in ("Space", "Enter", "T", "r", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("status")).to_contain_text("to Travel")
    page.get_by_role("link", name="Review dead links").click()
    press(page, "Move them there")
    page.get_by_role("link", name="Back to the folders").click()
    page.get_by_role("link", name="download the result").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="sorted.html").click()
    places = {
        bookmark.title: bookmark.folder
        for bookmark in read_bookmarks(download.value.path()).bookmarks
    }
    wanted = {
        "Classic lasagne recipe": "Yum",
        "Red lentil soup": "Gardening",
        "Risotto ai funghi": "Travel guides",
        "Pancake recipe": "Dead links",
    }
    assert {title: places[title][0] for title in wanted} == wanted
    assert len(places) == 53
    page.goto("/bookmarks?folder=" + json.dumps(places[HOSTILE]))
    expect(page.get_by_text(HOSTILE)).to_be_visible()
    assert not page.locator("main img, main script, a[href^=javascript]").count()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 375)])
def test_every_page_is_accessible_fits_and_keeps_hostile_text_as_text(
    page, library, server, run, tmp_path, scheme, width
):
    if not AXE.is_file():
        lacking("axe-core is missing: `make test` installs it")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})

    def check(address, status=200):
        assert page.goto(address).status == status, address
        page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = page.evaluate("axe.run()")["violations"]
        serious = [
            (violation["id"], violation["nodes"][0]["html"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address
        assert not page.locator("main img, main script, a[href^=javascript]").count(), address

    check("/")
    library.add_demo()
    library.add(server.serve("/feed", samples.rss(head=f"<title><![CDATA[{HOSTILE}]]></title>")))
    library.add(Article("bad", HOSTILE, url="javascript:alert(4)", source=HOSTILE, lang="en"))
    story = library.search("onerror")[0].story.id
    library.rename(story, HOSTILE)
    library.save_search(HOSTILE, "Ariane")
    library.standing.save(HOSTILE, notify=server.url("/hook"))
    check("/nothing", status=404)
    for path in (
        "/",
        "/?view=stories",
        "/watch-lists",
        "/dossier?q=Elbe",
        "/dossier?q=onerror",
        "/dossier/articles?q=onerror&figure=all",
        "/blind-spots",
        "/search?q=Ariane",
        "/search?q=Streik&words=1",
        "/brief?since=all",
        "/publishers",
        "/publishers?name=Abendbote",
        "/publishers?name=Abendbote&other=onerror",
        "/alerts",
        "/briefings",
        f"/briefings/preview?{urlencode({'name': HOSTILE})}",
        "/feeds",
        "/corrections",
        "/bookmarks",
        "/bookmarks?q=soup",
        "/bookmarks?view=bin",
        "/bookmarks/review",
        "/bookmarks/download",
        "/bookmarks/unsorted",
        "/stories/s1",
        "/affairs/a1",
        f"/stories/{story}",
    ):
        check(path)
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    run("stories", samples.SAMPLE_NEWS, "--out", "stories.html")
    run("bookmarks", DEMO_BOOKMARKS, "--offline", "--report", "links.html")
    run("brief", samples.SAMPLE_NEWS, "--out", "brief.html")
    run("dossier", "Elbe OR onerror", "--library", library.path, "--out", "dossier.html")
    for name in ("stories.html", "brief.html", "dossier.html", "links.html"):
        check((tmp_path / name).as_uri())
