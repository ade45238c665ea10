"""Dropping old articles."""

from dataclasses import replace

import pytest

from shluk import Library
from shluk.errors import NotFoundError
from shluk.stories.write.files import story_json
from shluk.stories.write.wording import first_text
from tests import mornings
from tests.library.helpers import ids, later, opened, story_ids
from tests.samples import news


def test_only_prune_drops_articles(library):
    library.add(news("ariane") + later(news("painting"), 30))
    rocket = story_ids(library)[ids("ariane")[0]]
    assert library.prune("2026-04-01", dry_run=True) == 5
    assert library.story(rocket).size == 5
    assert library.prune("2026-04-01") == 5
    assert library.stories().article_count == 3
    assert library.search("Ariane") == []
    with pytest.raises(NotFoundError, match="pruned"):
        library.story(rocket)


def described(library):
    return {story.id: story_json(story) for story in library.stories().stories}


@pytest.mark.parametrize("limit", ["2026-03-10T09:30", "2026-03-10T15:00", "2026-03-11T00:00"])
def test_what_stays_is_unchanged_and_claims_no_new_silence(news_library, limit):
    before = described(news_library)
    news_library.prune(limit)
    after = described(news_library)
    assert any(story["size"] < before[id_]["size"] for id_, story in after.items())
    for id_, story in after.items():
        was = before[id_]
        assert story["affair"] == was["affair"]
        assert set(story["languages"]["silent"]) <= set(was["languages"]["silent"])
        if story["size"] == was["size"]:
            assert [story[key] for key in ("title", "first")] == [
                was[key] for key in ("title", "first")
            ]
            assert story["languages"]["silent"] == was["languages"]["silent"]
        else:
            assert story["first"] is None


def test_what_goes_is_gone_from_corrections_alerts_and_the_file(library):
    old, recent = news("ariane", "bees", "painting"), later(news("rail-strike", "quake-crete"), 30)
    old = [replace(article, text=article.text + " More words." * 2000) for article in old]
    library.add(old[:1])
    library.save_search("all", "Bees OR painting OR strike", words=True)
    library.add(old + recent)
    story_of = story_ids(library)
    rocket, bees, painting = (story_of[ids(name)[0]] for name in ("ariane", "bees", "painting"))
    strike, quake = (story_of[f"{ids(name)[0]}+30"] for name in ("rail-strike", "quake-crete"))
    library.undo(library.rename(bees, "A secret").number)
    library.rename(rocket, "Another secret")
    library.merge(library.story(rocket).affair, library.story(painting).affair)
    library.merge(strike, bees)
    lasting = library.merge(strike, quake)
    assert len(library.alerts()) == 3
    library.close()
    size = library.path.stat().st_size

    with Library(library.path) as library:
        library.prune("2026-04-01")
        stored = b"".join(file.read_bytes() for file in library.path.parent.glob("library.db*"))
        assert library.path.stat().st_size < 0.7 * size
        assert [
            text
            for text in ("secret", "Ariane", "arian", "Verona", "Bees can")
            if text.encode() in stored
        ] == []
        assert {alert.content["story"]["id"] for alert in library.alerts()} == {strike, quake}
        assert library.corrections() == [lasting]
        library.undo()
        assert library.story(quake).id == quake


def test_a_story_stays_in_the_affair_that_its_pruned_articles_gave_it(library):
    library.add(news("ariane") + later(news("painting", "bees"), 30))
    rocket, painting, bees = (
        library.search(word)[0].story.id for word in ("Ariane", "Verona", "Bees")
    )
    library.move([bees], library.story(rocket).affair)
    library.merge(painting, rocket)
    library.prune("2026-04-01")
    library.rename(painting, "Mine")
    assert library.story(painting).affair == library.story(bees).affair


def test_the_earliest_report_that_a_prune_has_left_is_not_taken_for_the_first():
    with opened(threshold=0.5) as library:
        library.add(mornings.articles("comet"))
        assert first_text(library.story("s1")).startswith("First: Times")
        library.prune("2024-06-04T04:30")
        assert first_text(library.story("s1")).endswith("older articles of this story were pruned.")
        assert story_json(library.story("s1"))["earliest"]["doubt"] == "pruned"
