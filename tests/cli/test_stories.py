"""What `shluk stories` makes of good and bad sources."""

import re
from pathlib import Path

from tests.samples import SAMPLE_NEWS, write


def test_one_bad_source_is_a_notice(run):
    result = run("stories", SAMPLE_NEWS, "missing.xml", "--method", "ngrams")
    assert re.search("missing.xml: (No such file|File not found)", result.stderr)
    assert "60 articles" in result.stdout


def test_no_good_source_is_a_failure_that_writes_nothing(run):
    result = run("stories", "missing.xml", "--method", "ngrams", "--out", "out.json", status=1)
    assert re.search("missing.xml: (No such file|File not found)", result.stderr)
    assert not Path("out.json").exists()


def test_an_empty_source_is_an_empty_result(run):
    said = run("stories", write("empty.jsonl", ""), "--method", "ngrams").stdout
    assert re.search(r"\b0 articles", said)
