"""Writes docs/commands.md from the program. Run it with `make reference`."""

import inspect
from collections import Counter
from pathlib import Path

import click

from shluk.cli import main
from shluk.cli.help import described, options_by_heading

TARGET = Path(__file__).parent.parent / "docs/commands.md"
HEADER = """# Commands

<!-- `make reference` writes this page from the program. -->

`shluk COMMAND --help` shows the same. Options that several commands take are explained once, [at the end](#shared-options).
"""
LEAST_SHARING = 3


def options_of(command):
    listed = (option for group in options_by_heading(command).values() for option in group)
    return [described(option, click.Context(command)) for option in listed]


def table(options):
    def cell(text):
        return text.replace("|", ", ")

    rows = [f"| `{cell(typed)}` | {cell(effect)} |" for typed, effect in options]
    return "\n".join(["| Option | Effect |", "| --- | --- |", *rows]) if rows else ""


def parts_on(command, shared):
    usage = command.collect_usage_pieces(click.Context(command))[1:]
    options = options_of(command)
    also = ", ".join(
        f"`{typed.split()[0]}`" for typed, effect in options if (typed, effect) in shared
    )
    yield f"### {' '.join(['shluk', command.name, *usage])}"
    yield " ".join(inspect.cleandoc(command.help).split()).replace("*", r"\*")
    yield table(option for option in options if option not in shared)
    yield f"Shared options: {also}." if also else ""


def source():
    uses = Counter(option for command in main.commands.values() for option in options_of(command))
    shared = sorted(option for option, count in uses.items() if count >= LEAST_SHARING)
    parts = [HEADER.strip()]
    for job, commands in main.jobs.items():
        parts += [f"## {job}", *(part for one in commands for part in parts_on(one, shared))]
    return "\n\n".join(filter(None, [*parts, "## Shared options", table(shared)])) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
