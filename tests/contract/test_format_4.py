"""A library of format 4 opens whole. Beside it lies what that release gave with it, undo by undo.

It has the demo's news with corrections of stories and affairs, a feed whose links repeat the key in
its path, one alert that was delivered and one that failed, and bookmarks after ten edits.
"""

import json
import shutil
from pathlib import Path

import pytest

from shluk import Filters, Library
from shluk.bookmarks.write.netscape import netscape
from shluk.formats.write.serialise import to_json
from shluk.library.alerts.wording import alerts_json
from shluk.library.store import facts
from shluk.stories.describe.affairs import affair_of
from shluk.stories.read.demo import demo_addresses
from shluk.stories.sections import SECTIONS
from shluk.stories.write.files import affair_json, story_json
from tests.library.alerts.test_alerts import RECORDING
from tests.samples import FIXTURES, read_rows

KEY = "Xq7hush4Zt2k9"
RELEASED = json.loads(
    (FIXTURES / "format-4/library.result.json")
    .read_text(encoding="utf-8")
    .replace(f"?token={KEY}", "")
)


@pytest.fixture
def library():
    with Library(shutil.copy(FIXTURES / "format-4/library.db", "old.db"), offline=True) as opened:
        yield opened


def plain(value):
    return json.loads(to_json(value))


def test_it_gives_the_same_stories_affairs_and_corrections(library):
    result = library.stories()
    for story, released in zip(result.stories, RELEASED["stories"], strict=True):
        now = plain(story_json(story))
        now["articles"] = [[article["id"], article["score"]] for article in now["articles"]]
        # These are the parts of a split and their twin, for which too much silence was claimed.
        if story.id in ("s3", "s25", "s27"):
            assert set(story.languages.silent) < set(released["languages"]["silent"])
            now["languages"] = released["languages"]
        # That release did not store which twins are likely of the same event, so none is pointed to.
        elif pointed := released["languages"]["elsewhere"]:
            unknown = sorted([*released["languages"]["unknown"], *pointed])
            assert now["languages"] == released["languages"] | {"unknown": unknown, "elsewhere": {}}
            now["languages"] = released["languages"]
        assert now.pop("section") in SECTIONS
        assert bool(now.pop("earliest")) == bool(released["start"])
        assert now == released
    for affair, released in zip(result.affairs, RELEASED["affairs"], strict=True):
        assert affair.languages.counts == released["languages"]["counts"]
        assert affair.section == affair_of(affair.stories).section
        now = plain(affair_json(affair)) | {"languages": released["languages"]}
        assert now == released | {"section": affair.section, "origin": None}
    made = [
        [made.number, made.story, made.affair, made.description] for made in library.corrections()
    ]
    assert made == RELEASED["corrections"]
    (undated,) = library.search("Lighthouse", Filters("24h"), words=True)
    assert undated.article.date is None


def test_its_old_ids_lead_on_and_its_corrections_are_undone_as_they_were(library):
    assert {id_: library.story(id_).id for id_ in RELEASED["leads"]} == RELEASED["leads"]
    for released in RELEASED["after_undo"]:
        library.undo()
        assert released == {
            story.id: [
                story.title,
                story.affair,
                story.affair_title,
                sorted(m.article.id for m in story.members),
            ]
            for story in library.stories().stories
        }


def test_its_failed_alert_is_still_owed_and_no_other_is_sent_again(library):
    alerts = [
        [alert.number, alert.content["story"]["title"], list(alert.failures)]
        for alert in library.alerts()
    ]
    assert alerts == RELEASED["alerts"]
    assert library.poll_and_alert(run=RECORDING).failed_deliveries == 0
    assert [alert["id"] for alert in read_rows("ran.jsonl")] == [2]


def test_its_feeds_key_is_gone_from_stories_and_alerts(library):
    assert KEY.encode() in Path(FIXTURES / "format-4/library.db").read_bytes()
    shown = to_json(
        [list(map(story_json, library.stories().stories)), alerts_json(library.alerts())]
    )
    assert "https://cars.example/1" in shown
    assert KEY not in shown


@pytest.mark.parametrize("is_edited_first", [False, True])
def test_its_bookmarks_are_undone_step_by_step(library, is_edited_first):
    bookmarks = library.bookmarks
    if is_edited_first:
        bookmarks.move_folder(("Home", "Yum"), ("Jídlo",))
        bookmarks.start_over()
        for _ in range(2):
            bookmarks.undo()
    for released in RELEASED["bookmarks"]:
        result = bookmarks.result(with_words=False)
        assert released == {
            "edit": next((edit.description for edit in bookmarks.edits()), ""),
            "html": "".join(netscape(result.tree)),
            "before": "".join(netscape(result.original)),
            "links": plain(
                [
                    [
                        link.url,
                        link.folder,
                        link.score,
                        link.merged_into,
                        link.binned,
                        link.is_new,
                        link.suggestions,
                    ]
                    for link in result.links
                ]
            ),
        }
        if released["edit"]:
            bookmarks.undo()


def test_its_demo_can_be_removed_and_its_encoder_is_still_known(library):
    assert facts.ENCODER.of(library._file).name
    assert facts.REGROUPED.of(library._file).clock == library.clock
    library.remove_demo()
    links = [m.article.url for story in library.stories().stories for m in story.members]
    assert "https://cars.example/1" in links
    assert demo_addresses().isdisjoint(links)
