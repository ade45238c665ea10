"""Whether an incoming article is one that is stored, and what becomes of it. No database."""

import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from shluk import Article
from shluk.library.feeds.revisions import recognise, revised
from shluk.library.records import StoredArticle, digest_of
from shluk.stories.records import Entity

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)
SITE = "https://post.example"
FEED, OTHER_FEED = f"{SITE}/feed", f"{SITE}/world/rss"
LONG_GUID = "urn:post:2024:7"

# The ways in which an article can say which one it is: by nothing, a link, a guid or a row's id.
BARE = Article(
    title="Earthquake kills 12 people in Turkey",
    text="Rescuers search the rubble.",
    date=NOON,
    source="Post",
    feed=FEED,
)
LINKED = replace(BARE, url=f"{SITE}/quake")
HOME_LINKED = replace(BARE, url=f"{SITE}/")
GUIDED = replace(LINKED, guid="7")
ROW = replace(BARE, guid="7", feed="exports/news.csv")

CORRECTED = {"title": "Earthquake kills 20 people in Turkey"}
UNRELATED = {"title": "Bees learn routes", "text": "Scouts dance for their hive."}
MOVED = {"url": f"{SITE}/turkey"}


def after(**span):
    return {"date": NOON + timedelta(**span)}


def in_store(*articles):
    return [
        StoredArticle(key, article, digest_of(article)) for key, article in enumerate(articles, 1)
    ]


def matched_keys(incoming, stored):
    return [match.key if match else None for match in recognise(incoming, stored)]


