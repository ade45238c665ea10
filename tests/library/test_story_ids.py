"""A story's id lasts while articles arrive."""

from shluk.library.regroup import carried_ids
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
    assert carried_ids([7, 7, 7, None], [0, 1, 1, 2]) == {1: 7}
    assert carried_ids([7, 8, 8], [0, 0, 0]) == {0: 8}


def test_quiet_stories_close_and_lead_to_their_sequel(library):
    library.add(news("rail-strike", "ariane"))
    first = story_ids(library)[ids("rail-strike")[0]]
    assert not library.story(first).closed
    sequel = later(news("rail-strike"), 9)
    library.add(sequel)
    assert library.story(first).closed
    assert library.story(first).size == 5
    assert [link.id for link in library.story(story_ids(library)[sequel[0].id]).earlier] == [first]
