"""Grouping articles into stories."""

import random
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article, find_stories
from tests.samples import gold_partition, news, partition


def test_the_demo_keeps_look_alike_events_apart(model):
    assert partition(find_stories(news())) == gold_partition()


@pytest.mark.parametrize("method", ["linker", "ngrams"])
def test_the_order_of_the_input_is_irrelevant(model, method):
    articles = news() + [replace(article, id=f"again {article.id}") for article in news("ariane")]
    shuffled = random.Random(1).sample(articles, len(articles))
    in_order = find_stories(articles, method=method)
    assert in_order.article_count == 65
    assert find_stories(shuffled, method=method).stories == in_order.stories


@pytest.mark.slow
@given(
    st.lists(st.text(max_size=30), max_size=8),
    st.none() | st.integers(1, 8),
    st.sampled_from(["linker", "ngrams", "entities"]),
    st.sampled_from(["direct", "by-language"]),
)
def test_every_item_comes_out_once_and_the_count_is_exact(model, titles, count, method, strategy):
    articles = [
        Article(str(n), title, lang="en" if n % 2 else "cs") for n, title in enumerate(titles)
    ]
    result = find_stories(articles, stories=count, method=method, strategy=strategy)
    members = [member for story in result.stories for member in story.members]
    assert sorted(member.article.id for member in members) == [article.id for article in articles]
    assert all(0 <= member.score <= 1 for member in members)
    assert all(story.title for story in result.stories)
    if count is not None:
        assert len(result.stories) == min(count, len(articles))


@pytest.mark.parametrize("count", [1, 5, 22, 59])
def test_a_given_number_of_stories_is_met(model, count):
    assert len(find_stories(news(), stories=count).stories) == count


def test_unrelated_articles_stand_alone(model):
    look_alikes = gold_partition("quake-iceland", "napoli-leipzig", "japan-hike")
    first_ids = {min(story) for story in gold_partition() - look_alikes}
    result = find_stories([article for article in news() if article.id in first_ids])
    assert [story.size for story in result.stories] == [1] * 19


@pytest.mark.parametrize(
    "names",
    [
        ("ariane",),
        ("fire-brno",),
        ("quake-crete", "fire-marseille"),
        ("sparta-lyon", "napoli-leipzig"),
    ],
)
def test_thin_input_is_grouped_as_in_a_large_run(model, names):
    assert partition(find_stories(news(*names))) == gold_partition(*names)


def test_events_group_across_scripts_not_by_language(model):
    titles = {
        "quake": [
            "Strong earthquake kills dozens in Nepal",
            "नेपाल में तेज़ भूकंप से दर्जनों लोगों की मौत",
            "Un fuerte terremoto deja decenas de muertos en Nepal",
        ],
        "vote": [
            "Opposition wins presidential election in Chile",
            "चिली के राष्ट्रपति चुनाव में विपक्ष की जीत",
            "La oposición gana las elecciones presidenciales en Chile",
        ],
    }
    result = find_stories(
        [Article(f"{name}{n}", title) for name in titles for n, title in enumerate(titles[name])]
    )
    assert partition(result) == {frozenset(f"{name}{n}" for n in range(3)) for name in titles}
    assert all(set(story.languages.counts) == {"en", "hi", "es"} for story in result.stories)


def test_emptiness_is_not_a_story(model, caplog):
    result = find_stories([Article(f"e{n}", text=" … ") for n in range(40)] + news("ariane"))
    assert [story.size for story in result.stories] == [5] + [1] * 40
    assert "40 items without a title or text" in caplog.text


@pytest.mark.slow
def test_a_story_far_larger_than_the_neighbour_search_stays_whole(model):
    draw = random.Random(0)

    def retold(article, outlet):
        text = " ".join(word for word in article.text.split() if draw.random() < 0.8)
        return replace(article, id=f"{article.id}-{outlet}", source=f"Outlet {outlet}", text=text)

    many = [retold(article, outlet) for article in news("quake-crete") for outlet in range(40)]
    assert find_stories(many + news("ariane", "quake-iceland")).stories[0].size == 240


def test_the_same_headline_months_apart_is_two_events(model):
    spring = news("air-strike")
    autumn = [
        replace(article, id=f"later {article.id}", date=article.date + timedelta(days=200), text="")
        for article in spring
    ]
    assert [story.size for story in find_stories(spring + autumn).stories] == [3, 3]


def test_an_encoder_of_ones_own_is_used():
    class ByInitial:
        fingerprint = "initials"

        def encode(self, texts):
            return np.eye(26)[[ord(text[0]) - ord("a") for text in texts]]

    words = ["apple", "anvil", "berry", "bison", "cedar", "coral"]
    result = find_stories([Article(word, word, lang="en") for word in words], encoder=ByInitial())
    assert partition(result) == {frozenset(words[n : n + 2]) for n in (0, 2, 4)}
