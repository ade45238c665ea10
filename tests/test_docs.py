"""The docs keep up with the commands and the settings."""

import re
from dataclasses import fields, is_dataclass

import pytest

from shluk import Settings
from shluk.cli import main
from tests import reference
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def docs():
    return "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))


def test_the_reference_is_as_the_program_writes_it():
    assert reference.TARGET.read_text(encoding="utf-8") == reference.source(), "run make reference"


def test_every_command_and_option_has_help_and_is_shown_by_it(run):
    overview = run("--help").stdout
    assert (
        overview.index("Read the news:")
        < overview.index("  brief ")
        < overview.index("Sort bookmarks:")
    )
    for name, command in main.commands.items():
        assert command.help, name
        assert f"  {name} " in overview
        shown = run(name, "--help").stdout.split()
        for option in command.params:
            if option.param_type_name == "option":
                assert option.help, option.opts
                assert option.opts[0] in shown


def test_everyday_options_come_before_the_methods(run):
    everyday, methods = run("stories", "--help").stdout.split("Other methods")
    assert "--out" in everyday
    assert "--strategy" in methods


def test_every_setting_is_documented(docs):
    sections = [field.default for field in fields(Settings) if is_dataclass(field.default)]
    assert sections
    names = [field.name for section in [Settings, *sections] for field in fields(section)]
    assert [name for name in names if not re.search(rf"`\[?{name}\]?`", docs)] == []


def test_links_into_the_manual_lead_somewhere():
    """MkDocs checks those within it."""
    links = [
        (page, target)
        for page in [ROOT / "README.md", ROOT / "CHANGELOG.md"]
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    for page, target in links:
        assert (page.parent / target).exists(), (page.name, target)
