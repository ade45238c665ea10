"""What is said about a story, and that it does not mislead."""

from dataclasses import replace

import pytest

from shluk import Article
from shluk.stories.describe.story import Candidate, describe
from tests.samples import PROSE, news
from tests.stories.reports import report


def story_of(*articles, lang="en"):
    return describe(
        "s1", [Candidate(replace(a, id=str(n)), 1, 1) for n, a in enumerate(articles)], lang
    )


@pytest.mark.parametrize(
    ("articles", "first"),
    [
        ([report("A", 1), report("B")], "B"),
        ([report("A", 1), report("B", -12, date_exact=False)], "A"),
        ([report("A", 1), report("B", -90, date_exact=False)], None),
        ([report("A"), report("B")], None),
        ([report("A", date_exact=False)], None),
    ],
)
def test_first_rests_on_exact_times(articles, first):
    assert getattr(story_of(*articles).first, "source", None) == first


def test_copies_of_a_wire_text_count_once():
    story = story_of(
        report("A", text=PROSE),
        report("B", 1, text=f"(wire) {PROSE} More."),
        report("C", 2, text="Own words."),
    )
    assert story.size == 3
    assert story.languages.counts == {"en": 2}
    assert story.publishers == {"A": 1, "C": 1}
    assert [member.copy_of for member in story.members] == ["", "0", ""]


def test_the_title_is_in_the_readers_language():
    story = story_of(*news("elbe-flood", "fire-brno"), lang="de")
    assert story.title.startswith("Elbe-Hochwasser")


def test_names_and_words_are_in_the_readers_language_without_repeats():
    quake = story_of(*news("quake-crete"))
    assert "Heraklion" in quake.names
    assert "earthquake" in quake.words
    words = {word.lower() for word in quake.words}
    assert words.isdisjoint({"erdbeben", "séisme", "earthquakes", "crete"})


def words_of(titles, lang):
    return story_of(*(Article(title=title, lang=lang) for title in titles), lang=lang).words


def test_a_japanese_story_gets_short_words():
    assert words_of(["北海道で強い地震、津波の心配なし", "地震で新幹線が停止"], "ja")[0] == "地震"


def test_an_arabic_story_gets_short_words():
    words = words_of(["زلزال قوي يضرب المغرب 2024", "ضحايا زلزال المغرب"], "ar")
    assert set(words[:2]) == {"زلزال", "المغرب"}
