"""Which parts of a feed's address are taken out of its links."""

import pytest

from shluk.text.feed_keys import FeedKeys


def cleaned(feed, link):
    feed, link = (f"https://example.org{path}" for path in (feed, link))
    return FeedKeys([feed], [link]).removed_from(link).removeprefix("https://example.org")


@pytest.mark.parametrize("key", ["a1b2c3d4e5f60721", "ab12-cd34-ef56", "839201746553829104"])
@pytest.mark.parametrize("feed", ["/rss?id={}", "/rss/{}", "/user/{}/rss", "/rss?token_v2={}"])
def test_a_parameter_goes_whatever_it_is_called(feed, key):
    assert cleaned(feed.format(key), f"/a?u={key}&page=2") == "/a?page=2"


@pytest.mark.parametrize(
    ("feed", "key"),
    [
        ("/rss?token={}", "qzavkwohtruplmen"),
        ("/rss?token={}", "ab12-cd34-ef56"),
        ("/rss/u42_{}.xml", "a1b2c3d4e5f60721"),
        ("/rss/{}", "QZXVKWJHTRPLMNBF"),
        ("/rss/{}", "2b1f0c1a-77e0-4a00-8b00-0c93d0a0f001"),
    ],
)
def test_a_sure_key_goes_from_a_links_path_too(feed, key):
    assert cleaned(feed.format(key), f"/m/{key}/a") == "/m/key-removed/a"


@pytest.mark.parametrize(
    ("feed", "link"),
    [
        ("/feed.php?t=12345678", "/viewtopic.php?t=12345678&p=5"),
        ("/index.php?action=.xml;topic=123456.0", "/index.php?topic=123456.0"),
        ("/search?q=ukraine+war&format=rss", "/click?q=ukraine+war"),
    ],
)
def test_a_threads_number_or_a_query_stays(feed, link):
    assert cleaned(feed, link) == link
