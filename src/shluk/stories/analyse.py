"""A briefing and the blind spots of one run's result. A library has both as methods."""

from dataclasses import replace
from datetime import date

from shluk.stories.describe.blind_spots import BLIND_SPOTS_TITLE, absent_meant, blind_spots_among
from shluk.stories.describe.briefing import (
    ITEMS,
    Briefing,
    Volumes,
    check_top,
    leading_blind_spots,
    leading_items,
    period_of,
)
from shluk.stories.filters import Filters
from shluk.stories.records import Story
from shluk.stories.result import StoryResult, story_result
from shluk.text.dates import plausible_newest


def brief(
    result: StoryResult, *, since: str | date = "", until: str | date = "", top: int = ITEMS
) -> Briefing:
    """The leading affairs of the last 24 hours, or since a time. Spans count back from the newest article."""
    check_top(top)
    dates = [member.article.date for story in result.stories for member in story.members]
    known = sorted(filter(None, dates), reverse=True)
    clock = plausible_newest(known)
    period = period_of(Filters(str(since), str(until)), clock, min(known, default=None))
    volumes = Volumes(
        now=sum(map(period.holds, dates)),
        before=sum(map(period.follows, dates)),
        undated=len(dates) - len(known) if known else 0,
    )
    return Briefing(
        period,
        volumes,
        leading_items(result.affairs, period, result.langs, top),
        leading_blind_spots(result.stories, period, result.langs),
        filters=dict(result.filters),
        failed_sources=sum(bool(feed.error) for feed in result.feeds),
        inputs=result.inputs,
    )


def blind_spots(result: StoryResult, *, absent: str = "") -> list[Story]:
    """Big stories on which some language or source group is silent, the most surprising first."""
    return list(only_blind_spots(result, absent).stories)


def only_blind_spots(result: StoryResult, absent: str) -> StoryResult:
    langs = sorted({lang for feed in result.feeds for lang in feed.langs})
    groups = sorted({group for feed in result.feeds for group in feed.groups})
    meant = absent_meant(absent, langs, groups)
    found = story_result(
        blind_spots_among(result.stories, meant),
        result.affairs,
        result.feeds,
        method=result.method,
        langs=result.langs,
        filters={**result.filters, "absent": meant},
        identity=f"{result.identity} blind spots {meant}",
        inputs=result.inputs,
    )
    return replace(found, title=BLIND_SPOTS_TITLE)