# The stored article, and how the incoming one differs from it.
REVISIONS = {
    "same text: nothing differs": (BARE, {}),
    "same text: no longer dated": (BARE, {"date": None}),
    "same text: an unknown parameter changed": (replace(BARE, url=f"{SITE}/a?visit=1"), {"url": f"{SITE}/a?visit=2"}),
    "same text: at its link, months later, under a new guid": (GUIDED, after(days=90) | {"guid": "8"}),
    "same link: wholly rewritten": (LINKED, UNRELATED),
    "same link: wholly rewritten under a new guid": (GUIDED, UNRELATED | {"guid": "8"}),
    "same link: wholly rewritten under its guid": (GUIDED, UNRELATED),
    "same link: rewritten just as its story closes": (LINKED, UNRELATED | after(hours=72)),
    "same link: spelled differently": (LINKED, UNRELATED | {"url": "http://www.post.example/quake/?utm_id=2"}),
    "same link: a new text under the old headline, months later": (LINKED, after(days=90) | {"text": "New."}),
    "same link: with its guid in another feed": (GUIDED, UNRELATED | {"feed": OTHER_FEED}),
    "same link: a home page, with a like headline": (HOME_LINKED, CORRECTED),
    "same link: a home page, with its guid in its feed": (replace(HOME_LINKED, guid="7"), UNRELATED),
    "same link: a home page, with its guid and headline in another feed": (replace(HOME_LINKED, guid="7"), CORRECTED | {"feed": OTHER_FEED}),
    "same guid: no links": (replace(BARE, guid="7"), CORRECTED),
    "same guid: only the headline is alike": (replace(BARE, guid="7"), CORRECTED | {"text": "Aid arrives."}),
    "same guid: only the text is alike": (replace(BARE, guid="7"), {"title": "Toll rises"}),
    "same guid: moved within a day": (GUIDED, CORRECTED | MOVED | after(hours=23)),
    "same guid: a random one, in a saved copy of the feed": (replace(GUIDED, guid="9f8e7d6c5b4a3210"), CORRECTED | MOVED | {"feed": "saved.xml"}),
    "same guid: a long one, in a saved copy of the feed": (replace(GUIDED, guid=LONG_GUID), CORRECTED | MOVED | {"feed": "saved.xml"}),
    "same row id: a word changed": (ROW, CORRECTED),
    "same row id: the file is in another folder": (ROW, CORRECTED | {"feed": "later/news.csv"}),
    "same row id: moved, at the very same time": (replace(ROW, url=LINKED.url), CORRECTED | MOVED),
    "same title: the text lost its template": (replace(BARE, text=f"{BARE.text} Read on."), {"text": BARE.text}),
    "same title: the text grew": (BARE, {"text": f"{BARE.text} Read on."}),
}  # fmt: skip
OTHER_ARTICLES = {
    "same text: from another publisher": (BARE, {"source": "Ledger"}),
    "same text: on another day": (BARE, after(days=1)),
    "same text: at another link": (LINKED, MOVED),
    "same text: now without its link": (LINKED, {"url": ""}),
    "same text: a parameter and the time changed": (replace(BARE, url=f"{SITE}/a?id=1"), {"url": f"{SITE}/a?id=2"} | after(hours=1)),
    "same text: a parameter changed, and only the day is known": (replace(BARE, url=f"{SITE}/a?id=1"), {"url": f"{SITE}/a?id=2", "date_exact": False}),
    "same text: a parameter changed, and no time is known": (replace(BARE, url=f"{SITE}/a?id=1", date=None), {"url": f"{SITE}/a?id=2"}),
    "same link: reused once its story has closed": (LINKED, UNRELATED | after(hours=73)),
    "same link: reused for a like headline": (LINKED, CORRECTED | after(days=90)),
    "same link: reused for the old headline under a new guid": (GUIDED, after(days=90) | {"guid": "8", "text": "New."}),
    "same link: a home page, with other news": (HOME_LINKED, UNRELATED),
    "same link: a home page, with its guid in another feed": (replace(HOME_LINKED, guid="7"), UNRELATED | {"feed": OTHER_FEED}),
    "same guid: other news": (GUIDED, UNRELATED | MOVED),
    "same guid: another publisher": (GUIDED, CORRECTED | MOVED | {"source": "Ledger"}),
    "same guid: both link and day changed": (GUIDED, CORRECTED | MOVED | after(hours=24)),
    "same guid: in another live feed": (GUIDED, CORRECTED | MOVED | {"feed": OTHER_FEED}),
    "same guid: in another file, with no publisher": (replace(ROW, guid=LONG_GUID, source=""), CORRECTED | {"feed": "exports/other.csv"}),
    "same row id: in another file": (ROW, CORRECTED | {"feed": "exports/other.csv"}),
    "same row id: only somewhat alike": (ROW, {"title": "Flood kills 12 people in Spain", "text": "Rain fell."}),
    "same row id: on another day": (ROW, CORRECTED | after(days=1)),
    "same row id: moved, an hour later": (replace(ROW, url=LINKED.url), CORRECTED | MOVED | after(hours=1)),
    "same row id: moved, and only the day is known": (replace(ROW, url=LINKED.url), CORRECTED | MOVED | {"date_exact": False}),
    "same row id: moved, and undated": (replace(ROW, url=LINKED.url, date=None), CORRECTED | MOVED),
    "same title: another text": (BARE, {"text": "A second shock came at night."}),
    "same title: undated": (BARE, {"text": f"{BARE.text} Read on.", "date": None}),
    "same title: with a guid of its own": (BARE, {"text": f"{BARE.text} Read on.", "guid": "8"}),
    "no title: the text grew": (replace(BARE, title=""), {"text": f"{BARE.text} Read on."}),
    "a like title, and nothing else to go by": (BARE, CORRECTED),
}  # fmt: skip


@pytest.mark.parametrize("case", REVISIONS)
def test_a_repeat_or_correction_is_recognised(case):
    old, changes = REVISIONS[case]
    assert matched_keys([replace(old, **changes)], in_store(old)) == [1]


@pytest.mark.parametrize("case", OTHER_ARTICLES)
def test_another_article_is_not_taken_for_a_revision(case):
    old, changes = OTHER_ARTICLES[case]
    assert matched_keys([replace(old, **changes)], in_store(old)) == [None]


