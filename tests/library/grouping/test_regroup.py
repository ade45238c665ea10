"""Regrouping and the replay of corrections are decided from values, with no database."""

from datetime import UTC, datetime, timedelta

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article
from shluk.library.corrections.replay import Replay, corrected_affair
from shluk.library.grouping.affair_placing import followers, moves, place_in_affairs
from shluk.library.grouping.placing import place_all
from shluk.library.records import AffairCorrection, Assignment, GroupedArticle, StoryCorrection
from shluk.stories.group.strategies import Grouping

CLOCK = datetime(2024, 6, 3, 12, tzinfo=UTC)
FIRST_FREE = 100


def decide(stored, labels):
    """`stored` has each article's story so far, None if it is new, and its age in hours."""
    context = [
        GroupedArticle(
            key, Article(date=CLOCK - timedelta(hours=age)), np.ones(1), story, 0, "", story
        )
        for key, (story, age) in enumerate(stored)
    ]
    grouping = Grouping(np.array(labels), np.ones(len(labels)), np.full(len(labels), -1))
    arrived = {article.key for article in context if article.computed is None}
    return place_all(context, grouping, arrived, CLOCK, FIRST_FREE)


def stories(decided):
    return {placement.key: placement.computed for placement in decided.placements}


def test_a_new_article_joins_an_old_story_or_starts_a_new_one():
    decided = decide([(7, 1), (None, 0), (None, 0)], labels=[0, 0, 1])
    assert stories(decided) == {0: 7, 1: 7, 2: FIRST_FREE}
    assert list(decided.new_stories) == [FIRST_FREE]
    assert decided.changed == [1, 2]


def test_an_old_article_attracts_new_ones_but_does_not_move():
    decided = decide([(7, 60), (8, 1), (8, 1), (9, 60), (None, 0)], labels=[0, 0, 0, 1, 1])
    assert stories(decided) == {1: 8, 2: 8, 4: 9}


def test_a_story_stays_with_its_old_articles_so_it_cannot_creep_on():
    decided = decide([(7, 60), (7, 1), (7, 1), (None, 0)], labels=[0, 1, 1, 1])
    assert set(stories(decided).values()) == {FIRST_FREE}


def in_affairs(*affairs):
    return [
        GroupedArticle(key, Article(), np.ones(1), key, 0, "", affair)
        for key, affair in enumerate(affairs)
    ]


def test_an_affair_sheds_what_no_longer_fits_and_keeps_its_number():
    context = in_affairs(7, 7, 7, 7, 8)
    placed = place_in_affairs(context, [0, 0, 1, 2, 2], range(5), FIRST_FREE)
    assert placed.numbers[0] == placed.numbers[1] == 7
    assert moves(context, placed) == {2: FIRST_FREE, 3: 8}


def test_articles_out_of_reach_follow_most_of_their_affair():
    context = in_affairs(7, 7, 7, 8, 8)
    placed = place_in_affairs(context, [0] * 5, range(5), FIRST_FREE)
    assert followers(context, placed, {3: 8, 4: 8, 50: 8}) == {3: 7, 4: 7, 50: 7}
    assert followers(context, placed, dict.fromkeys([3, 4, 50, 51, 52], 8)) == {}


def test_a_corrected_story_stays_when_it_drifts_into_another_corrected_affair():
    earlier, later = AffairCorrection(1, merged=[2]), AffairCorrection(3, merged=[4], anchors={9})
    assert corrected_affair(9, 2, [earlier, later]) == 3
    assert corrected_affair(9, 3, [AffairCorrection(1, stories=[9]), later]) == 1


@given(
    st.lists(
        st.tuples(st.none() | st.integers(1, 4), st.sampled_from([0, 60]), st.integers(0, 4)),
        min_size=1,
    )
)
def test_every_arrival_is_placed_and_groups_map_to_stories_one_to_one(rows):
    labels = [label for *_, label in rows]
    decided = decide([(story, age) for story, age, _ in rows], labels)
    placed = stories(decided)
    pairs = {(labels[key], story) for key, story in placed.items()}
    assert {key for key, (story, *_) in enumerate(rows) if story is None} <= placed.keys()
    assert len(pairs) == len(dict(pairs)) == len(set(placed.values()))
    assert {story for story in placed.values() if story >= FIRST_FREE} == set(decided.new_stories)


def assigned(*rows):
    """Each row is a vector and the story that grouping gave."""
    return [Assignment(key, np.array(row), story, story) for key, (row, story) in enumerate(rows)]


def test_only_a_later_article_follows_a_moved_one_that_it_is_nearest_to():
    group = assigned(((1, 0), 7), ((0, 1), 7), ((0.2, 0.9), 7), ((0, 0.9), 7), ((0.9, 0), 7))
    moved = StoryCorrection("move", 8, chosen={1}, last_article=2)
    assert Replay(group, [moved]).moves == {1: 8, 3: 8}
    assert Replay(group, []).moves == {}


def test_a_correction_follows_its_story_into_one_that_absorbed_it():
    articles = assigned(((1, 0), 7), ((1, 0), 7), ((0, 1), 9))
    corrections = [
        StoryCorrection("move", 5, chosen={2}, anchors={0}, last_article=2),
        StoryCorrection("rename", 5, title="Mine", anchors={0}, last_article=2),
    ]
    replay = Replay(articles, corrections)
    assert (replay.moves, replay.titles) == ({2: 7}, {7: "Mine"})


def test_a_merged_article_that_regrouping_takes_elsewhere_stays_and_draws_nothing_along():
    articles = assigned(((1, 0), 5), ((0, 1), 9), ((0, 1), 9))
    merged = StoryCorrection("merge", 5, [6], chosen={1}, anchors={0}, last_article=2)
    assert Replay(articles, [merged]).moves == {1: 5}
