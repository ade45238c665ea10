"""A library's stories as a result that can be written, like that of a single run."""

import json
from collections.abc import Sequence
from dataclasses import replace

from shluk.library.reports import choices
from shluk.library.reports.reader import Reader
from shluk.library.store import facts
from shluk.stories.describe.blind_spots import BLIND_SPOTS_TITLE, absent_meant
from shluk.stories.filters import Filters
from shluk.stories.records import LIBRARY, Story, number_of
from shluk.stories.result import StoryResult, story_result
from shluk.stories.sections import checked_sections


def result_of(reader: Reader, found: Sequence[Story], key: str, **texts: str) -> StoryResult:
    """`key` names its Atom feed. `texts` chose the stories, besides the reader's filters."""
    result = story_result(
        found,
        reader.affairs_of(found),
        reader.feeds,
        method=LIBRARY,
        langs=reader.langs,
        filters={**reader.selection.stated, **texts},
        identity=f"{facts.IDENTITY.of(reader.file)} {key}",
        inputs=[reader.file.path],
    )
    return replace(result, times=(reader.selection.since, reader.selection.until))


def query_key(text: str, filters: Filters) -> str:
    """A query's times move on, while it is still the same feed."""
    sections = checked_sections(filters.section)
    return json.dumps([text, filters.lang, filters.source, filters.group, *sections])


def blind_spots(reader: Reader, absent: str) -> list[Story]:
    return reader.blind_spots(_absent_meant(reader, absent))


def blind_spot_result(reader: Reader, filters: Filters, absent: str) -> StoryResult:
    meant = _absent_meant(reader, absent)
    found = reader.wholes([number_of(story.id) for story in reader.blind_spots(meant)])
    result = result_of(reader, found, f"blind spots {query_key(meant, filters)}", absent=meant)
    return replace(result, title=BLIND_SPOTS_TITLE)


def _absent_meant(reader: Reader, typed: str) -> str:
    return absent_meant(typed, choices.languages(reader.file), choices.source_groups(reader.file))
