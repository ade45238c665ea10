"""Each output says what made it, so shluk knows its own files in a folder of inputs."""

from pathlib import Path

import pytest

import shluk
from shluk.stories.read.results import is_result
from shluk.stories.write import briefing, files
from tests.samples import news

TABLES = ["affairs", "stories", "articles", "counts", "blind-spots"]


@pytest.fixture(scope="module")
def result():
    return shluk.find_stories(news(), method="ngrams")


@pytest.mark.parametrize(
    ("suffix", "table"),
    [*((suffix, "") for suffix in files.FORMATS), *((".csv", name) for name in TABLES)],
)
def test_written_stories_are_known(result, suffix, table):
    shluk.write_stories(result, f"out{suffix}", table=table)
    assert is_result(Path(f"out{suffix}").read_bytes())


@pytest.mark.parametrize("suffix", briefing.FORMATS)
def test_a_written_briefing_is_known(result, suffix):
    shluk.write_briefing(shluk.brief(result), f"out{suffix}")
    assert is_result(Path(f"out{suffix}").read_bytes())


@pytest.mark.parametrize(
    "text",
    [
        "# Stories\n\n12 articles in 3 stories.\n\n- [Dam opens](https://example.org/)\n",
        "<!doctype html><title>Stories</title><p>Made with shluk",
        "id,title,story\n1,Dam opens,dam\n",
        '{"id": "1", "story": "dam", "title": "Dam opens"}',
    ],
)
def test_a_users_file_that_looks_alike_is_not(text):
    assert not is_result(text.encode())
