"""A story's id follows its articles."""

from collections import Counter

import pytest

from shluk.library.grouping.lasting_ids import heirs
from shluk.library.grouping.placing import carried_numbers
from tests.library.helpers import ids, later, story_ids
from tests.samples import gold_partition, news, partition


def test_batches_give_the_stories_of_one_run_and_ids_last(library):
    articles = news()
    library.add(articles[:15])
    for start in (15, 30, 45):
        before = story_ids(library)
        assert len(before) == start
        library.add(articles[start : start + 15])
        after = story_ids(library)
        assert {article_id: after[article_id] for article_id in before} == before
    assert partition(library.stories()) == gold_partition()


def test_the_larger_part_keeps_an_id():
    assert carried_numbers([7, 7, 7, None], [0, 1, 1, 2]) == {1: 7}
    assert carried_numbers([7, 8, 8], [0, 0, 0]) == {0: 8}


def test_quiet_stories_close_and_lead_to_their_sequel(library):
    library.add(news("rail-strike", "ariane"))
    first = story_ids(library)[ids("rail-strike")[0]]
    assert not library.story(first).closed
    sequel = later(news("rail-strike"), 9)
    library.add(sequel)
    assert library.story(first).closed
    assert library.story(first).size == 5
    assert [link.id for link in library.story(story_ids(library)[sequel[0].id]).earlier] == [first]


@pytest.fixture
def shown(news_library):
    """The ids of three stories of five articles."""
    story_of = story_ids(news_library)
    return [story_of[ids(name)[0]] for name in ("quake-crete", "rail-strike", "ariane")]


def articles_at(library, story_id):
    return {member.article.id for member in library.story(story_id).members}


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_address_of_an_undone_part_leads_back_to_its_articles(news_library, shown, order):
    split = news_library.split(shown[0], ids("quake-crete")[:2])
    made = [split, news_library.merge(shown[1], split.story)]
    for position in order:
        news_library.undo(made[position].number)
    assert news_library.story(split.story).id == shown[0]


def test_an_address_follows_its_article_through_two_moves(news_library, shown):
    bees = story_ids(news_library)[ids("bees")[0]]
    for story in shown[:2]:
        news_library.move(ids("bees"), story)
        assert news_library.story(bees).id == story


def test_an_id_leaves_with_most_of_its_articles_and_returns_with_them(news_library, shown):
    before, quake = story_ids(news_library), ids("quake-crete")
    made = news_library.move(quake[:4], shown[1])
    assert f"the rest of {shown[0]} is now {story_ids(news_library)[quake[4]]}" in made.description
    news_library.move(quake[4:], shown[2])
    assert news_library.story(shown[0]).id == shown[1]
    for _ in range(2):
        news_library.undo()
    assert story_ids(news_library) == before


@pytest.mark.parametrize(("kept", "merged"), [("bees", "ariane"), ("ariane", "bees")])
@pytest.mark.parametrize("chosen", ["bees", "ariane"])
def test_a_split_that_mends_a_merge_gives_both_their_ids_back(news_library, kept, merged, chosen):
    before = story_ids(news_library)
    news_library.merge(before[ids(kept)[0]], before[ids(merged)[0]])
    news_library.split(before[ids(kept)[0]], ids(chosen))
    assert story_ids(news_library) == before


def test_an_id_does_not_follow_what_an_undone_merge_had_brought(news_library, shown):
    bees = story_ids(news_library)[ids("bees")[0]]
    mistake = news_library.merge(bees, shown[0])
    news_library.merge(shown[1], bees)
    news_library.undo(mistake.number)
    assert articles_at(news_library, bees) == set(ids("bees", "rail-strike"))


def test_the_larger_part_of_a_split_affair_keeps_its_id_and_name(news_library, shown):
    bees = news_library.story(story_ids(news_library)[ids("bees")[0]])
    affair = news_library.story(shown[2]).affair
    news_library.move([bees.id], affair)
    news_library.rename(affair, "Mine")
    assert news_library.split(affair, [shown[2]]).affair == bees.affair
    assert (news_library.story(shown[2]).affair, news_library.affair(affair).title) == (
        affair,
        "Mine",
    )


def test_an_id_goes_where_most_of_its_articles_go_and_never_to_a_small_rest():
    overlaps = {1: Counter({5: 75, 6: 3}), 2: Counter({5: 90}), 3: Counter({7: 1, 8: 1})}
    assert heirs(overlaps, {}, stood_for={1: 6, 2: 5, 3: 8}) == {5: 2, 8: 3}


def test_undoing_two_merges_gives_every_affair_its_id_back(news_library, shown):
    def affairs():
        return {story.id: story.affair for story in news_library.stories().stories}

    states = [affairs()]
    for other in (shown[1], shown[0]):
        news_library.merge(shown[2], other)
        states.append(affairs())
    for state in reversed(states[:-1]):
        news_library.undo()
        assert affairs() == state


def test_undoing_two_merges_in_their_own_order_gives_every_id_back(news_library, shown):
    before = story_ids(news_library)
    bees = before[ids("bees")[0]]
    for made in [news_library.merge(bees, shown[0]), news_library.merge(shown[1], bees)]:
        news_library.undo(made.number)
    assert story_ids(news_library) == before


def test_an_id_that_was_last_shown_with_anothers_articles_leads_to_them_after_an_undo(library):
    library.add(news("bees") + later(news("ariane"), 30))
    rocket, bees = (story.id for story in library.headlines())
    library.merge(bees, rocket)
    library.prune("2026-04-01")
    library.undo()
    assert library.story(rocket).id == library.story(bees).id == rocket
