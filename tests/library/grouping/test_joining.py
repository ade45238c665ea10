"""A small poll groups only its own surroundings."""

from dataclasses import replace
from datetime import timedelta

import pytest

from shluk.library.grouping import joining, regroup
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


def test_all_are_grouped_together_again_after_a_while(library, grouped_sizes):
    *known, newest = sorted(news(), key=lambda article: article.date)
    library.add(known)
    library.add(newest)
    assert partition(library.stories()) == gold_partition()
    library.add(
        [
            replace(
                newest,
                id=f"l{n}",
                url="",
                title=f"Later {n}",
                text="",
                date=newest.date + timedelta(hours=13),
            )
            for n in range(3)
        ]
    )
    assert grouped_sizes[1] < 25 < 50 < grouped_sizes[2]


def test_a_new_twin_is_added_to_those_that_a_story_has():
    found = {1: [7, 2], 2: [1], 7: [1]}
    assert joining.with_new_links({1: [3, 4]}, found, grown={7}, most=2) == {1: [7, 3], 7: [1]}
