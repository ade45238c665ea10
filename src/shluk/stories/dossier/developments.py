"""A dossier's developments: take the headline of the highest news value, lower its like, and repeat.

The lowering fades within a day, since the same words then tell a new event: another quake, another strike.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from shluk.arrays import Array, codes, unit_rows
from shluk.buckets import by_key
from shluk.stories.appraise.stated import is_stated_opinion
from shluk.stories.appraise.value import MOST_NEIGHBOURS, Pool, Valuation, directions_of
from shluk.stories.briefing.choice import language_rank, sound_positions
from shluk.stories.group.batch import publication_hours
from shluk.stories.records import Line
from shluk.text.words import words

# Between these cosines, a headline goes from adding all that it says to another to adding nothing.
UNRELATED, REPEATING = 0.4, 0.85
LEAST_ADDED = 0.001
# What is left of the other lines of a development's story.
SAME_STORY = 0.3
FADING_HOURS = 12
# Among articles that have only their day, one this close to a development of its story repeats it.
DAY_REPEAT_COSINE = 0.75
# A further development has so much left to add, so much merit, and this share of the best one's value.
LEAST_NEW, LEAST_MERIT, LEAST_VALUE = 0.35, 0.5, 0.03
# Against one in the reader's first language, a headline counts for so much in another of theirs, in
# the most widely read one, and in any other.
SECOND_LANGUAGE, WIDELY_READ, FOREIGN = 0.8, 0.2, 0.15
# A foreign headline this close to a development of its day in their languages is left out.
FOREIGN_REPEAT_COSINE = 0.35
# A headline gains by those that take it up, and loses by those that it only follows, to these powers.
TAKEN_UP_POWER, FOLLOWING_POWER = 0.35, 0.15
ECHO_COSINE = 0.4
# Both counts start from this, so that a few say little.
ECHO_PRIOR = 3
RIVALS_FOR_MAIN = 8
# Headlines that begin with the same words in so many stories are a series. It counts for so much, once.
SERIES_WORDS, LEAST_SERIES, ROUTINE = 8, 3, 0.3
# Only so many of a day are rated, from its largest stories.
MOST_CANDIDATES = 600
# One headline has its own angle, so an event lies between it and so many of the nearest of its time.
NEAREST, NEAREST_COSINE = 6, 0.45
# A report is so close to the event within so many hours: in the development's story, and outside that.
STORY_COSINE, STORY_HOURS = 0.45, 24
REPORT_COSINE, REPORT_HOURS = 0.64, 18
# A report that stands for its language is this close, or this surely in the story, or the best of so many.
VERSION_COSINE, VERSION_SCORE, MANY_REPORTS = 0.68, 0.6, 4
# An article this close within so many hours may tell the event in other words: Venice for Mestre.
DOUBT_COSINE, DOUBT_HOURS = 0.18, 24


class Event(NamedTuple):
    line: Line
    reports: list[Line]
    # By language, the best of those.
    versions: dict[str, Line]
    # The languages that have a report, or something near one.
    touched_by: set[str]


class Timeline:
    """Finds the events among distinct texts on one subject, which come in order of time."""

    def __init__(self, pool: Pool, langs: Sequence[str]) -> None:
        self._pool, self._lines, self._langs = pool, pool.lines, langs
        (self._directions,) = directions_of([pool], one_subject=True)
        self._hours = np.nan_to_num(
            publication_hours([line.member.article for line in self._lines])
        )
        self._has_only_day = np.array([line.member.article.has_only_day for line in self._lines])
        self._series = codes(map(_series_of, self._lines))
        self._stories = codes(line.story for line in self._lines)
        self._lang_codes = codes(line.lang for line in self._lines)
        self._scores = np.array([line.member.score for line in self._lines])
        self._merits = np.array([line.member.merit for line in self._lines])

    def events(self, top: int) -> list[Event]:
        """At most so many, in order of time."""
        rows = sorted(self._pick(top))
        cosines = list(map(self._cosines_to_event, rows))
        fits = np.array(list(map(self._fit_as_report, rows, cosines)))
        fits[range(len(rows)), rows] = np.inf
        owners = np.where(fits.max(axis=0) > 0, fits.argmax(axis=0), -1)
        # What several languages have told as an event of its own is hardly another telling of this one.
        shared = [
            n
            for n in range(len(rows))
            if len({line.lang for line in self._lines_at(owners == n)}) > 1
        ]
        is_settled = np.isin(owners, shared)
        return [self._event(row, cosines[n], owners == n, is_settled) for n, row in enumerate(rows)]

    def main_line(self) -> Line:
        """Of the leading developments, the one that is nearest to the middle of the matter."""
        rows, middle = self._pick(RIVALS_FOR_MAIN), self._directions.mean(axis=0)
        readable = [row for row in rows if self._lines[row].lang in self._langs] or rows
        return self._lines[max(readable, key=lambda row: self._directions[row] @ middle)]

    def _pick(self, top: int) -> list[int]:
        values = self._values()
        is_worthy = (values >= LEAST_VALUE * values.max()) & (self._merits >= LEAST_MERIT)
        for row in np.flatnonzero(is_worthy).tolist():
            is_worthy[row] = not is_stated_opinion(self._lines[row].member.article)
        is_routine = self._is_routine()
        worth = values * [self._language_worth(line) for line in self._lines]
        worth *= np.where(is_routine, ROUTINE, 1)
        new = is_worthy.astype(np.float64) if is_worthy.any() else 1.0 * (worth == worth.max())
        is_foreign = np.array([line.lang not in self._langs for line in self._lines])
        if (is_worthy & ~is_foreign).any():
            new[is_foreign & ~self._adds_abroad(is_worthy & ~is_foreign)] = 0
        taken: list[int] = []
        while len(taken) < top and new.max() >= LEAST_NEW:
            row = int(np.where(new >= LEAST_NEW, worth * new, -1).argmax())
            taken.append(row)
            added = np.clip(
                (REPEATING - self._cosines(row)) / (REPEATING - UNRELATED), LEAST_ADDED, 1
            )
            added *= np.where(self._stories == self._stories[row], SAME_STORY, 1)
            new *= added ** self._nearness_in_time(row)
            # A paper that has only its day mostly tells the day before, so there a repeat does not fade.
            is_repeat = (self._stories == self._stories[row]) & (
                self._cosines_to_event(row) >= DAY_REPEAT_COSINE
            )
            new[is_repeat & self._has_only_day] = 0
            new[row] = 0
            new[is_routine & (self._series == self._series[row])] = 0
            if not is_foreign[row]:
                is_close = self._cosines_to_event(row) >= FOREIGN_REPEAT_COSINE
                new[is_foreign & is_close & (self._hours_from(row) <= STORY_HOURS)] = 0
        return taken

    def _is_routine(self) -> Array:
        """Which lines have a headline that their publisher gives to story after story."""
        series, _ = np.unique(np.c_[self._series, self._stories], axis=0).T
        return np.bincount(series)[self._series] >= LEAST_SERIES

    def _adds_abroad(self, is_readable: Array) -> Array:
        """Which lines lie in a story of several articles, on a day when it has no readable one."""
        story_days = codes(zip(self._stories.tolist(), (self._hours // 24).tolist(), strict=True))
        is_lone = np.bincount(self._stories)[self._stories] == 1
        return ~is_lone & ~np.isin(story_days, story_days[is_readable])

    def _values(self) -> Array:
        """Each day is rated as its briefing would be."""
        values = np.zeros(len(self._lines))
        days = by_key((int(hour // 24), row) for row, hour in enumerate(self._hours))
        for day, rows in days.items():
            candidates, earlier = self._candidates(rows), days.get(day - 1, [])
            now, before = self._pool.only(rows), self._pool.only(earlier)
            valuation = Valuation(self._pool.only(candidates), now, before, one_subject=True)
            around = [*earlier, *rows, *days.get(day + 1, [])]
            values[candidates] = valuation.values(as_hard_news=True) * self._onset(
                candidates, around
            )
        return values

    def _onset(self, rows: Sequence[int], around: Sequence[int]) -> Array:
        """A factor for each. A briefing wants the latest word on an event, but a timeline its beginning."""
        others = around[:: len(around) // MOST_NEIGHBOURS + 1]
        is_alike = self._directions[rows] @ self._directions[others].T >= ECHO_COSINE
        later_by = self._hours[others] - self._hours[rows][:, None]
        is_alike &= np.abs(later_by) <= STORY_HOURS
        after, before = ((is_alike & side).sum(axis=1) for side in (later_by > 0, later_by < 0))
        return (ECHO_PRIOR + after) ** TAKEN_UP_POWER / (ECHO_PRIOR + before) ** FOLLOWING_POWER

    def _candidates(self, rows: Sequence[int]) -> list[int]:
        stories = sorted(by_key((self._stories[row], row) for row in rows).values(), key=len)
        sound = [row for story in reversed(stories) for row in sound_positions(self._lines, story)]
        sound.sort(key=lambda row: self._lines[row].lang not in self._langs)
        return sorted(sound[:MOST_CANDIDATES])

    def _language_worth(self, line: Line) -> float:
        rank = language_rank(line, self._langs)
        if rank < len(self._langs):
            return SECOND_LANGUAGE if rank else 1
        return WIDELY_READ if rank == len(self._langs) else FOREIGN

    def _cosines_to_event(self, row: int) -> Array:
        cosines = self._cosines(row) * (self._hours_from(row) <= REPORT_HOURS)
        nearest = np.argsort(-cosines, kind="stable")[:NEAREST]
        weights = cosines[nearest] ** 2 * (cosines[nearest] >= NEAREST_COSINE)
        return self._directions @ unit_rows((weights @ self._directions[nearest])[None])[0]

    def _fit_as_report(self, row: int, cosines: Array) -> Array:
        """How well each article passes for a report of this one's event, from 0 for not at all."""
        hours, in_story = self._hours_from(row), self._stories == self._stories[row]
        passes = in_story & (cosines >= STORY_COSINE) & (hours <= STORY_HOURS)
        passes |= (cosines >= REPORT_COSINE) & (hours <= REPORT_HOURS)
        return passes * (cosines + (in_story + self._nearness_in_time(row)) / 4)

    def _event(self, row: int, cosines: Array, is_report: Array, is_settled: Array) -> Event:
        is_near = (cosines >= DOUBT_COSINE) & (self._hours_from(row) <= DOUBT_HOURS)
        in_doubt = is_near & (~is_settled | (cosines >= REPORT_COSINE))
        is_one_of_many = np.bincount(self._lang_codes, is_report)[self._lang_codes] >= MANY_REPORTS
        is_sure = (self._stories == self._stories[row]) & (self._scores >= VERSION_SCORE)
        fitting = np.flatnonzero(
            is_report & ((cosines >= VERSION_COSINE) | is_sure | is_one_of_many)
        )
        ranked = fitting[np.argsort(cosines[fitting] * self._merits[fitting], kind="stable")]
        return Event(
            self._lines[row],
            self._lines_at(is_report),
            versions={self._lines[n].lang: self._lines[n] for n in (*ranked.tolist(), row)},
            touched_by={line.lang for line in self._lines_at(is_report | in_doubt)},
        )

    def _lines_at(self, is_wanted: Array) -> list[Line]:
        return [self._lines[n] for n in np.flatnonzero(is_wanted).tolist()]

    def _cosines(self, row: int) -> Array:
        return self._directions @ self._directions[row]

    def _hours_from(self, row: int) -> Array:
        return np.abs(self._hours - self._hours[row])

    def _nearness_in_time(self, row: int) -> Array:
        return 0.5 ** ((self._hours_from(row) / FADING_HOURS) ** 2)


def _series_of(line: Line) -> tuple[str, ...]:
    """The same for "Weekly figures, update 21" and "Weekly figures, update 22"."""
    return (line.publisher, *words(line.member.article.headline.lower())[:SERIES_WORDS])
