"""From a group of articles to a story: headlines, names, times, first reporter and counts."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from shluk.stories.describe.candidates import Candidate
from shluk.stories.describe.copies import originals
from shluk.stories.describe.first import first_report
from shluk.stories.describe.headlines import best_by_language, outlying_languages
from shluk.stories.describe.keywords import Names, key_words
from shluk.stories.describe.publishers import Publishers
from shluk.stories.records import Article, Coverage, Member, Reason, Story
from shluk.text.languages import preferred

ACTIVITY_STEPS = 12


def describe(
    story_id: str, candidates: Iterable[Candidate], langs: Sequence[str], publishers: Publishers
) -> Story:
    """The story of these articles, titled in the first of `langs` that one of them is in."""
    ordered = sorted(
        candidates, key=lambda candidate: (candidate.article.order, candidate.article.id)
    )
    articles = [candidate.article for candidate in ordered]
    original_of = originals(articles, publishers)
    distinct = [
        article for position, article in enumerate(articles) if original_of[position] == position
    ]
    languages = _language_counts(articles, distinct)
    names = Names(articles)
    members = _members(ordered, original_of, names, publishers)
    best, outlying = best_by_language(members), outlying_languages(members)
    headlines = {lang: best[lang].article.headline for lang in languages}
    title_lang = _title_language(langs, headlines, outlying)
    leading_names = names.leading(title_lang)
    times = [article.date for article in articles if article.date]
    return Story(
        id=story_id,
        title=headlines[title_lang],
        title_lang=title_lang,
        headlines=headlines,
        size=len(articles),
        members=members,
        names=leading_names,
        words=key_words(distinct, title_lang, leading_names),
        start=min(times, default=None),
        end=max(times, default=None),
        activity=_activity(times),
        first=first_report(members),
        languages=Coverage(languages),
        groups=Coverage(_group_counts(articles, original_of)),
        publishers=ranked_counts(publishers.of(article) for article in distinct if article.source),
        section=ordered[0].section,
        merit=max(member.merit for member in members),
        outlying=outlying,
    )


def _language_counts(articles: Sequence[Article], distinct: Sequence[Article]) -> dict[str, int]:
    """Distinct texts by language. A language that has only copies counts once."""
    counts = ranked_counts(article.lang for article in distinct)
    for article in articles:
        counts.setdefault(article.lang, 1)
    return counts


def _group_counts(articles: Sequence[Article], original_of: Sequence[int]) -> dict[str, int]:
    """Distinct texts by source group."""
    # A copy counts once in each group that carried it, or that group would look silent.
    carried = {
        (original, group)
        for original, article in zip(original_of, articles, strict=True)
        for group in article.groups
    }
    return ranked_counts(group for _, group in carried)


def _members(
    candidates: Sequence[Candidate],
    original_of: Sequence[int],
    names: Names,
    publishers: Publishers,
) -> tuple[Member, ...]:
    articles = [candidate.article for candidate in candidates]
    position_of_id = {article.id: position for position, article in enumerate(articles)}
    result = []
    for position, candidate in enumerate(candidates):
        why = None
        nearest = position_of_id.get(candidate.nearest_id, position)
        if nearest != position:
            hours = _hours_apart(candidate.article, articles[nearest])
            why = Reason(articles[nearest].id, hours, names.shared(position, nearest))
        original = original_of[position]
        copy_of = "" if original == position else articles[original].id
        score, publisher = round(candidate.score, 3), publishers.of(candidate.article)
        merit = round(candidate.merit, 3)
        result.append(
            Member(candidate.article, score, why, copy_of, publisher=publisher, merit=merit)
        )
    return tuple(result)


def _hours_apart(one: Article, other: Article) -> float | None:
    if not one.date or not other.date or one.has_only_day or other.has_only_day:
        return None
    return round(abs((one.date - other.date).total_seconds()) / 3600, 1)


def in_language(story: Story, langs: Sequence[str]) -> Story:
    """The story with its headline in a language of the reader's, unless it has none or was renamed."""
    if is_renamed(story):
        return story
    lang = _title_language([*langs, story.title_lang], story.headlines, story.outlying)
    return replace(story, title=story.headlines[lang], title_lang=lang)


def titled_by(story: Story, members: Sequence[Member], langs: Sequence[str]) -> Story:
    """The story with the best headlines of just these of its articles, unless it was renamed."""
    if is_renamed(story) or not members:
        return story
    headlines = {lang: best.article.headline for lang, best in best_by_language(members).items()}
    lang = _title_language([*langs, *story.headlines], headlines, story.outlying)
    return replace(
        story,
        title=headlines[lang],
        title_lang=lang,
        headlines={lang: headlines[lang] for lang in story.headlines if lang in headlines},
        merit=max(member.merit for member in members),
    )


def is_renamed(story: Story) -> bool:
    return story.title != story.headlines.get(story.title_lang)


def _title_language(
    wanted: Sequence[str], headlines: Mapping[str, str], outlying: Sequence[str]
) -> str:
    sound = [lang for lang in headlines if lang not in outlying] or list(headlines)
    return preferred(wanted, sound) or sound[0]


def ranked_counts(names: Iterable[str] | Counter[str]) -> dict[str, int]:
    counts = Counter(names)
    return {name: counts[name] for name in sorted(counts, key=lambda name: (-counts[name], name))}


def _activity(times: Sequence[datetime]) -> tuple[int, ...]:
    """How many of the sorted `times` fall in each equal step from the first to the last."""
    if len(times) < 2 or times[0] == times[-1]:
        return ()
    span = times[-1] - times[0]
    counts = [0] * ACTIVITY_STEPS
    for time in times:
        step = int((time - times[0]) / span * ACTIVITY_STEPS)
        counts[min(step, ACTIVITY_STEPS - 1)] += 1
    return tuple(counts)
