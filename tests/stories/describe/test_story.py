"""What is said about a story, and that it does not mislead."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from shluk import Article
from shluk.stories.describe.candidates import Candidate
from shluk.stories.describe.publishers import Credit, Publishers
from shluk.stories.describe.story import describe
from tests.samples import PROSE, news
from tests.stories.reports import report


def story_of(*articles, lang="en", scores=None, aliases=None):
    candidates = [
        Candidate(replace(article, id=str(n)), scores[n] if scores else 1, 1, "society")
        for n, article in enumerate(articles)
    ]
    credits = [Credit(article.source, article.url) for article in articles]
    return describe("s1", candidates, [lang], Publishers(credits, aliases or {}))


@pytest.mark.parametrize(
    ("articles", "first"),
    [
        ([report("A", 1), report("B")], "B"),
        ([report("A", 1), report("B", -11, date_exact=False)], "A"),
        # Midnight: B has only a day, and may have been out before A.
        ([report("A", 1), report("B", -12, date_exact=False)], None),
        ([report("A", 1), report("A", -12, date_exact=False), report("B", 2)], "A"),
        ([report("A", 1), report("B", 12, date_exact=False)], "A"),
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


def reports(*hours):
    start = datetime(2024, 6, 3, tzinfo=UTC)
    return [
        Article(title=f"Report {n}", lang="en", source=f"P{n}", date=start + timedelta(hours=hour))
        for n, hour in enumerate(hours)
    ]


@pytest.mark.parametrize(
    ("hours", "scores", "first"),
    [
        ((0, 1, 1.5, 2, 9), None, "P0"),
        ((0, 6, 12, 18, 24), None, "P0"),
        ((0, 10, 10.5, 11, 12), None, ""),
        ((0, 1, 1.5, 2, 9), (0.4, 0.9, 0.9, 0.9, 0.9), ""),
    ],
    ids=["taken up at once", "slow news", "a preview", "a stray"],
)
def test_nobody_is_first_in_doubt(hours, scores, first):
    assert story_of(*reports(*hours), scores=scores).first_publisher == first


def test_the_headline_is_not_one_that_later_reports_overtook():
    tolls = zip(reports(0, 1, 8, 9), (2, 2, 14, 14), (0.9, 0.95, 0.85, 0.8), strict=True)
    candidates = [
        Candidate(
            replace(article, id=article.source, title=f"Flood kills {toll}"), 1, merit, "society"
        )
        for article, toll, merit in tolls
    ]
    assert describe("s1", candidates, ["en"], Publishers([], {})).title == "Flood kills 14"


@pytest.mark.parametrize(
    ("credits", "publishers"),
    [
        ({"BBC.com": "bbc.com", "BBC": "bbc.co.uk"}, {"BBC": 2}),
        ({"Reuters": "", "Reuters.com": "", "REUTERS": ""}, {"REUTERS": 3}),
        ({"zeit.de": "www.zeit.de", "Zeit Online": "www.zeit.de"}, {"Zeit Online": 2}),
        ({"Sport Onet": "sport.onet.pl", "Onet": "onet.pl"}, {"Onet": 2}),
        ({"rtl.fr": "rtl.fr", "rtl.de": "rtl.de"}, {"rtl.de": 1, "rtl.fr": 1}),
        (
            {"Daily Post": "daily.example", "Daily Mail": "daily.example"},
            {"Daily Mail": 1, "Daily Post": 1},
        ),
        ({"Portal": "portal.example", "Wire": "portal.example"}, {"Portal": 1, "Wire": 1}),
    ],
)
def test_a_publisher_is_one_publisher(credits, publishers):
    articles = [
        Article(title=f"Take {n}", source=source, url=f"https://{host}/{n}" if host else "")
        for n, (source, host) in enumerate(credits.items())
    ]
    assert story_of(*articles).publishers == publishers


def test_the_user_can_say_which_publishers_are_one():
    story = story_of(*reports(0, 1), aliases={"p0": "Group", "P1": "Group"})
    assert story.publishers == {"Group": 2}
    assert story.first_publisher == "Group"


def test_one_publishers_headline_counts_once_whatever_its_lead():
    credited = [("BBC", "At dawn."), ("BBC.com", "Updated at noon."), ("Post", "By our staff.")]
    story = story_of(
        *(Article(title="Dam opens", text=t, source=s, lang="en") for s, t in credited)
    )
    assert story.languages.counts == {"en": 2}


@pytest.mark.parametrize(
    "name",
    [
        "Port-au-Prince",
        "Ursula von der Leyen",
        "Saint-Jean-de-Luz",
        "Marine Le Pen",
        "Bank of Japan",
    ],
)
def test_a_name_stays_whole(name):
    titles = [f"Crowds await news of {name} today", f"Talks on {name} go on"]
    assert story_of(*(Article(title=title, lang="en") for title in titles)).names == (name,)


@pytest.mark.parametrize(
    ("titles", "lang", "names"),
    [
        (["Talks with Dr Oz on Monday", "A post for Dr Oz on Monday"], "en", ("Oz",)),
        (
            ["More food for North Korea", "Troops leave North Korea", "Why ask Korea now"],
            "en",
            ("North Korea",),
        ),
        (["Tvrdí, že Čína roste", "Zdá se, že Čína čeká"], "cs", ("Čína",)),
    ],
)
def test_a_name_comes_in_its_usual_form_and_without_its_neighbours(titles, lang, names):
    articles = (Article(title=title, lang=lang) for title in titles)
    assert story_of(*articles, lang=lang).names == names


def test_a_story_is_not_titled_by_its_one_stray_in_the_readers_language():
    french = [Article(title=f"Blocage {n} des agriculteurs", lang="fr") for n in range(5)]
    stray = Article(title="Tractor sales fall", lang="en")
    assert story_of(*french, stray, scores=[0.9] * 5 + [0.5]).title_lang == "fr"
    assert story_of(*french, stray, scores=[0.9] * 6).title_lang == "en"


def test_a_figure_that_nothing_overtook_costs_a_headline_nothing():
    titles = [("Bank cuts rates to 1.75%", 0.92), ("Borrowing gets cheaper", 0.78)]
    candidates = [
        Candidate(replace(article, id=article.source, title=title), 1, merit, "business")
        for article, (title, merit) in zip(reports(0, 1), titles, strict=True)
    ]
    assert describe("s1", candidates, ["en"], Publishers([], {})).title == titles[0][0]
