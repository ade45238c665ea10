"""Which headlines a briefing shows: those of the highest news value that tell the reader something new."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, codes, members
from shluk.buckets import by_key
from shluk.stories.appraise.value import Valuation
from shluk.stories.briefing.records import News
from shluk.stories.describe.headlines import outliers_among
from shluk.stories.records import Line
from shluk.stories.sections import HARD_NEWS

# Only so many are rated, from the largest stories.
MOST_CANDIDATES = 2000
MOST_DEVELOPMENTS = 2
SIDE_SECTIONS = ("sport", "culture", "technology")
# What a headline counts for in the reader's first language, in another of theirs, and in any other.
LANGUAGE_WORTH = (1.0, 0.8, 0.15)
# Of the languages that are not the reader's, this one is the likeliest to be understood.
WIDELY_READ = "en"
# Events overtake their first reports, so a story's earliest line counts for this much of its latest.
EARLIEST_WORTH = 0.85
# What is left of the other lines of a story that is on the page.
SAME_STORY = 0.25
# Between these cosines, a headline goes from adding all that it says to another to adding nothing.
UNRELATED, REPEATING = 0.2, 0.7
# A further development is at least so close to its item's first line, and has so much value left.
LEAST_COSINE_TO_HEAD = 0.15
LEAST_DEVELOPMENT = 0.015
# Soft news is an item like any other if it has this value even so, or this share of all articles.
OVERWHELMING_VALUE = 0.4
OVERWHELMING_SHARE = 0.2
# Sources with less hard news than this were chosen for something else.
LEAST_HARD_SHARE = 0.15


class Choice(NamedTuple):
    # For each item, its first line and its further developments.
    items: list[list[Line]]
    also: list[Line]


def choose(news: News, langs: Sequence[str], top: int, any_section: bool) -> Choice:
    """With `any_section`, hard news is not preferred."""
    candidates = news.now.only(_candidates(news, langs))
    lines = candidates.lines
    if not lines:
        return Choice([], [])
    valuation = Valuation(candidates, news.now, news.before)
    worth = np.array([_language_worth(line, langs) for line in lines]) * _freshness(lines)
    is_readable = np.array([line.lang in langs for line in lines])
    as_hard = worth * valuation.values(as_hard_news=True)
    is_wanted = _wanted(lines, [news.now.lines[n] for n in news.passing]) | any_section
    is_side = np.isin([line.section for line in lines], SIDE_SECTIONS) & ~is_wanted
    as_soft = worth * valuation.values(as_hard_news=False) * is_side
    values = np.where(is_wanted, as_hard, as_soft * (as_soft >= OVERWHELMING_VALUE))
    items = _items(lines, values, valuation.directions, is_readable, top)
    shown = {lines[rows[0]].affair for rows in items}
    also = []
    for row in np.lexsort((-as_hard, ~is_readable)).tolist():
        line = lines[row]
        if is_side[row] and shown.isdisjoint([line.affair, line.section]):
            shown |= {line.affair, line.section}
            also.append(line)
    return Choice([[lines[row] for row in rows] for rows in items], also)


def best_to_read(lines: Sequence[Line], langs: Sequence[str]) -> Line:
    """Of one story's lines."""
    sound = (lines[position] for position in _sound(lines, range(len(lines))))
    return max(sound, key=lambda line: (-language_rank(line, langs), line.member.merit))


def language_rank(line: Line, langs: Sequence[str]) -> int:
    """From 0 for the reader's first. Any that is not theirs has at least `len(langs)`."""
    wanted = [*langs, WIDELY_READ]
    return wanted.index(line.lang) if line.lang in wanted else len(wanted)


def _freshness(lines: Sequence[Line]) -> Array:
    result = np.ones(len(lines))
    for rows in members(codes(line.story for line in lines)):
        result[rows] = np.linspace(1, EARLIEST_WORTH, len(rows))[::-1]
    return result


def _language_worth(line: Line, langs: Sequence[str]) -> float:
    first, other, foreign = LANGUAGE_WORTH
    return foreign if line.lang not in langs else first if line.lang == langs[0] else other


def _sound(lines: Sequence[Line], story: Sequence[int]) -> list[int]:
    """The positions of one story's lines, without its outliers."""
    outliers = outliers_among([lines[position].member for position in story])
    return [position for position, is_out in zip(story, outliers, strict=True) if not is_out]


def _candidates(news: News, langs: Sequence[str]) -> list[int]:
    """Of each story, the positions of its lines in the reader's best language.

    Another language serves only an affair of which the reader's have nothing.
    """
    lines = news.now.lines
    by_story = by_key((lines[n].story, n) for n in news.passing)
    stories = [_sound(lines, positions) for positions in by_story.values()]
    readable = {lines[n].affair for story in stories for n in story if lines[n].lang in langs}
    of_readers, foreign = list[int](), list[int]()
    for positions in sorted(stories, key=len, reverse=True):
        best = min(language_rank(lines[n], langs) for n in positions)
        in_best = [n for n in positions if language_rank(lines[n], langs) == best]
        if best < len(langs):
            of_readers += in_best
        elif lines[positions[0]].affair not in readable:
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
    least = max(OVERWHELMING_SHARE * len(passing), 2 * max(hard.values()))
    return np.array([line.section in HARD_NEWS or soft[line.affair] >= least for line in lines])


def _items(
    lines: Sequence[Line], values: Array, directions: Array, is_readable: Array, top: int
) -> list[list[int]]:
    """Take the best line, lower those that say the same, and repeat. An affair makes one item."""
    left = values.astype(np.float64)
    affairs, stories = codes(line.affair for line in lines), codes(line.story for line in lines)
    items: dict[int, list[int]] = {}
    developments = 0
    while left.max() > 0:
        row = int(left.argmax())
        value, left[row] = left[row], 0
        item = items.get(affairs[row])
        if item is None:
            items[affairs[row]] = [row]
        elif (
            value >= LEAST_DEVELOPMENT
            and is_readable[row]
            and directions[row] @ directions[item[0]] >= LEAST_COSINE_TO_HEAD
        ):
            item.append(row)
            developments += 1
        else:
            continue
        # Never quite to nothing, since an affair of its own may still deserve a place.
        added = (REPEATING - directions @ directions[row]) / (REPEATING - UNRELATED)
        left *= np.clip(added, 0.001, 1) * np.where(stories == stories[row], SAME_STORY, 1)
        full = [affair for affair, rows in items.items() if len(rows) > MOST_DEVELOPMENTS]
        left[np.isin(affairs, list(items) if developments == top else full)] = 0
        if len(items) == top:
            left[~np.isin(affairs, list(items))] = 0
    return list(items.values())
