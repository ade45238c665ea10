"""Affairs in a single run, and stories that their size must not break."""

import random
from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from benchmarks import datasets
from shluk import Article, find_stories
from shluk.stories.describe.affair_names import affair_names
from shluk.stories.group import slices
from tests.samples import FIXTURES, news, write_rows

ROWS = datasets.read_rows(FIXTURES / "labelled/news.jsonl")
pytestmark = pytest.mark.usefixtures("model")


def found_in(rows):
    return find_stories(write_rows("in.jsonl", datasets.unlabelled(rows)))


def affair_by_article(result):
    return {m.article.id: story.affair for story in result.stories for m in story.members}


@pytest.mark.parametrize("sliced", [False, True])
def test_every_story_is_in_one_affair_and_affairs_add_up(monkeypatch, sliced):
    if sliced:
        monkeypatch.setattr(slices, "SLICE_ARTICLES", 60)
        monkeypatch.setattr(slices, "OVERLAP_HOURS", 4)
        monkeypatch.setattr(slices, "OVERLAP_ARTICLES", 30)
    result = found_in([*ROWS, {"id": "empty"}])
    listed = [(story.id, affair.id) for affair in result.affairs for story in affair.stories]
    breadths = [affair.breadth for affair in result.affairs]
    assert sorted(listed) == sorted((story.id, story.affair) for story in result.stories)
    assert sum(affair.size for affair in result.affairs) == len(ROWS) + 1
    assert len(result.affairs) < len(result.stories)
    assert [affair.id for affair in result.affairs] == [f"a{n + 1}" for n in range(len(breadths))]
    assert breadths == sorted(breadths, reverse=True)


def test_affairs_join_parts_that_the_stories_left_apart():
    found = {m.article.id: story for story in found_in(ROWS).stories for m in story.members}
    mates = [
        (found[one["id"]], found[other["id"]])
        for one, other in combinations(ROWS, 2)
        if one["story"] == other["story"]
    ]
    in_one_story = sum(one.id == other.id for one, other in mates)
    in_one_affair = sum(one.affair == other.affair for one, other in mates)
    assert in_one_affair > 1.2 * in_one_story


def test_the_order_of_the_input_changes_no_affair():
    shuffled = random.Random(0).sample(ROWS, len(ROWS))
    assert affair_by_article(found_in(shuffled)) == affair_by_article(found_in(ROWS))


def test_without_the_linker_each_story_is_an_affair_under_its_own_title():
    result = find_stories(news(), method="ngrams")
    assert [affair.title for affair in result.affairs] == [story.title for story in result.stories]


@pytest.mark.parametrize(
    ("headlines", "names"),
    [
        (["US election: polls open", "Who leads the US election?"], {"en": "US election"}),
        (
            ["New floods near Valencia", "Valencia counts cost of floods"],
            {"en": "Valencia: floods"},
        ),
        (["Dam opens", "Trams return"], {}),
        (["A rise at the Bank of Japan", "A cut at the Central Bank"], {}),
        (["Kyiv gets Storm Shadow", "Why use Storm Shadow"], {"en": "Storm Shadow"}),
    ],
)
def test_an_affair_is_named_by_what_its_headlines_share(headlines, names):
    assert affair_names(Article(title=title, lang="en") for title in headlines) == names


@pytest.mark.slow
@pytest.mark.parametrize("label", [" - {}", " | {}"])
def test_a_crowd_of_reports_under_their_publishers_labels_is_one_story(label):
    wordings = [
        "Strong earthquake hits southern Japan, tsunami warning issued",
        "Tsunami alert after powerful quake strikes off Kyushu",
        "Japan issues tsunami warning following magnitude 7.1 earthquake",
        "Magnitude 7.1 quake shakes southwestern Japan",
    ]
    towns = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Holly", "Larch", "Maple", "Oak", "Pine"]
    papers = [
        f"{one}{other.lower()} {kind}"
        for one in towns
        for other in towns
        for kind in ("Post", "Mail")
    ]
    start = datetime(2024, 8, 8, 8, tzinfo=UTC)
    articles = [
        Article(
            title=wording + label.format(paper),
            lang="en",
            source=paper,
            date=start + timedelta(minutes=n),
        )
        for n, paper in enumerate(papers)
        for wording in wordings
    ]
    assert find_stories(articles).stories[0].size >= 0.95 * len(articles)
