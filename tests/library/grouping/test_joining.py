"""A small poll groups only its own surroundings."""

from dataclasses import replace
from datetime import timedelta

import pytest

from shluk.library.grouping import joining, regroup
from tests.library.helpers import story_ids
from tests.samples import gold_partition, news, partition


@pytest.fixture
def grouped_sizes(monkeypatch):
    monkeypatch.setattr(joining, "LEAST_CONTEXT", 20)
    sizes, group_articles = [], regroup.group_articles

    def counting(batch, *rest):
        sizes.append(len(batch.articles))
        return group_articles(batch, *rest)

    monkeypatch.setattr(regroup, "group_articles", counting)
    return sizes


def test_a_few_articles_join_their_stories_and_move_no_other(library, grouped_sizes):
    late = [news("ariane")[-1], *news("napoli-leipzig")[:2]]
    library.add([article for article in news() if article not in [*late, *news("napoli-leipzig")]])
    before = {
        member.article.id: story for story in library.stories().stories for member in story.members
    }
    library.add(late)
    assert grouped_sizes[-1] < 25
    after = {
        member.article.id: story for story in library.stories().stories for member in story.members
    }
    assert all(
        (after[n].id, after[n].affair) == (story.id, story.affair) for n, story in before.items()
    )
    joined, founded, other = (after[article.id] for article in late)
    assert joined.id == before[news("ariane")[0].id].id
    assert (founded.id, founded.size) == (other.id, 2)
    assert library.affair(founded.affair).size >= 2


def test_small_polls_are_reviewed_together_and_mend_what_they_parted(
    library, grouped_sizes, monkeypatch
):
    monkeypatch.setattr(joining, "REVIEW_AFTER", 3)
    monkeypatch.setattr(joining, "REVIEWED", 6)
    late = news("ariane")[:3]
    library.add([article for article in news() if article not in news("ariane")])
    with monkeypatch.context() as blind:
        blind.setattr(joining, "surroundings", lambda rows, clusters, is_new: is_new.nonzero()[0])
        library.add(late[0])
        library.add(late[1])
    assert len({story_ids(library)[article.id] for article in late[:2]}) == 2
    library.add(late[2])
    assert len({story_ids(library)[article.id] for article in late}) == 1
    assert grouped_sizes[1:] == [1, 1, 26]


def test_affairs_are_found_anew_after_half_a_day_of_small_polls(
    library, grouped_sizes, monkeypatch
):
    *known, newest = sorted(news(), key=lambda article: article.date)
    library.add(known)
    calls, regroup_affairs = [], regroup.regroup_affairs
    monkeypatch.setattr(
        regroup, "regroup_affairs", lambda *given: calls.append(1) or regroup_affairs(*given)
    )
    library.add(newest)
    assert (partition(library.stories()), calls) == (gold_partition(), [])
    later = newest.date + timedelta(hours=13)
    library.add(
        [
            replace(newest, id=f"l{n}", url="", title=f"Later {n}", text="", date=later)
            for n in range(3)
        ]
    )
    assert calls == [1]
    assert max(grouped_sizes[1:]) < 25


def test_a_new_twin_is_added_to_those_that_a_story_has():
    found = {1: [7, 2], 2: [1], 7: [1]}
    assert joining.with_new_links({1: [3, 4]}, found, grown={7}, most=2) == {1: [7, 3], 7: [1]}
