"""Addresses as people type them, and as they may be shown."""

from shluk.text.addresses import typed_address
from shluk.text.secrets import without_secrets


def test_a_sites_name_is_an_address_and_a_files_name_is_none():
    assert typed_address("idnes.cz/zpravy") == "https://idnes.cz/zpravy"
    assert typed_address("www.example.org") == "https://www.example.org"
    assert not any(
        map(typed_address, ["news.xml", "notes.md", "news.jsonl.gz", "a.zip", "news.cs", "in/a.cz"])
    )


def test_an_ordinary_address_is_shown_whole_and_shortened_ones_stay_apart():
    plain = "https://feeds.example.org/news/world-europe/rss2.xml"
    assert without_secrets(plain) == plain
    assert without_secrets(f"{plain}?id=1") != without_secrets(f"{plain}?id=2")