BEES = replace(LINKED, **UNRELATED)
# What is stored, what comes in, and the stored article (from 1) that each incoming one is.
DELIVERIES = {
    "nothing is stored": ([], [LINKED], [None]),
    "a second copy is new": ([BARE], [BARE, BARE], [1, None]),
    "two copies stay two": ([BARE, BARE], [BARE, BARE], [1, 2]),
    "a repeat comes before a correction": ([LINKED], [replace(LINKED, **CORRECTED), LINKED], [None, 1]),
    "a link comes before a guid": ([replace(GUIDED, **MOVED), BEES], [replace(GUIDED, **CORRECTED)], [2]),
    "a link of two incoming entries says nothing": ([LINKED], [replace(LINKED, **CORRECTED), BEES], [None, None]),
    "a link of two stored entries says nothing": ([LINKED, BEES], [replace(LINKED, **CORRECTED)], [None]),
    "guids tell apart the entries of one link": (
        [GUIDED, replace(BEES, guid="8")],
        [replace(BEES, guid="8", text="New."), replace(GUIDED, text="New.")],
        [2, 1],
    ),
    "links tell apart the entries of one guid": ([GUIDED], [replace(BEES, guid="7", **MOVED), replace(GUIDED, **CORRECTED)], [None, 1]),
    "entries with one link and one guid cannot be told apart": ([GUIDED], [replace(BEES, guid="7"), replace(GUIDED, **CORRECTED)], [None, None]),
    "a title does not tell apart the entries of one link": ([LINKED, BEES], [replace(LINKED, text=f"{BARE.text} Read on.")], [None]),
    "guids tell apart the copies of one text": (
        [replace(BARE, guid="7"), replace(BARE, guid="8")],
        [replace(BARE, guid="8"), replace(BARE, guid="7")],
        [2, 1],
    ),
    "a guid of two incoming entries says nothing": ([GUIDED], [replace(GUIDED, **CORRECTED, **MOVED), replace(BEES, guid="7", url=f"{SITE}/bees")], [None, None]),
    "a guid of two stored entries says nothing": ([GUIDED, replace(BEES, guid="7", url=f"{SITE}/bees")], [replace(GUIDED, **CORRECTED, **MOVED)], [None]),
    "nothing has moved from a link that is still listed": ([GUIDED], [replace(GUIDED, **CORRECTED, **MOVED), BEES], [None, None]),
    "a parameter is no tracking while both links are listed": (
        [replace(BARE, url=f"{SITE}/a?id=1")],
        [replace(BARE, url=f"{SITE}/a?id=2"), replace(BARE, url=f"{SITE}/a?id=1")],
        [None, 1],
    ),
}  # fmt: skip


@pytest.mark.parametrize("case", DELIVERIES)
def test_the_other_entries_decide_what_a_link_or_guid_says(case):
    stored, incoming, expected = DELIVERIES[case]
    assert matched_keys(incoming, in_store(*stored)) == expected


KEPT = replace(GUIDED, id="kept", lang="en", groups=("World",))
NEW_TEXT = {"text": "Neu.", "lang": "de", "entities": (Entity("1", "Türkei"),), "label": " | Post"}
SUPERSEDED = {"earlier_titles": (KEPT.title,)}
# How the stored article and the incoming one differ from KEPT, and how the stored one changes.
UPDATES = {
    "a repeat changes nothing": ({}, {}, {}),
    "an old headline is remembered": ({}, CORRECTED, CORRECTED | SUPERSEDED),
    "old headlines stay in order": ({"earlier_titles": ("Quake",)}, CORRECTED, CORRECTED | {"earlier_titles": ("Quake", KEPT.title)}),
    "an empty headline is not remembered": ({"title": ""}, {}, {"title": KEPT.title}),
    "a new text brings its language, entities and label": ({}, NEW_TEXT, NEW_TEXT),
    "an old text keeps its language": ({}, {"lang": "de"}, {}),
    "an old headline is a stale copy": (CORRECTED | SUPERSEDED, MOVED, {}),
    "a headline that is current is never stale": (SUPERSEDED, NEW_TEXT, NEW_TEXT),
    "another live feed corrects nothing": ({}, CORRECTED | MOVED | {"feed": OTHER_FEED}, {}),
    "a file corrects a feed": ({}, CORRECTED | {"feed": "saved.xml"}, CORRECTED | SUPERSEDED),
    "a feed corrects a file": ({"feed": "saved.xml"}, CORRECTED, CORRECTED | SUPERSEDED),
    "groups add up": ({}, {"groups": ("Asia", "World")}, {"groups": ("World", "Asia")}),
    "another live feed adds its groups": ({}, {"feed": OTHER_FEED, "groups": ("Asia",)}, {"groups": ("World", "Asia")}),
    "link and guid follow": ({}, MOVED | {"guid": "8"}, MOVED | {"guid": "8"}),
    "a missing link or guid erases nothing": ({}, {"url": "", "guid": ""}, {}),
    "an exact time stays": ({}, after(hours=1), {}),
    "an exact time replaces a guess": ({"date_exact": False}, after(hours=1), after(hours=1) | {"date_exact": True}),
    "an exact time replaces none": ({"date": None}, {}, {"date": NOON}),
    "a missing time erases no guess": ({"date_exact": False}, {"date": None}, {}),
    "a guess does not replace a guess": ({"date_exact": False}, after(hours=1) | {"date_exact": False}, {}),
}  # fmt: skip


