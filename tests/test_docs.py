"""The docs keep up with the commands and the settings."""

import re
from dataclasses import fields, is_dataclass

import pytest

from shluk import Settings
from shluk.cli import main
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def docs():
    return "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))


def mentions(text, name):
    """Whether the name is there whole: --saved is no mention of --save."""
    return bool(re.search(rf"{re.escape(name)}(?![\w-])", text))


def test_every_command_has_help_and_is_documented(docs):
    assert "stories" in main.commands
    for name, command in main.commands.items():
        assert command.help, name
        assert mentions(docs, f"shluk {name}"), name


def test_every_option_has_help_and_is_documented(docs):
    parameters = [parameter for command in main.commands.values() for parameter in command.params]
    options = [parameter for parameter in parameters if parameter.param_type_name == "option"]
    assert options
    for option in options:
        assert option.help, option.opts
        assert mentions(docs, option.opts[0]), option.opts


def test_every_setting_is_documented(docs):
    sections = [field.default for field in fields(Settings) if is_dataclass(field.default)]
    assert sections
    names = [field.name for section in [Settings, *sections] for field in fields(section)]
    assert [name for name in names if not re.search(rf"`\[?{name}\]?`", docs)] == []


def test_links_between_the_docs_lead_somewhere():
    links = [
        (page, target)
        for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    for page, target in links:
        assert (page.parent / target).exists(), (page.name, target)
