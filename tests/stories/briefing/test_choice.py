"""A briefing leads with what happened, in the reader's language, and knows nothing of what came later."""

import json
import random
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np
import pytest

import shluk
from shluk import Article
from shluk.arrays import unit_rows
from shluk.stories.briefing.labels import label_of
from shluk.stories.briefing.picking import Picker
from shluk.stories.briefing.trends import trend_of
from shluk.stories.records import Line, Member
from shluk.stories.write.briefing import briefing_json, briefing_lines
from tests import newsroom
from tests.newsroom import heads, story_of
from tests.samples import FIXTURES, read_rows

pytestmark = pytest.mark.usefixtures("model")


def briefing_of(articles=None, lang="en", **options):
    return shluk.brief(shluk.find_stories(articles or newsroom.articles(), lang=lang), **options)


def retold(articles, times):
    """Each as so many publishers have it, none of them in just the same words."""
    return [
        replace(one, id=f"{one.id}.{n}", source=f"Paper {one.id} {n}", title=one.title + "." * n)
        for one in articles
        for n in range(times)
    ]


def text_of(briefing):
    return "\n".join(briefing_lines(briefing))


def line_of(title, publisher="", lang="en"):
    member = Member(Article(title=title, lang=lang), 1, publisher=publisher, merit=0.9)
    return Line(member, "s1", "a1", "")


def test_the_first_line_states_the_biggest_event_with_its_latest_toll():
    result = shluk.find_stories(newsroom.articles(), lang="en")
    (line,) = shluk.brief(result).items[0].links
    assert line.member.article.headline == "Strong earthquake on Crete kills 40 people"
    assert result.stories[0].title == line.member.article.headline


def test_soft_news_gets_a_line_at_the_end_and_lifestyle_none():
    briefing = briefing_of()
    assert set(heads(briefing.items)) == {"quake", "cabinet", "arrest", "rates"}
    assert heads(briefing.also) == ["final", "album"]
    assert "oroscope" not in text_of(briefing)


def test_a_section_can_be_asked_for_and_all_lifts_the_default():
    assert heads(briefing_of(section="sport,lifestyle").items) in (
        ["final", "stars"],
        ["stars", "final"],
    )
    everything = briefing_of(section="all")
    assert (set(heads(everything.items)), everything.also) == (set(newsroom.REPORTS), ())


def test_overwhelming_sport_leads():
    copies = retold(newsroom.articles("final"), 7)
    others = newsroom.articles("cabinet", "rates", "album")
    assert heads(briefing_of([*copies, *others]).items)[0] == "final"


def test_news_in_the_readers_language_counts_and_any_other_is_marked():
    briefing = briefing_of(lang="de")
    assert set(heads(briefing.items)[:2]) == {"quake", "cabinet"}
    foreign = [item for item in briefing.items if item.links[0].lang != "de"]
    assert heads(foreign) == ["arrest"]
    assert text_of(briefing).count("auf Französisch") == 1


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("cs", "Přehled zpráv, 4. 6. 2024|24 článků|4 články, 4 vydavatelé|Dále|němčina 4"),
        ("de", "Nachrichtenlage, 4. Juni 2024|8 Artikel, 8 Medien|Außerdem"),
        ("en", "Briefing, 4 Jun 2024|8 articles, 8 publishers|Also|in German"),
        ("fr", "Revue de presse, 4 juin 2024|8 articles, 8 médias|en allemand"),
        ("it", "Rassegna stampa, 4 giu 2024|8 articoli, 8 testate|in tedesco"),
        ("pl", "Przegląd wiadomości, 4 cze 2024|24 artykuły|8 artykułów, 8 wydawców"),
        ("ja,de", "Nachrichtenlage"),
        ("ja", "Briefing"),
    ],
)
def test_labels_and_dates_are_in_the_readers_language(lang, expected):
    briefing = briefing_of(lang=lang, since="2024-06-04")
    for name in ("b.md", "b.html"):
        shluk.write_briefing(briefing, name)
        page = Path(name).read_text(encoding="utf-8")
        assert [phrase for phrase in expected.split("|") if phrase not in page] == []


@pytest.mark.parametrize(
    ("now", "before", "older", "status"),
    [
        (125, 133, 900, "steady"),
        (3, 4, 4, "steady"),
        (60, 133, 900, "fading"),
        (20, 6, 6, "growing"),
        (1, 0, 30, "steady"),
        (5, 0, 30, "growing"),
        (20, 0, 2, "new"),
    ],
)
def test_coverage_that_hardly_changed_is_steady(now, before, older, status):
    line = line_of("Dam bursts")
    assert trend_of([line] * now, [line] * before, older).status == status


