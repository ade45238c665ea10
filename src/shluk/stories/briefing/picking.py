"""From valued lines to items: take the best, lower those that say the same, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, codes
from shluk.stories.describe.headlines import FIGURE
from shluk.stories.records import Line
from shluk.text.words import content_words

MOST_DEVELOPMENTS = 2
# Between these cosines, a headline goes from adding all that it says to another to adding nothing.
UNRELATED, REPEATING = 0.2, 0.75
# Some value is always left, since an affair of its own may still deserve a place.
LEAST_LEFT = 0.001
# What is left of the other lines of a story that is on the page.
SAME_STORY = 0.4
# A further development is at least so close to its item's first line, and has so much value left.
LEAST_COSINE_TO_HEAD = 0.15
LEAST_DEVELOPMENT = 0.007
# An affair that is on the page gets a further item for a line with so much value left, and merit.
LEAST_FURTHER_ITEM, LEAST_FURTHER_MERIT = 0.02, 0.5
# Values that differ by less than this factor say nothing of which line is better.
AS_GOOD = 0.92
# A line adds nothing if one on the page has more than this share of its words.
REPEATED_WORDS = 0.45
# A later line of a story overtakes an earlier one if it has so much of that one's merit.
OVERTAKING_MERIT = 0.85


@dataclass(frozen=True)
class Picker:
    # In order of time, each with its unit vector and whether it is in a language of the reader's.
    lines: Sequence[Line]
    directions: Array
    is_readable: Array
    # How close each is to the reports in other languages, which share its event but not its angle.
    typicality: Array

    def items(self, values: Array, top: int, developments: int) -> list[list[Line]]:
        """At most `top` items, with so many further developments in all."""
        left = values.astype(np.float64)
        stories = codes(line.story for line in self.lines)
        items: list[list[int]] = []
        while left.max() > 0:
            best = int(left.argmax())
            row, value = self._with_latest_figure(self._most_typical(best, left), left), left[best]
            left[[best, row]] = 0
            has_room_below = developments > 0 and value >= LEAST_DEVELOPMENT
            if len(items) == top and not has_room_below:
                break
            of_affair = [item for item in items if self._same_affair(item[0], row)]
            if any(self._makes_needless(shown, row) for item in of_affair for shown in item):
                continue
            if has_room_below and (item := self._developed_by(row, of_affair)):
                item.append(row)
                developments -= 1
            elif len(items) < top and (not of_affair or self._can_head(row, value)):
                items.append([row])
            else:
                continue
            added = (REPEATING - self.directions @ self.directions[row]) / (REPEATING - UNRELATED)
            left *= np.clip(added, LEAST_LEFT, 1) * np.where(stories == stories[row], SAME_STORY, 1)
        return [[self.lines[row] for row in item] for item in items]

    def _can_head(self, row: int, value: float) -> bool:
        """Whether this line deserves a further item of an affair that has one already."""
        return value >= LEAST_FURTHER_ITEM and self.lines[row].member.merit >= LEAST_FURTHER_MERIT

    def _same_affair(self, one: int, other: int) -> bool:
        return self.lines[one].affair == self.lines[other].affair

    def _developed_by(self, row: int, items: Sequence[list[int]]) -> list[int] | None:
        """The closest of these items that has room for this line, if any is close enough."""

        def cosine(item: list[int]) -> float:
            return float(self.directions[row] @ self.directions[item[0]])

        open_items = (item for item in items if len(item) <= MOST_DEVELOPMENTS)
        close = [item for item in open_items if cosine(item) >= LEAST_COSINE_TO_HEAD]
        return max(close, key=cosine) if close and self.is_readable[row] else None

    def _most_typical(self, row: int, left: Array) -> int:
        """Of the lines of its story that are about as good, the one that is most like other reports."""
        as_good = np.flatnonzero(left >= AS_GOOD * left[row]).tolist()
        rivals = (other for other in as_good if self.lines[other].story == self.lines[row].story)
        return max(rivals, key=lambda other: (self.typicality[other], left[other]))

    def _with_latest_figure(self, row: int, left: Array) -> int:
        """This line, or a later one that says much the same with a figure, such as a death toll."""
        alike = np.flatnonzero((self.directions @ self.directions[row] >= REPEATING) & (left > 0))
        later = (other for other in alike.tolist() if self._overtakes(other, row))
        return max(
            (other for other in later if FIGURE.search(self.lines[other].member.article.headline)),
            default=row,
        )

    def _makes_needless(self, shown: int, row: int) -> bool:
        """Whether a line on the page has overtaken this one, or has many of its words."""
        said, new = (_word_beginnings(self.lines[position]) for position in (shown, row))
        return self._overtakes(shown, row) or len(new & said) > REPEATED_WORDS * len(new)

    def _overtakes(self, later: int, earlier: int) -> bool:
        one, other = self.lines[later], self.lines[earlier]
        is_as_good = one.member.merit >= OVERTAKING_MERIT * other.member.merit
        return later > earlier and one.story == other.story and is_as_good


def _word_beginnings(line: Line) -> set[str]:
    return {word[:5].lower() for word in content_words(line.member.article.headline, line.lang)}
