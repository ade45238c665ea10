"""The templates that show stories, in reports, Atom entries and the web app."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from shluk.formats.html import Templates
from shluk.stories.records import Article, Coverage, Member, Story
from shluk.stories.write.wording import coverage_line, reason_text, span_text, stories_summary


def coverage_columns(coverages: Iterable[Coverage]) -> list[str]:
    """Every language or group that these name, in order of first mention."""
    names = (name for row in coverages for name in (*row.counts, *row.silent, *row.unknown))
    return list(dict.fromkeys(names))


def known_times(stories: Iterable[Story]) -> list[datetime]:
    return [time for story in stories for time in (story.start, story.end) if time]


def articles_by_id(story: Story) -> dict[str, Article]:
    return {member.article.id: member.article for member in story.members}


def copies_by_original(story: Story) -> dict[str, list[Member]]:
    copies = defaultdict(list)
    for member in story.members:
        copies[member.copy_of].append(member)
    return copies


STORY_TEMPLATES = Templates(
    Path(__file__).parent / "templates",
    [
        articles_by_id,
        copies_by_original,
        coverage_columns,
        coverage_line,
        known_times,
        reason_text,
        span_text,
        stories_summary,
    ],
)
