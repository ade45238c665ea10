"""What is claimed of a story depends on its articles, and not on how they came together."""

from itertools import combinations

import pytest

from shluk.stories.write.files import story_json
from tests.library.helpers import ids, story_ids
from tests.samples import news


def claims(library):
    """By a story's articles, all that is said of it, with other stories' articles for their ids."""
    stories = library.stories().stories
    named = {
        story.id: frozenset(member.article.id for member in story.members) for story in stories
    }
    return {
        named[story.id]: (
            story.languages.silent,
            story.languages.unknown,
            {lang: named[twin] for lang, twin in story.languages.elsewhere.items()},
            [named[link.id] for link in story.related],
            story_json(story)["first"],
        )
        for story in stories
    }


def in_language(story, lang):
    return [article.id for article in news(story) if article.lang == lang]


@pytest.mark.parametrize("merged", [(), ("rail-strike", "ariane")])
def test_a_split_invents_no_silence(news_library, merged):
    names = ("quake-crete", *merged)
    whole, *others = (story_ids(news_library)[ids(name)[0]] for name in names)
    if others:
        news_library.merge(whole, *others)
    languages = news_library.story(whole).languages.counts.keys()
    part = news_library.split(
        whole, [id_ for name in names for id_ in in_language(name, "fr")]
    ).story
    assert news_library.story(part).languages.elsewhere == dict.fromkeys(languages - {"fr"}, whole)
    assert news_library.story(whole).languages.elsewhere["fr"] == part
    assert {whole, part}.isdisjoint(story.id for story in news_library.blind_spots())


def test_every_way_of_joining_two_stories_gives_the_same_claims(news_library):
    with_twins = [story for story in news_library.stories().stories if story.languages.unknown]
    assert len(with_twins) >= 3
    for one, other in combinations(with_twins[:3], 2):
        outcomes = []
        for correct, arguments in (
            (news_library.merge, (one.id, other.id)),
            (news_library.merge, (other.id, one.id)),
            (news_library.move, ([member.article.id for member in one.members], other.id)),
        ):
            correct(*arguments)
            outcomes.append(claims(news_library))
            news_library.undo()
        assert outcomes[0] == outcomes[1] == outcomes[2]


def test_a_moved_stray_makes_no_twins_of_two_stories(news_library):
    painting = story_ids(news_library)[ids("painting")[0]]
    before = news_library.story(painting).languages
    (lang, *_) = before.counts
    news_library.move(in_language("quake-crete", lang)[:1], painting)
    assert before.silent
    assert news_library.story(painting).languages.elsewhere == before.elsewhere
