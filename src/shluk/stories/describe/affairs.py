"""From stories to affairs: their names, coverage and rank."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from shluk.buckets import by_key
from shluk.stories.describe.ranking import ranked
from shluk.stories.describe.story import ranked_counts
from shluk.stories.records import Affair, Coverage, Story

LATEST = datetime.max.replace(tzinfo=UTC)


def ranked_affairs(stories: Iterable[Story]) -> list[Affair]:
    """The affairs that these stories name, in rank order."""
    by_affair = by_key((story.affair, story) for story in stories)
    return ranked(map(affair_of, by_affair.values()))


def affair_of(stories: Sequence[Story]) -> Affair:
    """The affair of these stories, all of which name it."""
    counts = _summed(story.languages.counts for story in stories)
    sizes_by_section = _summed({story.section: story.size} for story in stories)
    silent = _silent_on_all(stories)
    absent = (name for story in stories for name in story.languages.absent if name not in counts)
    return Affair(
        id=stories[0].affair,
        title=stories[0].affair_title,
        title_lang=stories[0].affair_title_lang,
        stories=in_time_order(stories),
        story_count=len(stories),
        size=sum(story.size for story in stories),
        start=min((story.start for story in stories if story.start), default=None),
        end=max((story.end for story in stories if story.end), default=None),
        languages=Coverage(
            counts,
            silent=tuple(silent),
            unknown=tuple(sorted(set(absent) - set(silent))),
            chances=silent,
        ),
        publishers=_summed(story.publishers for story in stories),
        section=next(iter(sizes_by_section)),
    )


def in_time_order(stories: Iterable[Story]) -> tuple[Story, ...]:
    return tuple(sorted(stories, key=lambda story: (story.start or LATEST, story.title)))


def _silent_on_all(stories: Sequence[Story]) -> dict[str, float]:
    """The languages that are silent on every story, with the chance of that."""
    chances = dict(stories[0].languages.chances)
    for story in stories[1:]:
        of_story = story.languages.chances
        chances = {
            lang: chance * of_story[lang] for lang, chance in chances.items() if lang in of_story
        }
    return chances


def _summed(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
    total = Counter[str]()
    for part in counts:
        total.update(part)
    return ranked_counts(total)