def test_a_label_is_what_several_publishers_call_the_affair():
    titles = [
        "Ballots run out in Kamyk",
        "Turnout high in Kamyk election",
        "Kamyk election: polls open",
    ]
    lines = [line_of(title, f"Paper {n}") for n, title in enumerate(titles)]
    assert label_of(lines[0], lines) == "Kamyk election"
    assert label_of(lines[2], lines) == ""  # it would only repeat the headline
    assert label_of(lines[0], lines[:2]) == ""


@pytest.mark.parametrize("seed", range(4))
def test_any_briefing_is_short_and_knows_nothing_of_later_articles(seed):
    chance = random.Random(seed)
    rows = read_rows(FIXTURES / "labelled/news.jsonl")
    rows = [{key: row[key] for key in row if key != "story"} for row in chance.sample(rows, 150)]
    lang = chance.choice(["en", "de", "cs"])
    result = shluk.find_stories(rows, lang=lang)
    articles = [member.article for story in result.stories for member in story.members]
    until = min(article.date for article in articles) + timedelta(hours=chance.randint(6, 30))
    briefing = shluk.brief(result, since="all", until=until.isoformat())

    items = (*briefing.items, *briefing.also)
    assert len(briefing.items) == len({item.key for item in briefing.items}) == 10
    assert sum(len(item.links) for item in items) + len(briefing.blind_spots) <= 25
    assert max(len(item.links) for item in items) <= 3
    said = json.dumps(briefing_json(briefing), ensure_ascii=False)
    assert [a.id for a in articles if a.date > until and (a.id in said or a.headline in said)] == []
    for item in {item.affair: item for item in reversed(items)}.values():
        stories = [story for story in result.stories if story.affair == item.affair]
        so_far = [m for story in stories for m in story.members if m.article.date <= until]
        assert item.trend.now.size == len(so_far)
    for spot in briefing.blind_spots:
        assert spot.story.end <= until
    reordered = shluk.find_stories(rows[::-1], lang=lang)
    assert shluk.brief(reordered, since="all", until=until.isoformat()) == briefing


def test_an_affair_gets_a_further_item_for_what_its_first_cannot_hold():
    lines = [
        replace(line_of(word), story=word) for word in ("Raid", "Truce", "Talks", "Aid", "Vote")
    ]
    # The first four are related, and the last only shares their affair.
    directions = unit_rows(np.eye(5, 6) + np.outer([0.6] * 4 + [0], np.eye(6)[5]))
    picker = Picker(lines, directions, is_readable=np.ones(5, dtype=bool), typicality=np.zeros(5))
    items = picker.items(np.array([0.9, 0.7, 0.6, 0.5, 0.3]), top=10, developments=10)
    assert items == [lines[:3], [lines[3]], [lines[4]]]
    assert picker.items(np.array([0.9, 0.7, 0.6, 0.5, 0.3]), 1, 1) == [lines[:2]]


def test_blind_spots_are_of_hard_news_only():
    # The horoscopes give each language a span that covers the day, so that its silence counts.
    edges = [
        replace(article, id=f"edge-{article.id}{hours}", date=article.date + timedelta(hours=hours))
        for article in newsroom.articles("stars")
        for hours in (-4, 12)
    ]
    copies = retold(newsroom.articles("final", "rates", "quake"), 10)
    articles = [*edges, *copies]

    def missed(**options):
        return {story_of(spot.link) for spot in briefing_of(articles, **options).blind_spots}

    assert missed() == {"rates"}
    assert missed(section="all") == {"rates", "final"}


def test_a_shorter_briefing_begins_as_a_longer_one_does():
    result = shluk.find_stories(newsroom.articles(), lang="de")
    longer = heads(shluk.brief(result).items)
    assert [heads(shluk.brief(result, top=top).items) for top in (1, 2)] == [longer[:1], longer[:2]]


def test_a_bare_address_is_no_headline():
    links = [Article(url=f"https://a{n}.example/x", date=newsroom.START) for n in range(5)]
    assert heads(briefing_of([*links, *newsroom.articles("rates")]).items) == ["rates"]


def test_a_start_long_ago_has_no_time_before_it():
    assert briefing_of(since="1000-01-01").volumes.before == 0
