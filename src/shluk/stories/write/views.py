"""A result for Python's users: frames, a plot, and what a notebook shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from shluk.errors import UsageError
from shluk.formats.frames import FrameKind
from shluk.formats.write.figure import Figure
from shluk.formats.write.frames import to_frame
from shluk.stories.records import Affair, FoundStories, Story
from shluk.stories.write.html import STORY_TEMPLATES, known_times, members_of
from shluk.stories.write.tables import articles_table, table_named, table_row
from shluk.text.zones import in_zone

NOTEBOOK_ROWS = 10


def frame_of(result: FoundStories, table: str, backend: str) -> Any:
    kind = replace(result.frames, library=backend or result.frames.library)
    if table == "articles":
        return to_frame(articles_table(result).columns, _in_given_order(result), kind)
    return to_frame(*table_named(table)(result), FrameKind(kind.library))


def timeline(result: FoundStories, top: int, stories: bool) -> Figure:
    wholes: Sequence[Story | Affair] = result.stories if stories else result.affairs
    leading = wholes[: max(top, 1)]
    if not (times := known_times(leading)):
        raise UsageError("A timeline needs articles with dates.")
    lanes = [
        (whole, members_of(whole) if isinstance(whole, Affair) else whole.members)
        for whole in leading
    ]
    langs = sorted({member.article.lang for _, members in lanes for member in members})
    values = {"lanes": lanes, "langs": langs, "start": min(times), "end": max(times)}
    with in_zone(result.zone):
        return Figure(STORY_TEMPLATES.render("timeline.svg", leading=leading, **values))


def notebook_view(result: FoundStories) -> str:
    top = result.affairs[:NOTEBOOK_ROWS]
    with in_zone(result.zone):
        return STORY_TEMPLATES.render("notebook.html", result=result, top=top)


def _in_given_order(result: FoundStories) -> Iterator[dict[str, Any]]:
    """A column has one type, so an approximate time is in UTC too."""
    for row, place in enumerate(result.places()):
        if place:
            yield table_row(*place) | {"date": place[1].article.date}
        elif article := result.given[row]:
            names = ("id", "title", "url", "lang", "date", "source")
            yield {name: getattr(article, name) for name in names}
        else:
            yield {}
