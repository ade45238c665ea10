"""Blind spots, and what a publisher or group covered."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import shluk
from shluk import Filters
from shluk.errors import NotFoundError, UsageError
from tests import mornings
from tests.library.helpers import opened
from tests.web_client import client_of


@pytest.fixture
def filled():
    with opened() as library:
        library.add(mornings.articles())
        yield library


def test_blind_spots_are_the_same_in_every_interface(filled, run):
    options = ["--absent", "Czech", "--library", filled.path]
    result = shluk.find_stories(mornings.articles(), method="ngrams")
    run("blind-spots", *options, "--out", "missed.csv")
    shluk.write_stories(result, "all.json")
    titles = [
        [
            story["title"]
            for story in json.loads(run("blind-spots", *options, "--json").stdout)["stories"]
        ],
        [
            story["title"]
            for story in client_of(filled.path).get("/api/blind-spots?absent=cs").json["stories"]
        ],
        [story.title for story in shluk.blind_spots(result, absent="cs")],
        Path("missed.csv").read_text(encoding="utf-8").splitlines()[1:],
    ]
    assert [["comet" in title for title in listed] for listed in titles] == [[True]] * 4
    assert json.loads(Path("all.json").read_bytes())["blind_spots"] == ["s3"]
    assert "Left" in run("blind-spots", "--absent", "left", "--library", filled.path).stdout


def test_a_language_that_no_source_has_is_refused(filled):
    with pytest.raises(UsageError, match="They have: cs, de, en, Left, Right"):
        filled.blind_spots(absent="it")


def test_a_publishers_figures(filled):
    post, herald = filled.profile("post"), filled.profile("Herald")
    assert (post.story_count, post.skipped_count, post.peer_languages) == (3, 1, ["en"])
    assert ["comet" in skipped.story.title for skipped in post.skipped] == [True]
    # The dam's first report stood alone for so long that nobody is first there.
    assert (post.races, post.firsts, post.median_lag_minutes) == (1, 1, None)
    assert (herald.races, herald.firsts, herald.median_lag_minutes) == (2, 0, 90)


def test_a_group_counts_as_one(filled):
    right = filled.profile("right")
    assert right.outlet.is_group
    assert (right.languages, right.races, right.firsts) == ({"en": 6}, 2, 1)


def test_an_article_from_before_the_time_is_no_skipping(filled):
    assert filled.profile("Post", Filters("24h")).skipped_count == 1


def test_nothing_is_skipped_while_its_feed_was_not_read():
    with opened() as library:
        library.add([article for article in mornings.articles() if article.source != "Post"])
        Path("post.csv").write_text(
            "title,date,source,lang\nCats nap,2024-06-02T09:00Z,Post,en\n", encoding="utf-8"
        )
        library.add("post.csv")
        profile = library.profile("Post")
    assert (profile.skipped_count, profile.unknown_count) == (0, 3)


def test_two_side_by_side(filled, run):
    served = client_of(filled.path).get("/api/publishers?name=Post&other=Times").json
    printed = json.loads(
        run("publisher", "Post", "Times", "--json", "--library", filled.path).stdout
    )
    for both in (served, printed):
        assert (both["shared_count"], both["earlier"], both["only_counts"]) == (2, [2, 0], [1, 1])
    assert (
        "Times had, and Post skipped"
        in run("publisher", "Post", "Times", "--library", filled.path).stdout
    )


def test_a_name_must_fit_one_outlet(filled):
    filled.add(
        replace(mornings.articles("closing")[0], id="x", url="", title="Fog", source="The Bulletin")
    )
    assert filled.profile("bulletin").outlet.name == "The Bulletin"
    with pytest.raises(UsageError, match="could be any of"):
        filled.profile("B")
    with pytest.raises(NotFoundError):
        filled.profile("Mirror")


def test_the_figures_reach_a_spreadsheet(filled, run):
    run("publisher", "--out", "all.csv", "--library", filled.path)
    rows = Path("all.csv").read_text(encoding="utf-8").splitlines()
    assert "Herald,False,3,3,2,0,0,2,0,90.0" in rows
    assert client_of(filled.path).get("/export/publishers.csv").text.splitlines() == rows


def test_a_publisher_is_found_by_any_name_that_is_printed():
    credits = [
        ("BBC", "bbc.com"),
        ("BBC.com", "bbc.com"),
        ("Corriere", "corriere.it"),
        ("Corriere della Sera", "corriere.it"),
    ]
    with opened() as library:
        library.add(
            shluk.Article(title=f"Report {n}", source=name, url=f"https://{host}/{n}", lang="en")
            for n, (name, host) in enumerate(credits)
        )
        for name, _ in credits:
            assert sum(library.profile(name).languages.values()) == 2, name
            assert library.stories(Filters(source=name)).stories, name


def test_each_count_opens_its_stories_and_no_list_is_cut_in_silence(filled, run):
    one, other = list(filled.publisher_counts())[:2]
    both, client = filled.compare(one, other), client_of(filled.path)
    own = both.profiles[0]
    counts = {
        "covered": own.story_count,
        "skipped": own.skipped_count,
        "unknown": own.unknown_count,
        "first": own.firsts,
        "behind": own.races - own.firsts,
        "shared": both.shared_count,
        "earlier": both.earlier[0],
        "only": both.only_counts[0],
    }
    asked = {"name": one, "other": other, "since": "all"}
    page = client.get("/publishers", query_string=asked).text
    for kind, count in counts.items():
        printed = run("publisher", one, other, "--list", kind, "--json", "--library", filled.path)
        listed = client.get("/publishers", query_string=asked | {"list": kind}).text
        assert (
            len(json.loads(printed.stdout)["stories"]) == listed.count('href="/stories/') == count
        )
        assert f"list={kind}" in page
    cut = run("publisher", one, "--limit", "1", "--library", filled.path).stdout
    assert f"… and {own.story_count - 1} more" in cut
