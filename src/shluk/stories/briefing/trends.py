"""How much a story or an affair was covered in a period, against the one before."""

from collections import Counter
from collections.abc import Sequence

from shluk.stories.briefing.period import Period
from shluk.stories.briefing.records import Trend
from shluk.stories.records import Line, Share

# The steps of an item's activity, in the period and in the one before it.
STEPS = 12
# So few older articles, such as previews, do not make a matter old.
OUTLIER_SHARE = 0.2
# Coverage is steady if it has changed by no more than this share of the larger count, or by so few.
STEADY_SHARE = 0.25
STEADY_ARTICLES = 1


def trend_of(now: Sequence[Line], before: Sequence[Line], older: int) -> Trend:
    """`older` counts all its articles from before the period."""
    shares = share_of(now), share_of(before)
    if older <= OUTLIER_SHARE * len(now) and not before:
        return Trend("new", *shares)
    change = len(now) - len(before)
    if abs(change) <= max(STEADY_SHARE * max(len(now), len(before)), STEADY_ARTICLES):
        return Trend("steady", *shares)
    return Trend("growing" if change > 0 else "fading", *shares)


def share_of(lines: Sequence[Line]) -> Share:
    members = [line.member for line in lines]
    return Share(
        size=len(members),
        languages=len({member.article.lang for member in members}),
        publishers=len({member.publisher for member in members if not member.copy_of} - {""}),
        end=max((member.article.date for member in members if member.article.date), default=None),
    )


def activity_of(lines: Sequence[Line], period: Period) -> tuple[int, ...]:
    first, last = period.earlier_start, period.end
    if not first or not last or first == last:
        return ()
    steps = Counter(
        min(int((time - first) / (last - first) * 2 * STEPS), 2 * STEPS - 1)
        for line in lines
        if (time := line.member.article.date)
    )
    return tuple(steps[step] for step in range(2 * STEPS))
