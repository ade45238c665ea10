"""Which article was the first report of a story's event. In doubt, none is."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from statistics import median

from shluk.stories.describe.candidates import Candidate
from shluk.stories.describe.publishers import Publishers
from shluk.stories.records import Article

# A bare day or an unknown zone can be off by this much.
APPROXIMATE_BY = timedelta(hours=38)
# An article with less than this share of its story's median score may not belong to it.
OUTLIER_SCORE = 0.75
# News is taken up within hours. What stands alone for longer before all else may be a preview.
TAKEN_UP_WITHIN = timedelta(hours=3)
# Fewer articles show no pace to judge that by.
LEAST_ARTICLES_FOR_PACE = 4


def first_report(candidates: Sequence[Candidate], publishers: Publishers) -> Article | None:
    """The earliest by exact times, under its publisher's name. `candidates` are in order of time."""
    dated = [
        (candidate.article.date, candidate) for candidate in candidates if candidate.article.date
    ]
    exact = [(time, candidate) for time, candidate in dated if candidate.article.date_exact]
    if not exact:
        return None
    earliest, first = exact[0]
    name = publishers.of(first.article)
    if any(time == earliest and publishers.of(other.article) != name for time, other in exact):
        return None
    if dated[0][0] + APPROXIMATE_BY < earliest:
        return None
    if _is_outlier(first, candidates) or _may_be_preview([time for time, _ in exact]):
        return None
    return replace(first.article, source=name)


def _is_outlier(candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    return candidate.score < OUTLIER_SCORE * median(other.score for other in candidates)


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
