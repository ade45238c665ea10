"""From a group of articles to a story: headlines, names, times, first reporter and counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

import numpy as np

from shluk.arrays import Array, members
from shluk.stories.describe.copies import originals
from shluk.stories.describe.keywords import Names, key_words
from shluk.stories.records import Article, Coverage, Member, Reason, Story

ACTIVITY_STEPS = 12
# A bare day or an unknown zone can be off by this much.
APPROXIMATE_BY = timedelta(hours=38)


@dataclass(frozen=True, slots=True)
class Candidate:
    """An article of a story, with what the grouping found out about it."""

    article: Article
    score: float
    # How typical of the story it is. The most typical headline names the story.
    centrality: float
    nearest_id: str = ""


def describe(story_id: str, candidates: Iterable[Candidate], lang: str) -> Story:
    ordered = sorted(candidates, key=lambda each: (each.article.order, each.article.id))
    articles = [each.article for each in ordered]
    original = originals(articles)
    distinct = [article for n, article in enumerate(articles) if original[n] == n]
    languages = _ranked_counts(article.lang for article in distinct)
    languages |= {article.lang: 1 for article in articles if article.lang not in languages}
    typical = sorted(ordered, key=lambda each: (not each.article.title, -round(each.centrality, 3)))
    headlines = {each.article.lang: each.article.headline for each in reversed(typical)}
    title_lang = lang if lang in headlines else next(iter(languages))
    names = Names(articles)
    leading = names.leading(title_lang)
    times = [article.date for article in articles if article.date]
    # A copy counts once in each group that carried it, or that group would look silent.
    in_groups = {(original[n], group) for n, a in enumerate(articles) for group in a.groups}
    position = {article.id: n for n, article in enumerate(articles)}

    def member(n: int) -> Member:
        why = None
        if (other := position.get(ordered[n].nearest_id, n)) != n:
            here, there = articles[n].date, articles[other].date
            hours = round(abs((here - there).total_seconds()) / 3600, 1) if here and there else None
            why = Reason(articles[other].id, hours, names.shared(n, other))
        copy_of = "" if original[n] == n else articles[original[n]].id
        return Member(articles[n], round(ordered[n].score, 3), why, copy_of)

    return Story(
        id=story_id,
        title=headlines[title_lang],
        title_lang=title_lang,
        headlines={each: headlines[each] for each in languages},
        size=len(articles),
        members=tuple(map(member, range(len(articles)))),
        names=leading,
        words=key_words(distinct, title_lang, leading),
        start=min(times, default=None),
        end=max(times, default=None),
        activity=_activity(times),
        first=first_report(articles),
        languages=Coverage(languages),
        groups=Coverage(_ranked_counts(group for _, group in in_groups)),
        publishers=_ranked_counts(article.source for article in distinct if article.source),
    )


def first_report(articles: Sequence[Article]) -> Article | None:
    """The earliest by exact times, unless another publisher ties or is plainly earlier."""
    dated = sorted(((a.date, n) for n, a in enumerate(articles) if a.date))
    exact = [(time, articles[n]) for time, n in dated if articles[n].date_exact]
    if not exact:
        return None
    earliest, first = exact[0]
    tied = any(time == earliest and other.source != first.source for time, other in exact)
    return None if tied or dated[0][0] + APPROXIMATE_BY < earliest else first


def in_language(story: Story, lang: str) -> Story:
    """With the headline in the reader's language, unless it has none or was renamed."""
    named_by_headline = story.title == story.headlines.get(story.title_lang)
    if lang in story.headlines and named_by_headline:
        return replace(story, title=story.headlines[lang], title_lang=lang)
    return story


def _ranked_counts(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items(), key=lambda each: (-each[1], each[0])))


def _activity(times: Sequence[datetime]) -> tuple[int, ...]:
    if len(times) < 2 or times[0] == times[-1]:
        return ()
    steps = Counter(
        min(int((t - times[0]) / (times[-1] - times[0]) * ACTIVITY_STEPS), ACTIVITY_STEPS - 1)
        for t in times
    )
    return tuple(steps[step] for step in range(ACTIVITY_STEPS))


def centralities(labels: Array, vectors: Array) -> Array:
    """Each article's cosine to the mean of its group."""
    result = np.ones(len(labels))
    for positions in members(labels):
        if len(positions) > 1:
            rows = vectors[positions].astype(np.float32)
            result[positions] = rows @ rows.mean(axis=0)
    return result
