"""The cache of pages."""

import os

import pytest

from shluk.fetch.cache import PageCache
from shluk.fetch.records import Page, Status
from tests.fetch.helpers import fetched
from tests.samples import page


@pytest.mark.parametrize("share", [0.001, 0.3, 0.9])
def test_a_truncated_page_cache_is_built_again(share, caplog):
    with PageCache() as cache:
        for n in range(200):
            cache.put(f"https://example.org/{n}", Page(Status.OK, text="x" * 999))
    os.truncate(cache.path, int(cache.path.stat().st_size * share))
    with PageCache() as cache:
        assert cache.get("https://example.org/199") is None
        cache.put("https://example.org/", Page(Status.GONE))
        assert cache.get("https://example.org/").page.status == "gone"
    assert "built again" in caplog.text


def test_a_second_run_asks_only_for_what_failed_temporarily_or_expired(server):
    links = [
        server.serve("/ok", page("Bread")),
        server.url("/gone"),
        server.serve("/flaky", status=500),
    ]
    fetched(*links)
    for options, expected in [
        ({}, {"/flaky"}),
        ({"offline": True}, set()),
        ({"refresh": True}, {"/ok", "/gone", "/flaky"}),
        ({"fetch": {"keep_days": 0}}, {"/ok", "/gone", "/flaky"}),
    ]:
        server.asked.clear()
        assert fetched(*links, **options)[0].title == "Bread"
        assert set(server.paths) == expected
