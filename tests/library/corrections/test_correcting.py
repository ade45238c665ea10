"""Merging, splitting, moving, renaming and undoing."""

import pytest

from shluk.errors import NotFoundError, UsageError
from tests.library.helpers import dump, ids, story_ids
from tests.samples import gold_partition, news, partition


def test_corrections_outlive_regrouping_and_can_be_undone(library):
    late_quake, late_strike = news("quake-iceland")[-1], news("rail-strike")[-1]
    library.add([article for article in news() if article not in (late_quake, late_strike)])
    computed = story_ids(library)
    crete, iceland, strike, rocket = (
        computed[ids(name)[0]] for name in ("quake-crete", "quake-iceland", "rail-strike", "ariane")
    )
    library.merge(crete, iceland)
    parted = library.split(strike, ids("rail-strike")[:3]).story
    library.move(ids("bees"), rocket)
    library.rename(rocket, "Things that fly")
    library.add([late_quake, late_strike])

    now = story_ids(library)
    assert library.story(iceland).id == now[late_quake.id] == crete
    strike_stories = [now[article_id] for article_id in ids("rail-strike")[:4]]
    assert strike_stories == [strike, strike, strike, parted]
    assert library.story(rocket).title == "Things that fly"
    assert library.story(rocket).size == 6
    for _ in range(4):
        library.undo()
    assert computed.items() <= story_ids(library).items()
    assert partition(library.stories()) == gold_partition()
    assert library.story(parted).id == strike
    assert library.story(rocket).title.startswith("Ariane")


@pytest.mark.parametrize(
    ("correct", "error", "cause"),
    [
        (lambda library, story: library.merge(story, story), UsageError, "two different stories"),
        (lambda library, story: library.split(story, ids("ariane")), UsageError, "not all of them"),
        (lambda library, story: library.split(story, ids("bees")), UsageError, "does not hold"),
        (lambda library, story: library.rename(story, " "), UsageError, "name needs"),
        (
            lambda library, story: library.move(["nothing"], story),
            NotFoundError,
            "no article nothing",
        ),
    ],
    ids=[
        "merge with itself",
        "split all off",
        "split a stranger off",
        "blank name",
        "move nothing",
    ],
)
def test_a_refused_correction_changes_nothing(news_library, correct, error, cause):
    rocket = news_library.search("Ariane")[0].story.id
    before = dump(news_library)
    with pytest.raises(error, match=cause):
        correct(news_library, rocket)
    assert dump(news_library) == before
