"""Affairs in a single run."""

import random
from itertools import combinations

import numpy as np
import pytest
from scipy import sparse

from benchmarks import datasets
from shluk import find_stories
from shluk.stories.affairs.onset import without_forerunners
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


def test_two_central_banks_are_two_affairs():
    found = affair_by_article(find_stories(news()))
    europe, japan = ({found[one.id] for one in news(story)} for story in ("ecb-cut", "japan-hike"))
    assert europe.isdisjoint(japan)


def affairs_after_onset(*stories):
    """Each story of one affair is given as its articles in every half day."""
    steps = sparse.csr_array(np.array(stories, np.float32))
    return without_forerunners(np.zeros(len(stories), int), steps).tolist()


def test_a_report_from_before_a_burst_is_not_of_the_affair():
    early, undated = [1, 0, 0, 0, 0], [0] * 5
    burst, later = [0, 0, 0, 30, 10], [0, 0, 0, 0, 20]
    assert affairs_after_onset(burst, later, undated, early) == [0, 0, 0, 1]


def test_an_affair_that_builds_up_keeps_its_beginning():
    assert affairs_after_onset([1, 0, 0, 0], [0, 3, 0, 0], [0, 0, 8, 0], [0, 0, 0, 25]) == [0] * 4
