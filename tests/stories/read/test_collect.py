"""Reading files, folders and archives."""

import bz2
import json
from pathlib import Path

import pytest

from shluk import find_stories, write_stories
from shluk.errors import UsageError
from tests.samples import articles, gather, item, rss, write, zipped
from tests.stories.exports import SERVICES, TITLE


def test_a_very_long_first_line_and_half_an_emoji_are_read(model):
    lines = [{"title": "Dam \ud83d", "text": "word " * 300_000}, {"title": "\\ud83d \U0001f600"}]
    result = find_stories(write("in.jsonl", "\n".join(map(json.dumps, lines))))
    assert {story.title for story in result.stories} == {"Dam", "\\ud83d \U0001f600"}


def test_an_archive_is_read_like_a_folder(caplog):
    listing = '<opml><body><outline xmlUrl="https://example.org/feed"/></body></opml>'
    archive = zipped(
        export__starred_json=json.dumps(SERVICES["Google Reader"][0]),
        export__feed_xml=rss(item("Dam opens")),
        export__feeds_opml=listing,
        export__logo_png=bytes(50),
    )
    found = gather(write("export.zip", archive), offline=True)
    assert [article.title for harvest in found for article in harvest.articles] == [
        "Dam opens",
        TITLE,
    ]
    assert "export.zip/export/logo.png: a binary file" in caplog.text
    assert not any("example.org/feed" in harvest.feed.address for harvest in found)


def test_bz2_is_read_as_news():
    (article,) = articles(bz2.compress(rss(item("A")).encode()))
    assert article.title == "A"


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "json", "atom", "md", "html"])
def test_own_results_in_a_folder_are_not_read_again(run, suffix):
    Path("arch").mkdir()
    write("arch/news.csv", "title\nDam opens\nBees dance")
    for _ in range(2):
        said = run("stories", "arch", "--method", "ngrams", "--out", f"arch/result.{suffix}").stderr
        assert "2 articles" in said
    assert f"result.{suffix}: skipped, since shluk wrote it" in said


def test_an_own_result_is_read_when_named_and_then_never_overwritten():
    write_stories(find_stories(write("in.csv", "title\nA\nB"), method="ngrams"), "result.jsonl")
    again = find_stories("result.jsonl", method="ngrams")
    assert again.article_count == 2
    with pytest.raises(UsageError, match="never overwritten"):
        write_stories(again, "result.jsonl")
