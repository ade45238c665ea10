"""The command's contract, and that the docs keep up with it."""

import re
import subprocess
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

from shluk import Settings
from shluk.cli import main
from shluk.errors import ShlukError
from shluk.formats.output import write_text
from shluk.paths import DEMO_NEWS
from tests.conftest import ROOT
from tests.samples import read_rows, write, write_rows


def test_help_loads_no_numeric_library():
    code = "import sys, shluk.cli; shluk.cli.main(['stories', '--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "click" in loaded and not {
        "numpy",
        "scipy",
        "sklearn",
        "onnxruntime",
        "aiohttp",
        "flask",
    } & set(loaded)


def test_the_demo_shows_both_jobs_as_the_readme_says(model, run):
    said = run("demo").stdout
    quoted = re.findall(
        r"```text\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL
    )
    assert quoted and all(line in said for block in quoted for line in block.splitlines())


def test_one_bad_source_is_a_notice_and_none_good_is_a_failure(run):
    result = run("stories", DEMO_NEWS, "missing.xml", "--method", "ngrams")
    assert "missing.xml: No such file" in result.stderr and "60 articles" in result.stdout
    run("stories", "missing.xml", "--method", "ngrams", "--out", "out.json", status=1)
    assert not Path("out.json").exists()
    assert "0 articles" in run("stories", write("empty.jsonl", ""), "--method", "ngrams").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--out", "in.jsonl"], "never overwritten"),
        (["--out", "out.pdf"], "End it in one of"),
        (["--out", "nowhere/out.csv"], "does not exist"),
        (["--method", "magic"], "Unknown story method"),
        (["--since", "whenever"], "not a date"),
        (["--stories", "2", "--granularity", "fine"], "not both"),
        (["--lang", "Czech please"], "language code"),
        (["--config", "typo.toml"], "typo.toml: fetch: unknown setting 'retrys'"),
        (["--config", "kind.toml"], "jobs must be a whole number"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_the_cause(run, arguments, cause):
    write("typo.toml", "[fetch]\nretrys = 1")
    write("kind.toml", "jobs = 'two'")
    assert (
        cause
        in run("stories", write_rows("in.jsonl", [{"title": "A"}]), *arguments, status=2).stderr
    )


def test_options_override_the_settings_file(run):
    config = write("mine.toml", "stories = 3\n[weights]\nngrams = 1\nrandom = 1")
    for extra, count in (([], 3), (["--stories", "5"], 5)):
        run("stories", DEMO_NEWS, "--config", config, "--out", "out.jsonl", *extra)
        assert len({row["story"] for row in read_rows("out.jsonl")}) == count


def test_a_file_is_written_whole_or_not_at_all(tmp_path):
    def failing():
        yield "half"
        raise OSError(28, "No space left on device")

    target = write("out.txt", "old")
    with pytest.raises(ShlukError, match="No space"):
        write_text(target, failing())
    assert target.read_text() == "old" and not list(tmp_path.glob(".*.txt"))


def test_every_command_option_and_setting_is_documented():
    docs = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    for name, command in main.commands.items():
        assert command.help and f"shluk {name}" in docs, name
        for option in (each for each in command.params if each.param_type_name == "option"):
            assert option.help and option.opts[0] in docs, (name, option.opts)
    sections = [
        Settings,
        *(each.default for each in fields(Settings) if is_dataclass(each.default)),
    ]
    assert [
        each.name
        for section in sections
        for each in fields(section)
        if not re.search(rf"`\[?{each.name}\]?`", docs)
    ] == []


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
