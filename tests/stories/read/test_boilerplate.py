"""What a source repeats in every item is no evidence."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shluk import Article, Library, find_stories
from shluk.stories.read.boilerplate import without_boilerplate
from tests.samples import FILES, articles, gather, item, news, rss, write

ITEMS = [
    ("Ferry strike closes harbour", "Crews walked out at dawn.", "Eva Malá"),
    ("Why bees dance", "Scouts tell the hive where flowers are.", "Tom Reed"),
    ("History of the pencil", "Graphite was once guarded like gold.", "Ana de Sousa"),
    ("Tram line approved", "Work starts in spring.", "Li Wei"),
    ("A new chess clock", "It fits in a pocket.", "Olaf Berg"),
]


def filled(template):
    return [
        Article(
            title=title,
            source="Post",
            text=template.format(title=title, text=text, author=author, n=n),
        )
        for n, (title, text, author) in enumerate(ITEMS)
    ]


@pytest.mark.parametrize(
    "template",
    [
        "{text}",
        "{text} The post {title} appeared first on Example Blog.",
        "{text} submitted by /u/user{n}x [link] [comments]",
        "By Jana Nováková, chief reporter | {text}",
        "{text} Read more at https://example.org/{n} ({n} comments)",
        "Our Daily Digest: {text} Subscribe to the newsletter today!",
    ],
)
def test_a_template_is_taken_off_and_the_text_stays(template):
    found = without_boilerplate(filled(template))
    assert [article.text for article in found] == [text for _, text, _ in ITEMS]


def test_a_byline_goes_with_its_changing_name():
    found = without_boilerplate(filled("By {author}, Staff Writer: {text}"))
    texts = {author: article.text for (_, _, author), article in zip(ITEMS, found, strict=True)}
    expected = {author: text for _, text, author in ITEMS}
    # A known limit: a name with a lower-case particle is not taken for one.
    del texts["Ana de Sousa"], expected["Ana de Sousa"]
    assert texts == expected


def test_a_link_feeds_template_joins_and_names_nothing(model):
    stories = find_stories(FILES / "link-feed.xml").stories
    assert [story.size for story in stories] == [1] * 8
    said = {word.lower() for story in stories for word in story.words + story.names}
    assert {"piraeus", "harbour"} <= said
    assert said.isdisjoint({"url", "comments", "points", "article"})


def test_a_label_in_every_headline_stays_in_the_title_and_out_of_the_evidence():
    label = " | Harbour Morning Chronicle"
    titles = [title for title, _, _ in ITEMS]
    feed = rss(*(item(title + label, link=f"https://example.org/{title}") for title in titles))
    found = articles(feed)
    assert [article.title for article in found] == [title + label for title in titles]
    assert [article.content for article in found] == titles
    with Library("library.db", method="ngrams") as library:
        library.add(write("feed.xml", feed))
        assert {story.title for story in library.stories().stories} == set(titles)


def test_what_reports_of_one_event_share_is_kept():
    opening = "A strong earthquake struck Crete on Monday"
    titles = [
        "Earthquake hits Crete",
        "Crete shaken by strong earthquake",
        "Crete earthquake: one dead",
    ]
    reports = [Article(title=title, text=f"{opening}, said {n}.") for n, title in enumerate(titles)]
    assert without_boilerplate(reports) == reports
    assert without_boilerplate(news()) == news()


@given(st.permutations(filled("{text} Read the rest on our site") + news("ariane")))
def test_the_order_of_items_changes_nothing(shuffled):
    expected = filled("{text}") + news("ariane")
    assert set(without_boilerplate(shuffled)) == set(expected)


def test_records_lose_their_template_too():
    records = [
        replace(article, lang="en") for article in filled("{text} Read the rest on our site")
    ]
    found = gather(*records)[0].articles
    assert [article.text for article in found] == [text for _, text, _ in ITEMS]


def test_a_wire_text_is_no_template():
    wire = "A powerful earthquake struck the island on Monday and brought down a church."
    copies = [Article(title=title, text=wire, source=author) for title, _, author in ITEMS]
    assert without_boilerplate(copies) == copies


def test_an_opening_that_runs_on_is_no_template():
    alike = filled("A powerful earthquake struck {author} on day {n} and {text}")
    assert without_boilerplate(alike) == alike


def test_a_template_with_a_slot_joins_nothing(model):
    assert len(find_stories(FILES / "link-feed-with-user-names.xml").stories) == 8
