"""The docs keep up with the commands and the settings."""

import re
from dataclasses import fields, is_dataclass

from shluk import Settings
from shluk.cli import main
from tests.conftest import ROOT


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
