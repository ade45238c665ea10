"""Merging, splitting, moving, renaming and undoing."""

import pytest

from shluk.errors import NotFoundError, UsageError
from tests.library.helpers import dump, ids, story_ids
from tests.samples import gold_partition, news, partition


def test_corrections_outlive_regrouping_and_can_be_undone(library):
    late_quake, late_strike = news("quake-iceland")[-1], news("rail-strike")[-1]
    library.add([a for a in news() if a not in (late_quake, late_strike)])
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
    assert [now[each] for each in ids("rail-strike")[:4]] == [strike, strike, strike, parted]
    assert (library.story(rocket).title, library.story(rocket).size) == ("Things that fly", 6)
    for _ in range(4):
        library.undo()
    assert (
        computed.items() <= story_ids(library).items()
        and partition(library.stories()) == gold_partition()
    )
    assert library.story(parted).id == strike and library.story(rocket).title.startswith("Ariane")


def test_a_refused_correction_changes_nothing(library):
    library.add(news("ariane", "bees"))
    rocket, before = story_ids(library)[ids("ariane")[0]], dump(library)
    for attempt in (
        lambda: library.merge(rocket, rocket),
        lambda: library.split(rocket, ids("ariane")),
        lambda: library.split(rocket, ids("bees")),
        lambda: library.rename(rocket, " "),
    ):
        with pytest.raises(UsageError):
            attempt()
    with pytest.raises(NotFoundError):
        library.move(["nothing"], rocket)
    assert dump(library) == before
