"""What finding stories gives a caller: the stories, with frames and a plot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from shluk.buckets import by_key
from shluk.formats.write.figure import Figure
from shluk.formats.write.output import input_paths
from shluk.stories.describe.affairs import affair_of, in_time_order
from shluk.stories.describe.ranking import rank_key
from shluk.stories.records import Affair, Feed, FoundStories, Story
from shluk.stories.sections import checked_sections
from shluk.stories.write import views
from shluk.text.spelling import fold
from shluk.text.zones import chosen_zone


class StoryResult(FoundStories):
    def __repr__(self) -> str:
        counts = f"{self.article_count} articles, {len(self.stories)} stories"
        return f"<StoryResult: {counts}, {len(self.affairs)} affairs>"

    def _repr_html_(self) -> str:
        return views.notebook_view(self)

    def to_frame(self, table: str = "articles", *, backend: str = "") -> Any:
        """A row for each input row, or another `table`: stories, affairs, counts or blind-spots.

        It is a frame of the input's kind, or else of pandas or Polars, unless `backend` names one.
        """
        return views.frame_of(self, table, backend)

    def plot(self, top: int = 15, *, stories: bool = False) -> Figure:
        """A timeline of the leading affairs, or of the leading stories."""
        return views.timeline(self, top, stories)


def story_result(
    stories: Iterable[Story],
    affairs: Iterable[Affair],
    feeds: Iterable[Feed],
    *,
    method: str,
    langs: Sequence[str],
    filters: Mapping[str, str],
    identity: str,
    inputs: Iterable[object],
) -> StoryResult:
    """A result of the stories that pass the filters' `match` and `section`, in their given order.

    The `affairs` are whole and ranked. Each keeps its counts, but lists only those stories.
    """
    kept = _matching(stories, filters.get("match", ""))
    if sections := checked_sections(filters.get("section", "")):
        kept = [story for story in kept if story.section in sections]
    by_affair = by_key((story.affair, story) for story in kept)
    listed = [
        replace(affair, stories=in_time_order(by_affair[affair.id]))
        for affair in affairs
        if affair.id in by_affair
    ]
    return StoryResult(
        tuple(kept),
        tuple(feeds),
        method,
        affairs=tuple(_as_their_stories(listed) if sections else listed),
        filters={name: value for name, value in filters.items() if value},
        langs=tuple(langs),
        zone=chosen_zone(),
        identity=identity,
        inputs=input_paths(inputs),
    )


def _as_their_stories(affairs: Iterable[Affair]) -> list[Affair]:
    """Filed and ranked by the stories that they list, or a war with one story of sport would lead sport."""
    parts = [(affair_of(affair.stories), affair) for affair in affairs]
    parts.sort(key=lambda pair: rank_key(pair[0]))
    return [replace(affair, section=part.section) for part, affair in parts]


def _matching(stories: Iterable[Story], text: str) -> list[Story]:
    """The whole of each story in which some article holds `text`, whatever its case and accents."""
    if not text:
        return list(stories)
    wanted = fold(text)
    return [
        story
        for story in stories
        if any(wanted in fold(member.article.content) for member in story.members)
    ]
