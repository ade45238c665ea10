"""A story's id lasts while articles arrive."""

from shluk.library.regroup import carried_ids
from tests.library.helpers import ids, later, story_ids
from tests.samples import gold_partition, news, partition


def test_batches_give_the_stories_of_one_run_and_ids_last(library):
    seen = {}
    for start in range(0, 60, 15):
        library.add(news()[start : start + 15])
        assert seen.items() <= (seen := story_ids(library)).items()
    assert partition(library.stories()) == gold_partition()
    assert library.path.stat().st_mode & 0o077 == 0


def test_the_larger_part_keeps_an_id():
    assert carried_ids([7, 7, 7, None], [0, 1, 1, 2]) == {1: 7}
    assert carried_ids([7, 8, 8], [0, 0, 0]) == {0: 8}


def test_quiet_stories_close_and_lead_to_their_sequel(library):
    library.add(news("rail-strike", "ariane"))
    first = story_ids(library)[ids("rail-strike")[0]]
    assert not library.story(first).closed
    sequel = later(news("rail-strike"), 9)
    library.add(sequel)
    assert library.story(first).closed and library.story(first).size == 5
    assert [link.id for link in library.story(story_ids(library)[sequel[0].id]).earlier] == [first]
