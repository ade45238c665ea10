"""The templates that show stories, in reports, Atom entries and the web app."""

import sys
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from shluk.buckets import by_key
from shluk.formats.write.html import Templates
from shluk.stories.describe.headlines import lead_first
from shluk.stories.records import Affair, Article, Coverage, Member, Story
from shluk.stories.write import wording


def coverage_columns(coverages: Iterable[Coverage]) -> list[str]:
    """Every language or group that these name, in order of first mention."""
    names = (name for row in coverages for name in (*row.counts, *row.absent))
    return list(dict.fromkeys(names))


def known_times(stories: Iterable[Story | Affair]) -> list[datetime]:
    return [time for story in stories for time in (story.start, story.end) if time]


def members_of(affair: Affair) -> list[Member]:
    return [member for story in affair.stories for member in story.members]


def articles_by_id(story: Story) -> dict[str, Article]:
    return {member.article.id: member.article for member in story.members}


def copies_by_original(story: Story) -> dict[str, list[Member]]:
    return defaultdict(list, by_key((member.copy_of, member) for member in story.members))


STORY_TEMPLATES = Templates(
    Path(__file__).parent / "templates", [sys.modules[__name__], wording, lead_first]
)