@pytest.mark.parametrize("case", UPDATES)
def test_what_a_stored_article_takes_from_its_revision(case):
    stored_as, comes_as, changes = UPDATES[case]
    (old,) = in_store(replace(KEPT, **stored_as))
    incoming = replace(KEPT, id="another", **comes_as)
    assert [revised(old, incoming)] == in_store(replace(old.article, **changes))


def test_a_repeat_leaves_the_text_that_was_added_from_the_page():
    old = StoredArticle(1, replace(KEPT, text="The whole page."), digest_of(KEPT))
    assert revised(old, KEPT) == old


# Few values, so that entries often share a link, a guid or words.
TITLES = [BARE.title, CORRECTED["title"], UNRELATED["title"], "Bees learn new routes", "Dam opens"]
VALUES = {
    "text": ["", BARE.text, f"{BARE.text} Read on.", UNRELATED["text"]],
    "url": ["", f"{SITE}/", f"{SITE}/a", f"{SITE}/a?id=1", f"{SITE}/a?id=2", f"{SITE}/b"],
    "guid": ["", "", "7", "8", LONG_GUID],
    "date": [None, NOON, NOON, NOON + timedelta(hours=1), NOON + timedelta(days=9)],
}


def drawn_article(draw, title, feed):
    fields = {name: draw.choice(values) for name, values in VALUES.items()}
    return Article(title=title, source="Post", feed=feed, **fields)


def drawn_cases(distinct_titles):
    """Stored articles and a harvest, 500 times, and the same on every run."""
    draw = random.Random(0)
    for _ in range(500):
        feed, size = draw.choice([FEED, ROW.feed]), draw.randint(1, 4)
        stored_titles = draw.choices(TITLES, k=draw.randint(1, 4))
        titles = draw.sample(TITLES, size) if distinct_titles else draw.choices(TITLES, k=size)
        stored = in_store(*(drawn_article(draw, title, feed) for title in stored_titles))
        yield stored, [drawn_article(draw, title, feed) for title in titles]


def after_harvest(incoming, stored):
    """The store as an import would leave it."""
    by_key = {old.key: old for old in stored}
    for article, old in zip(incoming, recognise(incoming, stored), strict=True):
        if old:
            by_key[old.key] = revised(old, article)
        else:
            key = max(by_key) + 1
            by_key[key] = StoredArticle(key, article, digest_of(article))
    return list(by_key.values())


def test_a_stored_article_is_matched_at_most_once():
    matches = 0
    for stored, incoming in drawn_cases(distinct_titles=False):
        keys = [key for key in matched_keys(incoming, stored) if key]
        assert len(set(keys)) == len(keys), (stored, incoming)
        matches += len(keys)
    assert matches > 100


def test_the_order_of_a_delivery_is_irrelevant():
    """Entries with one headline can tie for a stored article. For them the importer sorts first."""
    draw, matches = random.Random(1), 0
    for stored, incoming in drawn_cases(distinct_titles=True):
        key_of = dict(zip(incoming, matched_keys(incoming, stored), strict=True))
        shuffled = draw.sample(incoming, len(incoming))
        assert matched_keys(shuffled, stored) == [key_of[article] for article in shuffled]
        matches += len(set(key_of.values()) - {None})
    assert matches > 100


def test_seeing_the_same_delivery_again_changes_nothing():
    for stored, incoming in drawn_cases(distinct_titles=False):
        once = after_harvest(incoming, stored)
        assert after_harvest(incoming, once) == once, (stored, incoming)
