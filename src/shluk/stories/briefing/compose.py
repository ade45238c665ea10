"""From the news of a period to its briefing, for a single run and a library alike."""

from collections.abc import Sequence
from dataclasses import replace

from shluk.buckets import by_key
from shluk.errors import UsageError
from shluk.stories.briefing.choice import best_to_read, choose
from shluk.stories.briefing.labels import label_of
from shluk.stories.briefing.records import BlindSpot, Briefing, BriefItem, News, Volumes, Watched
from shluk.stories.briefing.trends import activity_of, share_of, trend_of
from shluk.stories.describe.blind_spots import BIG_STORY, silent_on, surprising_blind_spots
from shluk.stories.describe.candidates import Candidate
from shluk.stories.describe.publishers import Publishers
from shluk.stories.describe.ranking import ranked
from shluk.stories.describe.story import describe, ranked_counts
from shluk.stories.filters import Selection
from shluk.stories.records import Line, Story
from shluk.stories.sections import HARD_NEWS
from shluk.text.zones import chosen_zone

ITEMS = 10
MOST_ITEMS = 200
BLIND_SPOTS = 2
# With less, a blind spot's headline is a comment or a teaser, and would not say what was missed.
LEAST_MERIT = 0.5
WATCHED_LINES = 3


def check_top(top: int) -> None:
    if not 1 <= top <= MOST_ITEMS:
        raise UsageError(f"A briefing has from 1 to {MOST_ITEMS} items, not {top}.")


def compose(
    news: News, volumes: Volumes, langs: Sequence[str], top: int, any_section: bool
) -> Briefing:
    """With `any_section`, hard news is not preferred."""
    missed = _blind_spots(news, langs, any_section)
    # The room that blind spots leave goes to developments, so that the page keeps its length.
    choice = choose(news, langs, top, top + max(BLIND_SPOTS - len(missed), 0), any_section)
    items = _items([*choice.items, *([line] for line in choice.also)], news)
    # Blind spots that are not on the page yet come first. Any other has the line that it has there.
    shown = {line.story: line for links in choice.items for line in reversed(links)}
    missed = sorted(missed, key=lambda spot: spot.story.id in shown)[:BLIND_SPOTS]
    return Briefing(
        news.period,
        volumes,
        tuple(langs),
        zone=chosen_zone(),
        items=tuple(items[: len(choice.items)]),
        also=tuple(items[len(choice.items) :]),
        blind_spots=tuple(
            replace(spot, link=shown.get(spot.story.id, spot.link)) for spot in missed
        ),
    )


def watched(name: str, hits: Sequence[Line], langs: Sequence[str]) -> Watched:
    """A line for each of the stories with the most hits, those that the reader can read first."""
    stories = sorted(by_key((line.story, line) for line in hits).values(), key=len, reverse=True)
    best = [best_to_read(lines, langs) for lines in stories]
    best.sort(key=lambda line: line.lang not in langs)
    return Watched(name, len(hits), tuple(best[:WATCHED_LINES]))


def _items(chosen: Sequence[Sequence[Line]], news: News) -> list[BriefItem]:
    """An affair's first item counts the whole affair, and any further one only its own stories."""
    now, before = (
        by_key((line.affair, line) for line in pool.lines) for pool in (news.now, news.before)
    )
    items: list[BriefItem] = []
    for links in chosen:
        head, stories = links[0], {line.story for line in links}
        both = before.get(head.affair, []), now[head.affair]
        is_further = any(item.affair == head.affair for item in items)
        label = news.owners_names.get(head.affair) or news.owners_names.get(head.story)
        label = label or label_of(head, [*both[0], *both[1]], must_bear_out=is_further)
        if is_further:
            counted = {line.story for item in items for line in item.links}
            stories = (stories - counted) or {head.story}
            earlier, current = ([line for line in lines if line.story in stories] for lines in both)
            older = sum(news.older.get(story, 0) for story in stories)
        else:
            (earlier, current), older = both, news.older.get(head.affair, 0)
        items.append(_item(links, label, current, earlier, older, news))
    return items


def _item(
    links: Sequence[Line],
    label: str,
    now: Sequence[Line],
    before: Sequence[Line],
    older: int,
    news: News,
) -> BriefItem:
    head, earlier = links[0], by_key((line.story, line) for line in before)
    trends = {
        story: trend_of(lines, earlier.get(story, []), news.older.get(story, 0))
        for story, lines in by_key((line.story, line) for line in now).items()
    }
    shown = {line.story: trends[line.story] for line in links if line.story in trends}
    alike = [head, *(line for line in now if line.story in shown and line.lang == head.lang)]
    return BriefItem(
        links=tuple(links),
        label=label,
        trend=trend_of(now, before, older),
        story_trends=shown,
        languages=ranked_counts(line.lang for line in now),
        story_count=len(trends),
        new_story_count=sum(trend.status == "new" for trend in trends.values()),
        latest=max(alike, key=lambda line: (not line.member.copy_of, line.order)),
        activity=activity_of([*before, *now], news.period),
        invented=any(line.member.article.invented for line in now),
    )


def _blind_spots(news: News, langs: Sequence[str], any_section: bool) -> list[BlindSpot]:
    """Among the stories that were big in the period itself, the most surprising first."""
    by_story = by_key((line.story, line) for line in news.now.lines)
    passing = (news.now.lines[position] for position in news.passing)
    wanted = by_key(
        (line.story, line) for line in passing if any_section or line.section in HARD_NEWS
    )
    big = [story for story in sorted(wanted) if share_of(by_story[story]).publishers >= BIG_STORY]
    so_far = Selection(until=news.period.end if news.period.is_closed else None)
    stories = [_as_it_was(story, so_far, news, langs) for story in news.stories(big)]
    # A language that has other stories of the affair has most likely told this one too, in other words.
    covered = {(line.affair, line.lang) for line in news.now.lines}
    spots = (
        BlindSpot(story, best_to_read(wanted[story.id], langs))
        for story in surprising_blind_spots(ranked(stories), len(stories))
        if covered.isdisjoint((story.affair, lang) for lang in story.languages.surprising)
    )
    return [spot for spot in spots if spot.link.member.merit >= LEAST_MERIT]


def _as_it_was(story: Story, so_far: Selection, news: News, langs: Sequence[str]) -> Story:
    """The story without its articles from after that time."""
    if so_far.covers(story.end):
        return story
    members = [member for member in story.members if so_far.has(member.article)]
    candidates = (Candidate(m.article, m.score, m.merit, story.section) for m in members)
    names = {member.article.source: member.publisher for member in members}
    earlier = describe(story.id, candidates, langs, Publishers([], names))
    # Whoever may have had it elsewhere was not silent then either.
    in_doubt = {*story.languages.absent, *story.groups.absent} - {*silent_on(story)}
    earlier = news.silence.added_to(earlier, twins=(), likely=(), pruned=in_doubt)
    return replace(earlier, affair=story.affair, invented=story.invented)
