"""Undoing a correction leaves what the others alone would have made."""

import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from shluk import Library
from shluk.errors import NotFoundError, UsageError
from shluk.library.store.ids import new_number
from tests.library.helpers import ids, story_ids
from tests.samples import FIXTURES, news, partition

# Without the wire copy, whose moving along depends on where it is.
ARTICLES = [article for article in news() if article.id != "a51"]
FIRST, POLLS = ARTICLES[::3], [ARTICLES[1::6], ARTICLES[2::6], ARTICLES[4::6], ARTICLES[5::6]]
STEPS = st.lists(
    st.tuples(
        st.sampled_from(["merge", "split", "move", "rename", "poll"]),
        st.integers(0, 5),
        st.integers(0, 5),
    ),
    min_size=2,
    max_size=8,
)


def state(library):
    return {
        story.id: (story.title, {(member.article.id, member.score) for member in story.members})
        for story in library.stories().stories
    }


def without_ids(library):
    return sorted((title, sorted(members)) for title, members in state(library).values())


def call_for(library, kind, one, other, polls):
    """A step as a method and its arguments, on the leading stories of the moment."""
    leading = library.stories().stories
    article = leading[one].members[other % leading[one].size].article.id
    return {
        "merge": ("merge", leading[one].id, leading[other].id),
        "split": ("split", leading[one].id, [article]),
        "move": ("move", [article], leading[other].id),
        "rename": ("rename", leading[one].id, f"Name {other}"),
        "poll": ("add", POLLS[polls % len(POLLS)]),
    }[kind]


def articles_by_story(library, arguments):
    """Of the stories that these arguments name, under the ids that they now lead to."""
    named = [library.story(one) for one in arguments if isinstance(one, str) and one[0] == "s"]
    return {story.id: {member.article.id for member in story.members} for story in named}


def are_same_stories(seen, meant):
    """One correction more or less may add to a story or take from it, but not replace it."""
    return seen.keys() == meant.keys() and all(
        seen[story] <= meant[story] or meant[story] <= seen[story] for story in seen
    )


def replay(library, calls, skipped):
    """Returns False if a call means nothing, or something else, without the skipped one."""
    for position, (method, arguments, meant) in enumerate(calls):
        if position == skipped:
            if method == "split":  # so that later stories get the same ids
                new_number(library._file, "stories")
            continue
        try:
            if not are_same_stories(articles_by_story(library, arguments), meant):
                return False
            getattr(library, method)(*arguments)
        except (UsageError, NotFoundError):
            return False
    return True


@pytest.mark.slow
def test_undoing_any_correction_leaves_what_the_others_make():
    # Left to itself, a headline is in the language that led when its story last changed.
    with Library("start.db", method="ngrams", threshold=0.06, lang="cs") as library:
        library.add(FIRST)

    def fresh():
        return Library(shutil.copy("start.db", mkdtemp(dir=Path.cwd())), lang="cs")

    @settings(max_examples=60)
    @given(STEPS, st.integers(0, 7))
    def check(steps, choice):
        with fresh() as library, fresh() as without:
            calls, numbers = [], {}
            for step in steps:
                method, *arguments = call_for(library, *step, len(calls))
                meant = articles_by_story(library, arguments)
                try:
                    made = getattr(library, method)(*arguments)
                except UsageError:
                    continue
                if method != "add":
                    numbers[len(calls)] = made.number
                calls.append((method, arguments, meant))
            assume(numbers)
            skipped = list(numbers)[choice % len(numbers)]
            assume(replay(without, calls, skipped))
            library.undo(numbers[skipped])
            assert without_ids(library) == without_ids(without)
            # An id follows what it last showed, so a later step can send it elsewhere for good.
            if skipped == len(calls) - 1:
                assert state(library) == state(without)
            for both in (library, without):
                both.add(ARTICLES)
            assert without_ids(library) == without_ids(without)

    check()


@pytest.fixture
def shown(news_library):
    """The ids of three stories."""
    story_of = story_ids(news_library)
    return [story_of[ids(name)[0]] for name in ("quake-crete", "rail-strike", "ariane")]


@pytest.mark.parametrize("first", ["move", "merge"])
@pytest.mark.parametrize("renamed", [0, 1])
def test_a_later_name_does_not_hold_an_undone_correction(news_library, shown, first, renamed):
    library, before = news_library, story_ids(news_library)
    if first == "move":
        made = library.move(ids("quake-crete")[:1], shown[1])
    else:
        made = library.merge(shown[1], shown[0])
    named = library.rename(shown[renamed], "Mine").story
    library.undo(made.number)
    assert story_ids(library) == before
    assert library.story(named).title == "Mine"


