"""Addresses as people type them, and as they may be shown."""

import pytest

from shluk.text.addresses import request_form, same_page_key, typed_address
from shluk.text.secrets import archive_address, why_sensitive, without_secrets


@pytest.mark.parametrize("typed", ["idnes.cz/zpravy", "www.example.org"])
def test_a_sites_name_is_an_address(typed):
    assert typed_address(typed) == f"https://{typed}"


@pytest.mark.parametrize(
    "typed", ["news.xml", "notes.md", "news.jsonl.gz", "a.zip", "news.cs", "in/a.cz"]
)
def test_a_files_name_is_no_address(typed):
    assert not typed_address(typed)


def test_an_international_address_is_requested_in_ascii():
    requested = request_form("https://bücher.example.org/café")
    assert requested == "https://xn--bcher-kva.example.org/caf%C3%A9"


FEED = "https://feeds.example.org/news/world-europe/rss2.xml"


def test_an_ordinary_address_is_shown_whole():
    assert without_secrets(FEED) == FEED


def test_shortened_addresses_stay_apart():
    first, second = without_secrets(f"{FEED}?id=1"), without_secrets(f"{FEED}?id=2")
    assert "id=1" not in first
    assert first != second


def test_a_link_that_could_act_is_not_handed_to_the_archive():
    assert archive_address("https://example.org/bread")
    assert not archive_address("https://example.org/logout")


def test_a_verb_in_an_articles_name_is_no_action():
    assert why_sensitive("https://example.org/verify/abc")
    assert not why_sensitive("https://example.org/how-to-verify-a-backup")


def test_queries_in_a_legacy_encoding_are_told_apart():
    tea, order = "http://a.example/?q=%E8aj", "http://a.example/?q=%F8aj"
    assert same_page_key(tea) != same_page_key(order)
    assert same_page_key("http://a.example/?q=čaj") == same_page_key("http://a.example/?q=%C4%8Daj")
