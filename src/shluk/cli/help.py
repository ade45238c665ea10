"""What --help shows: commands by their job, and a command's everyday options before the others."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import click

EVERYDAY = "Options"
# By heading, the options that are not for every day. All others come first.
_SET_APART = {
    "Filters": "--since --until --section --source --group --match",
    "Downloads": "--full-text --offline --skip --unskip --refresh --allow-private",
    "Settings": "--config --column --zone --translate --jobs --no-cache --scheduler",
    "Other methods, such as the theses'": "--method --strategy --model --encoder",
}


def options_by_heading(command: click.Command) -> dict[str, list[click.Option]]:
    apart = {**getattr(command, "set_apart", {}), **_SET_APART}
    heading_of = {flag: heading for heading, flags in apart.items() for flag in flags.split()}
    found: dict[str, list[click.Option]] = {heading: [] for heading in (EVERYDAY, *apart)}
    for option in command.params:
        if isinstance(option, click.Option):
            heading = EVERYDAY if option.required else heading_of.get(option.opts[0], EVERYDAY)
            found[heading].append(option)
    return {heading: options for heading, options in found.items() if options}


def described(option: click.Option, context: click.Context) -> tuple[str, str]:
    """How it is typed, and what it does. Click's own text would add the limits of every number."""
    is_number = isinstance(option.type, click.IntRange | click.FloatRange)
    value = "N" if is_number else option.make_metavar(context)
    notes = [option.help or ""]
    if option.show_default:
        notes.append(f"The default is {option.default}.")
    if option.required:
        notes.append("Required.")
    return option.opts[0] if option.is_flag else f"{option.opts[0]} {value}", " ".join(notes)


class _Command(click.Command):
    def __init__(
        self, *given: Any, set_apart: Mapping[str, str] | None = None, **more: Any
    ) -> None:
        """`set_apart` has headings that only this command needs, with their options."""
        super().__init__(*given, **more)
        self.set_apart = set_apart or {}

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.NoSuchOption as error:
            takes_query = any("QUERY" in (param.metavar or "") for param in self.params)
            if takes_query and not error.option_name.startswith("--"):
                hint = "To leave a word out, put the whole query in quotation marks."
                raise click.UsageError(f"{error.message} {hint}", ctx) from error
            raise

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, options in options_by_heading(self).items():
            with formatter.section(heading):
                formatter.write_dl([described(option, ctx) for option in options])


command = partial(click.command, cls=_Command)


class CommandsByJob(click.Group):
    def __init__(self, *, jobs: Mapping[str, Sequence[click.Command]], **more: Any) -> None:
        super().__init__(commands=[one for commands in jobs.values() for one in commands], **more)
        self.jobs = jobs

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, commands in self.jobs.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{one.name:{width}}", one.get_short_help_str(200)) for one in commands]
                )
