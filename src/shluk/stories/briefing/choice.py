"""Which headlines a briefing shows: those of the highest news value that tell the reader something new."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array
from shluk.buckets import by_key
from shluk.stories.appraise.value import Valuation
from shluk.stories.briefing.picking import Picker
from shluk.stories.briefing.records import News
from shluk.stories.describe.headlines import outliers_among
from shluk.stories.records import Line
from shluk.stories.sections import HARD_NEWS

# Only so many are rated, from the largest stories.
MOST_CANDIDATES = 2000
SIDE_SECTIONS = ("sport", "culture", "technology")
# Against one in the reader's first language, a headline counts for so much in another of theirs, in a
# foreign one, and in a foreign one if only one publisher has its story.
SECOND_LANGUAGE, FOREIGN, LONE_FOREIGN = 0.8, 0.15, 0.0015
# Of the languages that are not the reader's, this one is the likeliest to be understood.
WIDELY_READ = "en"
# Soft news is an item like any other if it has this value even so, or this share of all articles.
OVERWHELMING_VALUE = 0.25
OVERWHELMING_SHARE = 0.2
# On a quiet day, even that share may be only a few reviews.
OVERWHELMING_ARTICLES = 15
# How much a line gains for the share of all articles that its affair has gained.
SURGE_WEIGHT = 5
# Sources with less hard news than this were chosen for something else.
LEAST_HARD_SHARE = 0.15


class Choice(NamedTuple):
    # For each item, its first line and its further developments.
    items: list[list[Line]]
    also: list[Line]


def choose(
    news: News, langs: Sequence[str], top: int, developments: int, any_section: bool
) -> Choice:
    """With `any_section`, hard news is not preferred."""
    candidates = news.now.only(_candidates(news, langs))
    lines = candidates.lines
    if not lines:
        return Choice([], [])
    valuation = Valuation(candidates, news.now, news.before)
    worth = _language_worth(lines, news, langs)
    is_readable = np.array([line.lang in langs for line in lines])
    as_hard = worth * valuation.values(as_hard_news=True)
    is_wanted = _wanted(lines, [news.now.lines[n] for n in news.passing]) | any_section
    is_side = np.isin([line.section for line in lines], SIDE_SECTIONS) & ~is_wanted
    as_soft = worth * valuation.values(as_hard_news=False) * is_side
    values = np.where(is_wanted, as_hard, as_soft * (as_soft >= OVERWHELMING_VALUE))
    picker = Picker(lines, valuation.directions, is_readable, valuation.features["abroad.top10"])
    items = picker.items(values * _surges(lines, news), top, developments)
    # The reader's languages come first here, since any of these lines would do.
    ranked = np.lexsort((-as_hard, ~is_readable)).tolist()
    side = (lines[row] for row in ranked if is_side[row] and valuation.is_sure_of_section(row))
    shown = {line.affair for links in items for line in links if line.section in SIDE_SECTIONS}
    return Choice(items, _one_of_each_section(side, shown))


def _surges(lines: Sequence[Line], news: News) -> Array:
    """A factor for each line, by its affair's growth. Of several main events, the biggest should lead."""
    now, before = (Counter(line.affair for line in pool.lines) for pool in (news.now, news.before))
    gains = np.array([now[line.affair] - before[line.affair] / 2 for line in lines])
    return 1 + SURGE_WEIGHT * np.maximum(gains, 0) / now.total()


def _one_of_each_section(lines: Iterable[Line], shown_affairs: set[str]) -> list[Line]:
    by_section: dict[str, Line] = {}
    for line in lines:
        if line.section not in by_section and line.affair not in shown_affairs:
            by_section[line.section] = line
            shown_affairs = shown_affairs | {line.affair}
    return list(by_section.values())


def best_to_read(lines: Sequence[Line], langs: Sequence[str]) -> Line:
    """Of one story's lines."""
    sound = (lines[position] for position in sound_positions(lines, range(len(lines))))
    return max(sound, key=lambda line: (-language_rank(line, langs), line.member.merit))


def language_rank(line: Line, langs: Sequence[str]) -> int:
    """From 0 for the reader's first. Any that is not theirs has at least `len(langs)`."""
    wanted = [*langs, WIDELY_READ]
    return wanted.index(line.lang) if line.lang in wanted else len(wanted)


def _language_worth(lines: Sequence[Line], news: News, langs: Sequence[str]) -> Array:
    carried = {(line.story, line.publisher) for line in news.now.lines}
    publishers = Counter(story for story, _ in carried)

    def worth(line: Line) -> float:
        if line.lang in langs:
            return 1 if line.lang == langs[0] else SECOND_LANGUAGE
        return FOREIGN if publishers[line.story] > 1 else LONE_FOREIGN

    return np.array(list(map(worth, lines)))


def sound_positions(lines: Sequence[Line], story: Sequence[int]) -> list[int]:
    """The positions of one story's lines, without its outliers."""
    outliers = outliers_among([lines[position].member for position in story])
    return [position for position, is_out in zip(story, outliers, strict=True) if not is_out]


def _candidates(news: News, langs: Sequence[str]) -> list[int]:
    """Of each story, the positions of its lines in the reader's best language.

    Another language serves only an affair of which the reader's have nothing.
    """
    lines = news.now.lines
    by_story = by_key((lines[n].story, n) for n in news.passing if lines[n].member.article.content)
    stories = [sound_positions(lines, positions) for positions in by_story.values()]

    def matter(position: int) -> tuple[str, bool]:
        # A report of sport in their language does not tell readers of a crime that is grouped with it.
        return lines[position].affair, lines[position].section in HARD_NEWS

    readable = {matter(n) for story in stories for n in story if lines[n].lang in langs}
    of_readers, foreign = list[int](), list[int]()
    for positions in sorted(stories, key=len, reverse=True):
        best = min(language_rank(lines[n], langs) for n in positions)
        in_best = [n for n in positions if language_rank(lines[n], langs) == best]
        if best < len(langs):
            of_readers += in_best
        elif matter(positions[0]) not in readable:
            foreign += in_best
    return sorted(of_readers[:MOST_CANDIDATES] + foreign[: MOST_CANDIDATES // 10])


def _wanted(lines: Sequence[Line], passing: Sequence[Line]) -> Array:
    """Which lines count as hard news."""
    hard = Counter(line.affair for line in passing if line.section in HARD_NEWS)
    soft = Counter(line.affair for line in passing if line.section in SIDE_SECTIONS)
    if not hard and not soft:
        return np.ones(len(lines), dtype=bool)
    if hard.total() < LEAST_HARD_SHARE * len(passing):
        return np.array([line.section != "lifestyle" for line in lines])
    least = max(OVERWHELMING_SHARE * len(passing), OVERWHELMING_ARTICLES, 2 * max(hard.values()))
    return np.array([line.section in HARD_NEWS or soft[line.affair] >= least for line in lines])
