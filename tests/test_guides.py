"""The guides' commands run, and print what the guides show. In an output, `...` stands for any text."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from shluk.paths import DEMO_BOOKMARKS
from tests.conftest import ROOT, required_module
from tests.mail_server import MailServer, part_of
from tests.samples import item, rss

GUIDES = ROOT / "docs/guides"
SCORE = re.compile(r"\b[01]\.\d+")
pytestmark = pytest.mark.slow


def assert_shown(expected, printed):
    assert doctest.OutputChecker().check_output(expected, printed, doctest.ELLIPSIS), printed


class CloseScores(doctest.OutputChecker):
    """The int8 encoder rounds differently from one processor or runtime to the next."""

    def check_output(self, want, got, optionflags):
        wanted, found = (list(map(float, SCORE.findall(text))) for text in (want, got))
        is_same_text = super().check_output(SCORE.sub("", want), SCORE.sub("", got), optionflags)
        return is_same_text and found == pytest.approx(wanted, abs=0.025)


@pytest.fixture
def follow(model, run):
    def command(line, stand_ins):
        for real, stand_in in stand_ins.items():
            line = re.sub(real, lambda _, stand_in=stand_in: stand_in, line)
        program, *arguments = shlex.split(line)
        assert program == "shluk"
        return run(*arguments)

    def follow(page, stand_ins=None):
        """`stand_ins` replace what would need the internet, a browser, or all night."""
        names, text = {}, page.read_text(encoding="utf-8")
        blocks = re.findall(r"```(console|sh|pycon)\n(.*?)```", text, re.DOTALL)
        assert blocks
        for kind, block in blocks:
            if kind == "pycon":
                session = doctest.DocTestParser().get_doctest(block, {}, page.name, None, 0)
                session.globs = names
                runner = doctest.DocTestRunner(CloseScores())
                assert not runner.run(session, clear_globs=False).failed
            elif kind == "sh":
                for line in block.splitlines():
                    command(line, stand_ins or {})
            else:
                for line, expected in re.findall(
                    r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE
                ):
                    assert_shown(expected, command(line, {}).output)

    return follow


def test_the_briefing(follow, server):
    required_module("apprise")
    feed = server.serve(
        "/feed", rss(item("Ferry crews strike over pay", link="https://example.org/1"))
    )
    with MailServer() as mail:
        stand_ins = {"starter": feed, 'mailtos://[^"]*': mail.url(), "watch$": "watch --once"}
        follow(GUIDES / "briefing.md", stand_ins)
    assert "Ferry crews strike" in Path("today.html").read_text(encoding="utf-8")
    assert "Ferry crews strike" in part_of(mail.mails_to()[0], "html")


def test_the_dossier(follow):
    follow(GUIDES / "dossier.md")
    assert "reopens to traffic" in Path("bridge.html").read_text(encoding="utf-8")


def test_the_bookmarks(follow):
    follow(GUIDES / "bookmarks.md", {"--from firefox": f'"{DEMO_BOOKMARKS.as_posix()}" --offline'})
    assert "Astronomy" in Path("report.html").read_text(encoding="utf-8")
    assert Path("shluk-extension/manifest.json").is_file()


def test_the_methods(follow):
    follow(GUIDES / "methods.md")


def test_the_readme_shows_the_samples_briefing(model, run):
    shown = re.search(
        r"```text\n(Briefing.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL
    )
    run("demo", "--out", "sample")
    assert_shown(shown[1], run("brief", "sample/news.jsonl", "--lang", "en").stdout)


def test_the_sample_replaces_no_other_file(run):
    Path("bookmarks.html").write_bytes(b"mine")
    assert "is not the sample" in run("demo", "--out", ".", status=2).stderr
    assert Path("bookmarks.html").read_bytes() == b"mine"
    assert not Path("news.jsonl").exists()
