"""The headline that names a story in each language, and the story that leads an affair."""

import re
from collections.abc import Iterable, Sequence
from statistics import median

from shluk.stories.describe.first import OUTLIER_SCORE
from shluk.stories.describe.ranking import ranked
from shluk.stories.records import Member, Story

# Events overtake their first reports, so the earliest article loses this much merit against the
# latest. It loses more if a later one gives other figures, as with a death toll.
STALENESS, STALENESS_OF_FIGURES = 0.05, 0.25
FIGURE = re.compile(r"\d+")
# In a smaller story, nothing shows which articles are the odd ones.
LEAST_SIZE_FOR_OUTLIERS = 5
# With less than this share of the best merit, an article is an outlier at this share of the usual score.
POOR_MERIT, DOUBTFUL_SCORE = 0.3, 0.9


def best_by_language(members: Sequence[Member]) -> dict[str, Member]:
    """The article with the most merit in each language. `members` are in order of time."""
    figures = [FIGURE.findall(member.article.headline) for member in members]
    latest = {m.article.lang: found for m, found in zip(members, figures, strict=True) if found}

    def worth(position: int) -> tuple[bool, float]:
        member = members[position]
        age = 1 - (position + 1) / len(members) if member.article.date else 1
        is_overtaken = figures[position] and figures[position] != latest[member.article.lang]
        loss = STALENESS_OF_FIGURES if is_overtaken else STALENESS
        return bool(member.article.title), member.merit - loss * age

    best: dict[str, Member] = {}
    for position in sorted(range(len(members)), key=worth, reverse=True):
        best.setdefault(members[position].article.lang, members[position])
    return best


def outliers_among(members: Sequence[Member]) -> list[bool]:
    """For each article of one story, whether it may well not belong there."""
    if len(members) < LEAST_SIZE_FOR_OUTLIERS:
        return [False] * len(members)
    usual = median(member.score for member in members)
    poor = POOR_MERIT * max(member.merit for member in members)
    return [
        member.score < (DOUBTFUL_SCORE if member.merit < poor else OUTLIER_SCORE) * usual
        for member in members
    ]


def outlying_languages(members: Sequence[Member]) -> tuple[str, ...]:
    pairs = zip(members, outliers_among(members), strict=True)
    sound = {member.article.lang for member, is_outlier in pairs if not is_outlier}
    return tuple(sorted({member.article.lang for member in members} - sound))


def lead_first(stories: Iterable[Story]) -> list[Story]:
    """An affair's stories in rank order, but led by the one whose headline best tells a big event."""
    others = ranked(stories)
    lead = max(others, key=lambda story: story.merit * (story.in_window or story).breadth)
    return [lead, *(story for story in others if story is not lead)]
