"""What `shluk stories` makes of good and bad sources."""

from pathlib import Path

from shluk.paths import DEMO_NEWS
from tests.samples import write


def test_one_bad_source_is_a_notice_and_none_good_is_a_failure(run):
    result = run("stories", DEMO_NEWS, "missing.xml", "--method", "ngrams")
    assert "missing.xml: No such file" in result.stderr and "60 articles" in result.stdout
    run("stories", "missing.xml", "--method", "ngrams", "--out", "out.json", status=1)
    assert not Path("out.json").exists()
    assert "0 articles" in run("stories", write("empty.jsonl", ""), "--method", "ngrams").stdout
