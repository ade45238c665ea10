"""Files that shluk 0.1.0 made open whole. Beside each lies what that release gave with it."""

import json
import shutil
from pathlib import Path

import pytest

from shluk import Filters, Library, find_stories, write_bookmarks, write_stories
from shluk.research.metrics.gold import gold_metrics
from tests.samples import FIXTURES, SAMPLE_NEWS, news

RELEASED = FIXTURES / "0.1.0"


def read_json(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def without_later_keys(value, released):
    if isinstance(released, list):
        return [without_later_keys(*pair) for pair in zip(value, released, strict=True)]
    if isinstance(released, dict):
        return {key: without_later_keys(value[key], released[key]) for key in released}
    return value


@pytest.fixture
def released_library():
    with Library(shutil.copy(RELEASED / "library.db", "old.db"), offline=True) as library:
        yield library


def test_a_released_library_gives_the_same_stories_and_links(released_library):
    write_stories(released_library.stories(), "stories.json")
    write_bookmarks(released_library.bookmarks.result(), "bookmarks.json")
    expected = read_json(RELEASED / "library.result.json")
    stories = read_json("stories.json")["stories"]
    assert without_later_keys(stories, expected["stories"]) == expected["stories"]
    assert len({story["affair"] for story in stories}) == len(stories)
    assert (
        without_later_keys(read_json("bookmarks.json")["links"], expected["links"])
        == expected["links"]
    )


def test_a_released_library_goes_on_working(model, released_library):
    library = released_library
    assert library.watch_list("strikes").filters == Filters(lang="de")
    assert [link.title for link in library.bookmarks.search("simmer")] == ["Lentil soup recipe"]
    assert library.add(news("ariane", "painting")).new == 3
    assert library.search("raketa")[0].story.title == "Things that fly"
    before = len(library.stories().stories)
    library.undo()
    assert len(library.stories().stories) == before + 1


def test_a_released_model_gives_the_same_stories_and_scores():
    result = find_stories(SAMPLE_NEWS, models=RELEASED / "lsa.model")
    assert {
        member.article.id: [story.id, pytest.approx(member.score, abs=0.002)]
        for story in result.stories
        for member in story.members
    } == read_json(RELEASED / "lsa.result.json")


def test_a_released_linker_keeps_its_idea_of_a_story_under_a_later_adapter(model):
    released = read_json(RELEASED / "linker.result.json")

    def agreement(**options):
        stories = find_stories(SAMPLE_NEWS, **options).stories
        found = {member.article.id: story.id for story in stories for member in story.members}
        columns = [released[id_][0] for id_ in found], list(found.values())
        return gold_metrics(*columns, ["en"] * len(found))["bcubed_f1"]

    assert agreement(models=RELEASED / "linker.model") > 0.95
    assert agreement() < 0.6
