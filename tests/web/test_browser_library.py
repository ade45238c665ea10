"""A library's pages in real Chromium: filters, search, corrections, and trouble."""

import json
import re
import threading
from datetime import UTC, datetime, timedelta

import pytest

from shluk import Article
from tests.conftest import required_module
from tests.library.helpers import ids, story_ids
from tests.samples import item, news, rss
from tests.web.browsing import press, read_in, unfold

expect = required_module("playwright.sync_api").expect
pytestmark = pytest.mark.slow


@pytest.fixture
def filled(library):
    library.add(news())
    return library


def test_a_download_holds_the_stories_that_picked_dates_show(page, filled):
    page.goto("/?since=all&view=stories")
    unfold(page, "Filters")
    page.get_by_label("From").fill("2026-03-11")
    press(page, "Show")
    expect(page.locator("#results")).to_contain_text("Filter: from 11 Mar 2026 00:00 UTC.")
    expect(page.get_by_role("heading", level=1)).to_have_text("Since 11 Mar 2026")
    links = page.locator("#results h2 a")
    shown = [link.get_attribute("href").rpartition("/")[2] for link in links.all()]
    with page.expect_download() as download:
        page.get_by_role("link", name="json", exact=True).click()
    stories = json.loads(download.value.path().read_bytes())["stories"]
    assert sorted(story["id"] for story in stories) == sorted(shown)
    assert [story["size"] for story in stories] == [filled.story(s["id"]).size for s in stories]
    unfold(page, "Filters")
    page.locator("select[name=since]").select_option("24h")
    press(page, "Show")
    expect(page.locator("#results")).to_contain_text("Spans count back from the newest article")


def test_the_publisher_box_offers_names_and_the_main_language_can_be_chosen_again(page, filled):
    page.goto("/")
    read_in(page, "Czech")
    page.get_by_role("link", name="Krétu zasáhlo").wait_for()
    read_in(page, "Main language")
    expect(page.get_by_role("link", name="Krétu zasáhlo")).to_have_count(0)
    unfold(page, "Filters")
    page.get_by_label("Publisher").focus()
    expect(page.locator("#publishers option", has_text="Ranní věstník")).to_have_count(1)
    page.get_by_label("Publisher").fill("vestnik")
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_contain_text("publisher vestnik")
    expect(page.locator("#results h2").first).to_be_visible()


def test_a_move_is_undone_after_a_rename_and_a_double_click_merges_once(page, filled):
    before = story_ids(filled)
    quake, strike, rocket = (before[ids(n)[0]] for n in ("quake-crete", "rail-strike", "ariane"))
    page.goto(f"/stories/{quake}")
    unfold(page, "Correct this")
    page.get_by_label("Choose: Engineers inspect").check()
    page.get_by_label("Move the ticked articles to").fill(strike)
    press(page, "Move")
    expect(page.get_by_text("Moved here by you")).to_be_visible()
    unfold(page, "Correct this")
    page.get_by_label("Name", exact=True).fill("Strike")
    press(page, "Rename")
    press(page, re.compile("Undo.*Moved “Engineers inspect"))
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert story_ids(filled) == before

    unfold(page, "Correct this")
    page.get_by_label("Story to merge into this one").fill(rocket)
    # The first request has arrived, and its answer is still on its way, when the second is sent.
    form = page.locator("form", has=page.get_by_label("Story to merge into this one"))
    form.evaluate(
        "f => fetch(f.action, {method: 'POST', body: new FormData(f), redirect: 'manual'})"
    )
    form.get_by_role("button").click()
    expect(page.get_by_role("status")).to_contain_text("Merged “Ariane 6")
    assert len(filled.corrections()) == 2


def test_a_search_is_marked_counted_and_kept_with_its_time(page, filled):
    filled.save_search("stávka", "Ariane")
    page.goto("/search?q=stávka&since=7d")
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"Found: \d+ articles"))
    expect(page.locator("mark", has_text="Streik").first).to_be_visible()
    unfold(page, "Watch this search")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("called stávka already")
    expect(page.get_by_label("Name of the watch list")).to_be_focused()
    page.get_by_label("Replace a list of that name").check()
    press(page, "Save")
    page.get_by_role("link", name="Watch lists").click()
    expect(page.get_by_text("stávka (since 7d)")).to_be_visible()


def test_new_articles_are_announced_without_moving_the_page(page, filled):
    page.clock.install()
    page.goto("/")
    place = page.locator("#results").bounding_box()
    filled.add(Article(title="Dam opens", lang="en"))
    page.clock.run_for(30_000)
    expect(page.get_by_text("1 new article")).to_be_visible()
    assert page.locator("#results").bounding_box() == place
    page.get_by_label("Updates").get_by_role("button").click()
    expect(page.get_by_role("link", name="Dam opens")).to_be_visible()