def test_an_undone_merge_gives_the_id_back_though_just_half_of_the_story_returns(
    news_library, shown
):
    staying, returning = ids("quake-crete")[:2]
    pair = news_library.split(shown[0], [staying, returning]).story
    made = news_library.merge(shown[1], pair)
    news_library.move([staying], shown[1])
    news_library.undo(made.number)
    now = story_ids(news_library)
    assert [now[staying], now[returning]] == [shown[1], pair]


def test_of_two_moves_the_first_can_be_undone_alone(news_library, shown):
    one, other = ids("quake-crete")[:2]
    expected = story_ids(news_library) | {other: shown[1]}
    made = news_library.move([one], shown[1])
    news_library.move([other], shown[1])
    news_library.undo(made.number)
    assert story_ids(news_library) == expected


def test_an_undone_move_goes_home_from_a_split_that_took_it_along(news_library, shown):
    stray, strike = ids("quake-crete")[0], ids("rail-strike")
    made = news_library.move([stray], shown[1])
    parted = news_library.split(shown[1], strike[1:]).story
    assert story_ids(news_library)[stray] == parted
    news_library.undo(made.number)
    now = story_ids(news_library)
    assert [now[stray], now[strike[0]], now[strike[1]]] == [shown[0], parted, shown[1]]


def test_a_moved_article_takes_its_copies_and_leaves_its_score(news_library, shown):
    def members(story_id):
        return {member.article.id: member for member in news_library.story(story_id).members}

    home = story_ids(news_library)["a47"]
    before = members(home)
    assert before["a51"].copy_of == "a47"
    made = news_library.move(["a47"], shown[2])
    moved = members(shown[2])
    assert (moved["a47"].placed, moved["a47"].why, moved["a51"].copy_of) == (True, None, "a47")
    assert "“European Central Bank cuts interest rates to 1.75%” and 1 other" in made.description
    assert f"{shown[2]} “Ariane" in made.description
    news_library.undo()
    assert members(home) == before


def test_a_moved_article_draws_no_older_one_after_it(library):
    quake, rocket = news("quake-crete"), news("ariane")
    library.add(quake[:4] + rocket)
    library.move([quake[0].id], story_ids(library)[rocket[0].id])
    library.add(quake[4:])
    now = story_ids(library)
    assert {now[article.id] for article in quake[1:4]}.isdisjoint({now[rocket[0].id]})
    assert now[quake[0].id] == now[rocket[0].id]


def test_the_corrections_of_a_released_library_stand_and_can_be_undone_alone():
    """Made by 0.1.0 with `ngrams`: two moves to one story, a name, a merge, a name and a split."""
    with Library(shutil.copy(FIXTURES / "0.1.0/corrected.db", "old.db")) as library:
        before = state(library)
        library.undo(library.rename("s1", "For a moment").number)
        assert partition(library.stories()) == {
            frozenset(article for article, _ in members) for _, members in before.values()
        }
        assert all("“" in correction.description for correction in library.corrections())
        story_of = story_ids(library)
        library.undo(1)
        library.undo(4)
        now = story_ids(library)
        assert {article for article in now if now[article] != story_of[article]} == {
            "a2",
            *ids("bees"),
        }
        assert now["a2"] == now["a19"]
        assert {"Strike", "Things that fly"} <= {title for title, _ in state(library).values()}


def test_a_merge_into_the_part_of_an_undone_split_has_no_effect(news_library, shown):
    before = story_ids(news_library)
    split = news_library.split(shown[0], ids("quake-crete")[:2])
    news_library.merge(split.story, shown[1])
    news_library.undo(split.number)
    assert story_ids(news_library) == before
    assert "without effect" in news_library.corrections()[0].description


@pytest.mark.parametrize("parted", ["quake-crete", "rail-strike"])
def test_a_split_of_what_an_undone_merge_had_brought_changes_no_id(news_library, shown, parted):
    before = story_ids(news_library)
    kept, merged = shown[:2] if parted == "rail-strike" else shown[1::-1]
    merge = news_library.merge(kept, merged)
    news_library.split(kept, ids(parted))
    news_library.undo(merge.number)
    assert story_ids(news_library) == before


def test_a_story_whose_own_articles_were_pruned_can_still_be_merged_into(news_library, shown):
    japan = story_ids(news_library)["a1"]
    news_library.move(ids("ariane")[:1], japan)
    news_library.prune("2026-03-10T07:50")
    news_library.merge(japan, shown[1])
    assert [news_library.story(story).size for story in (japan, shown[2])] == [6, 4]
