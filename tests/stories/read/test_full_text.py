"""A page's text is added to the feed's, unless it is no article."""

import pytest

from shluk import Article, find_stories
from tests.library.helpers import opened, stored
from tests.samples import FAST, FILES, PROSE, item, page, rss

FULL_TEXT = {"full_text": True, "allow_private": True}
OFFER = "Read on with Example Plus"


@pytest.fixture
def paywall(server):
    for file in (FILES / "paywall").iterdir():
        server.serve(f"/{file.name}", file.read_bytes())
    return server.url("/feed.xml")


def articles_of(result):
    return [member.article for story in result.stories for member in story.members]


@pytest.mark.slow
def test_a_subscription_offer_neither_replaces_nor_joins_articles(model, paywall, caplog):
    plain = {article.url: article.text for article in articles_of(find_stories(paywall))}
    result = find_stories(paywall, fetch=FAST, **FULL_TEXT)
    assert len(result.stories) == 8
    for article in articles_of(result):
        assert plain[article.url] in article.text
        assert (len(article.text) > len(plain[article.url])) == ("free" in article.url)
    assert "No page text for 5 articles" in caplog.text


@pytest.mark.slow
def test_an_offer_that_a_poll_sees_only_once_is_no_article_either(server, paywall):
    summary = "Beekeepers in Saxony lost a third of their hives to mites this winter."
    with opened(**FULL_TEXT) as library:
        library.add(Article(title="What comes next", text=summary, url=server.url("/pay-3.html")))
        assert [article.text for article in stored(library)] == [summary]


@pytest.mark.slow
def test_a_teaser_stays_while_the_offer_below_it_goes_and_the_summary_is_kept(server):
    teasers = {"Dam": "The dam at Orlik opened its gates.", "Bees": "Bees came back to the valley."}
    given = [
        Article(
            title=title,
            text=f"About {title}.",
            url=server.serve(f"/{title}", page(title, f"{teaser} {OFFER}, today. {PROSE}")),
        )
        for title, teaser in teasers.items()
    ]
    for article in articles_of(find_stories(given, method="ngrams", fetch=FAST, **FULL_TEXT)):
        assert article.text.startswith(f"About {article.title}.")
        assert article.text.endswith(teasers[article.title])


@pytest.mark.slow
def test_an_offer_is_known_again_in_a_later_poll_whose_feed_no_longer_has_the_first(server):
    teasers = {"Dam": "The dam at Orlik opened its gates.", "Bees": "Bees came back to the valley."}
    with opened(**FULL_TEXT) as library:
        for title, teaser in teasers.items():
            link = server.serve(f"/{title}", page(title, f"{teaser} {OFFER}, today. {PROSE}"))
            library.add(server.serve("/feed", rss(item(title, link=link))))
        assert len(library.stories().stories) == 2
        assert stored(library)[0].text.endswith(teasers["Bees"])
