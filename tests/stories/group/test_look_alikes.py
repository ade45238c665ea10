"""A story is one event, whatever wording or name it shares with another."""

from datetime import UTC, datetime, timedelta

import pytest

from benchmarks import week_quality
from shluk import Article, find_stories
from tests import newsroom
from tests.samples import FILES

pytestmark = pytest.mark.usefixtures("model")


def test_conflicting_names_part_reports_that_share_a_wording():
    result = find_stories(FILES / "look-alikes.csv")
    events = [{member.article.id[:-1] for member in story.members} for story in result.stories]
    assert [len(event) for event in events] == [1] * 12
    assert len(result.affairs) == 12


def test_two_reports_alone_are_parted_by_their_places():
    titles = [f"Magnitude 5.1 earthquake strikes off {place}" for place in ("Crete", "Taiwan")]
    assert len(find_stories([Article(title=title) for title in titles]).stories) == 2


def test_a_rising_toll_parts_nothing():
    assert len(find_stories(newsroom.articles("quake")).stories) == 1


def test_a_shared_name_joins_nothing():
    result = find_stories(newsroom.articles("arrest", "final"))
    assert [affair.size for affair in result.affairs] == [3, 3]


@pytest.mark.slow
def test_look_alikes_that_name_their_events_are_told_apart():
    assert week_quality.look_alike_scores("named")[2] > 0.95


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
