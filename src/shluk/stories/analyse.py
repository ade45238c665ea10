"""A briefing and the blind spots of one run's result. A library has both as methods."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import date

import numpy as np

from shluk.stories.appraise.value import Pool
from shluk.stories.briefing.compose import ITEMS, check_top, compose
from shluk.stories.briefing.period import Period, period_of
from shluk.stories.briefing.records import Briefing, News, Volumes
from shluk.stories.describe.blind_spots import BLIND_SPOTS_TITLE, absent_meant, blind_spots_among
from shluk.stories.describe.silence import Silence, Volume
from shluk.stories.filters import Filters
from shluk.stories.records import Line, Story
from shluk.stories.result import StoryResult, story_result
from shluk.stories.sections import checked_sections
from shluk.stories.settings import StorySettings
from shluk.stories.translate.translations import Translations
from shluk.text.dates import plausible_newest
from shluk.text.zones import in_zone


def brief(
    result: StoryResult,
    *,
    since: str | date = "",
    until: str | date = "",
    section: str = "",
    top: int = ITEMS,
    translate: str | Mapping[str, object] = "",
) -> Briefing:
    """What happened in the last 24 hours, or since a time. Spans count back from the newest article.

    Hard news comes first, unless `section` names the ones to show, or is "all". `translate` is
    a server's address, or the settings of that name.
    """
    check_top(top)
    server = StorySettings().with_options({"translate": translate}).translate
    section = section or result.filters.get("section", "")
    sections, everything = checked_sections(section), pool_of(result)
    dates = [line.member.article.date for line in everything.lines]
    known = sorted(filter(None, dates), reverse=True)
    clock = plausible_newest(known)
    with in_zone(result.zone):
        period = period_of(Filters(str(since), str(until)), clock, min(known, default=None))
    news = _news(result, everything, period, sections)
    undated = len(dates) - len(known) if known else 0
    volumes = Volumes(len(news.now.lines), len(news.before.lines), undated)
    return replace(
        compose(news, volumes, result.langs, top, any_section=bool(section.strip())),
        filters={**result.filters, **({"section": ",".join(sections)} if sections else {})},
        failed_sources=sum(bool(feed.error) for feed in result.feeds),
        translations=Translations.to_fetch(server, result.langs),
        zone=result.zone,
        inputs=result.inputs,
    )


def pool_of(result: StoryResult) -> Pool:
    """All its articles, in order of time."""
    lines = [
        Line(member, story.id, story.affair, story.section)
        for story in result.stories
        for member in story.members
    ]
    lines.sort(key=lambda line: line.order)
    if result.vectors is None:
        return Pool(lines, np.empty((0, 0)))
    row_of = {article.id: row for row, article in enumerate(result.given) if article}
    return Pool(lines, result.vectors[[row_of[line.member.article.id] for line in lines]])


def _news(result: StoryResult, everything: Pool, period: Period, sections: tuple[str, ...]) -> News:
    now, before = (
        everything.only(
            [n for n, line in enumerate(everything.lines) if is_in(line.member.article)]
        )
        for is_in in (period.holds, period.follows)
    )
    older = Counter(
        id_
        for line in everything.lines
        if period.is_after(line.member.article)
        for id_ in (line.story, line.affair)
    )
    by_id = {story.id: story for story in result.stories}
    return News(
        period,
        now,
        before,
        passing=[n for n, line in enumerate(now.lines) if not sections or line.section in sections],
        older=older,
        stories=lambda ids: [by_id[id_] for id_ in ids],
        silence=Silence(result.feeds, Volume.of([line.member.article for line in now.lines])),
    )


def blind_spots(result: StoryResult, *, absent: str = "", section: str = "") -> list[Story]:
    """Big stories on which some language or source group is silent, the most surprising first."""
    sections = checked_sections(section)
    found = only_blind_spots(result, absent).stories
    return [story for story in found if not sections or story.section in sections]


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
    return replace(found, title=BLIND_SPOTS_TITLE, zone=result.zone)