def test_a_task_that_ends_keeps_what_was_typed(page, server):
    answer = threading.Event()

    def slow(_):
        answer.wait(20)
        return 200, {}, rss(item("Dam opens"))

    page.goto("/")
    page.get_by_label("A feed's or a site's address").fill(server.serve("/feed", slow))
    page.get_by_role("button", name="Subscribe", exact=True).dblclick(delay=30)
    expect(page.locator("progress")).to_be_visible()
    page.get_by_label("A feed's or a site's address").fill("half typed")
    answer.set()
    expect(page.get_by_text("The task has new results.")).to_be_visible()
    expect(page.get_by_role("status")).to_contain_text("1 new article")
    expect(page.get_by_label("A feed's or a site's address")).to_have_value("half typed")


def test_a_page_says_when_the_server_is_down_and_works_after_a_restart(page, app, filled):
    page.clock.install()
    page.goto("/search?q=Ariane")
    app.stop()
    page.clock.run_for(30_000)
    expect(page.get_by_text("shluk does not answer")).to_be_visible()
    app.start()
    unfold(page, "Watch this search")
    press(page, "Save")
    expect(page.get_by_text("Saved as a watch list.")).to_be_visible()


def test_the_stories_are_near_on_a_phone_and_by_keyboard(page, filled):
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto("/")
    expect(page.locator("#results h2").first).to_be_in_viewport()
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#results .stories a").first).to_be_focused()


def test_a_timeline_has_every_article_of_a_large_story(page, library):
    start = datetime(2024, 6, 3, tzinfo=UTC)
    library.add(
        Article(
            title="Dam opens",
            url=f"https://a.example/{n}",
            lang="en",
            date=start + timedelta(minutes=n),
        )
        for n in range(70)
    )
    page.goto("/stories/s1")
    expect(page.locator(".lanes circle")).to_have_count(70)
    expect(page.get_by_role("link", name="Show all 70")).to_be_visible()


def test_a_briefing_is_downloaded_as_it_was_rearranged(page, filled):
    first, second, third = (item.title for item in filled.brief().items[:3])
    page.goto("/brief")
    page.get_by_role("link", name=f"Drop : {first}").click()
    expect(page.locator("#results h2").first).to_contain_text(second)
    page.get_by_role("link", name=f"Move up : {third}").click()
    expect(page.locator("#results h2").first).to_contain_text(third)
    with page.expect_download() as download:
        page.get_by_role("link", name="json", exact=True).click()
    items = json.loads(download.value.path().read_bytes())["items"]
    assert [item["title"] for item in items[:2]] == [third, second]
    page.get_by_role("link", name="Undo them all").click()
    expect(page.locator("#results h2").first).to_contain_text(first)


def test_a_tab_keeps_its_section_when_another_filter_changes(page, filled):
    page.goto("/")
    page.get_by_role("link", name="Sport", exact=True).click()
    unfold(page, "Filters")
    page.locator("select[name=since]").select_option("7d")
    press(page, "Show")
    expect(page).to_have_url(re.compile("since=7d.*section=sport"))
    expect(page.locator("#results h2")).to_have_count(2)


def test_one_click_acts_after_typing_and_one_back_goes_back(page, filled):
    page.goto("/search?q=Ariane")
    page.get_by_label("In any language").fill("Kreta")
    page.get_by_role("link", name="lifts two weather").click()
    expect(page).to_have_url(re.compile("/stories/"))
    page.goto("/search")
    unfold(page, "Filters")
    page.get_by_label("From").press_sequentially("03112026")
    page.get_by_label("In any language").fill("Ariane")
    press(page, "Search")
    expect(page).to_have_url(re.compile(r"q=Ariane&since=dates&from=2026-(03-11|11-03)$"))
    page.go_back()
    expect(page).to_have_url(re.compile("/search$"))


def test_a_search_opens_a_dossier_whose_file_shows_the_articles_behind_a_figure(
    page, filled, tmp_path
):
    page.goto("/search?q=Kreta")
    page.get_by_role("link", name="Open as a dossier").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="html", exact=True).click()
    page.get_by_role("link", name="Heraklion", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Heraklion")
    download.value.save_as(tmp_path / "dossier.html")
    page.goto((tmp_path / "dossier.html").as_uri())
    expect(page.locator(".behind li:visible")).to_have_count(0)
    page.locator('.columns [title="In German"]').click()
    expect(page.locator(".behind li:visible")).to_have_text([re.compile("Erdbeben der Stärke")])
    expect(page.locator(".behind li:visible")).to_be_in_viewport()
