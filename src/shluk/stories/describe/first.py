"""Which article was the first report of a story's event. In doubt, none is."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from statistics import median
from typing import Literal, NamedTuple

from shluk.stories.records import Article, Member, Story

# A bare day or an unknown zone can be off by this much.
APPROXIMATE_BY = timedelta(hours=38)
# An article with less than this share of its story's median score may not belong to it.
OUTLIER_SCORE = 0.75
# News is taken up within hours. What stands alone for longer before all else may be a preview.
TAKEN_UP_WITHIN = timedelta(hours=3)
# Fewer articles show no pace to judge that by.
LEAST_ARTICLES_FOR_PACE = 4


class Earliest(NamedTuple):
    member: Member
    # Why it may not have been the first, if there is a reason.
    doubt: Literal["", "approximate", "tie", "outlier", "preview", "pruned"]

    @property
    def article(self) -> Article:
        """Under its publisher's name."""
        return replace(self.member.article, source=self.member.publisher)


def first_report(members: Sequence[Member]) -> Article | None:
    earliest = _earliest_among(members)
    return earliest.article if earliest and not earliest.doubt else None


def earliest_of(story: Story) -> Earliest | None:
    """It takes all the articles, which a listing or a search does not hold."""
    found = _earliest_among(story.members) if len(story.members) >= story.size else None
    # A library names no first report once a story has lost its oldest articles.
    if found and not found.doubt and not story.first:
        return Earliest(found.member, "pruned")
    return found


def _earliest_among(members: Sequence[Member]) -> Earliest | None:
    """By exact times, unless an approximate one is earlier. `members` are in order of time."""
    dated = [(member.article.date, member) for member in members if member.article.date]
    exact = [(time, member) for time, member in dated if member.article.date_exact]
    if not dated:
        return None
    if not exact or dated[0][0] + APPROXIMATE_BY < exact[0][0]:
        return Earliest(dated[0][1], "approximate")
    earliest, first = exact[0]
    # A paper that is dated by its day may have been out before anything with a time of that day.
    for time, other in dated:
        if other.article.has_only_day and time <= earliest and other.publisher != first.publisher:
            return Earliest(other, "approximate")
    if any(time == earliest and other.publisher != first.publisher for time, other in exact):
        return Earliest(first, "tie")
    if first.score < OUTLIER_SCORE * median(other.score for other in members):
        return Earliest(first, "outlier")
    return Earliest(first, "preview" if _may_be_preview([time for time, _ in exact]) else "")


def _may_be_preview(times: Sequence[datetime]) -> bool:
    """Whether the story only got going well after its first article.

    It gets going with the densest stretch that holds a third of its articles.
    """
    if len(times) < LEAST_ARTICLES_FOR_PACE:
        return False
    steps = max(len(times) // 3, 2)
    length, start = min(
        (last - first, first) for first, last in zip(times, times[steps:], strict=False)
    )
    return start - times[0] > max(TAKEN_UP_WITHIN, 2 * length)
