"""The demo in a real library is marked, and can be taken out."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from shluk import Article, Bookmark, Library, find_stories
from shluk.paths import DEMO_BOOKMARKS
from shluk.stories.sections import SECTIONS
from shluk.stories.write.files import FORMATS
from tests.library.helpers import opened
from tests.samples import DEMO_NEWS

REAL = Article("real", "Dam opens", lang="sk", date=datetime(2024, 6, 3, tzinfo=UTC))
LINKS = [Bookmark(f"https://real.example/{name}", name, ("Mine",)) for name in ("soup", "tax")]


def test_removing_the_demo_leaves_the_real_library_as_it_was(run):
    with opened(offline=True) as library:
        library.add(REAL)
        before = (library.stories().stories, library.languages(), library.clock)
        library.add_demo()
        library.rename(library.search("Ariane")[0].story.id, "Rocket")
        library.bookmarks.add([*LINKS, LINKS[0], DEMO_BOOKMARKS])
    assert "Removed 245" in run("demo", "--remove", "--library", "library.db").stdout
    with Library("library.db") as library:
        assert (library.stories().stories, library.languages(), library.clock) == before
        assert (library.has_demo, library.corrections()) == (False, [])
        links = library.bookmarks.result().links
        assert {link.title for link in links} == {"soup", "tax"}
        assert [link.title for link in library.bookmarks.search("tax")] == ["tax"]
        assert library.bookmarks.search("lasagne") == []


def test_the_demo_adds_no_links_to_real_ones():
    with opened(offline=True) as library:
        library.bookmarks.add(LINKS)
        library.add_demo()
        assert len(library.bookmarks.result().links) == len(LINKS)


@pytest.mark.parametrize("suffix", [".html", ".md", ".atom"])
def test_only_the_demos_stories_are_marked_as_invented(suffix):
    with opened(offline=True) as library:
        library.add(REAL)
        library.add_demo()
        written = {
            text: "".join(FORMATS[suffix](library.stories(match=text))).lower()
            for text in ("Dam opens", "Bees can learn")
        }
    assert "invented" in written["Bees can learn"]
    assert "invented" not in written["Dam opens"]


def test_the_demo_does_not_set_the_clock_of_an_older_archive():
    with opened(offline=True) as library:
        library.add_demo()
        library.add(replace(REAL, id=str(n), title=f"Dam {n}") for n in range(200))
        assert library.clock == REAL.date


def test_a_real_export_takes_the_place_of_the_demos_links():
    with Library("library.db", method="ngrams", offline=True) as library:
        library.add_demo()
        result = library.bookmarks.add(Bookmark("https://example.org/soup", "Lentil soup"))
    assert [link.title for link in result.links] == ["Lentil soup"]


def test_the_demo_is_a_week_with_every_section_and_two_running_affairs(model):
    result = find_stories(DEMO_NEWS)
    days = {member.article.date.date() for story in result.stories for member in story.members}
    assert len(days) == (max(days) - min(days)).days + 1 == 7
    assert {story.section for story in result.stories if story.size > 1} == set(SECTIONS)
    running = {affair.title for affair in result.affairs if affair.story_count >= 5}
    assert running == {"Elbe flood", "Iceland eruption"}
