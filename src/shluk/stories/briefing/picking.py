"""From valued lines to items: take the best, lower those that say the same, and repeat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, codes
from shluk.stories.describe.headlines import FIGURE
from shluk.stories.records import Line

MOST_DEVELOPMENTS = 2
# Between these cosines, a headline goes from adding all that it says to another to adding nothing.
UNRELATED, REPEATING = 0.2, 0.7
# Some value is always left, since an affair of its own may still deserve a place.
LEAST_LEFT = 0.001
# What is left of the other lines of a story that is on the page.
SAME_STORY = 0.25
# A further development is at least so close to its item's first line, and has so much value left.
LEAST_COSINE_TO_HEAD = 0.15
LEAST_DEVELOPMENT = 0.01
# A later line of a story overtakes an earlier one if it has so much of that one's merit.
OVERTAKING_MERIT = 0.85


@dataclass(frozen=True)
class Picker:
    # In order of time, each with its unit vector and whether it is in a language of the reader's.
    lines: Sequence[Line]
    directions: Array
    is_readable: Array

    def items(self, values: Array, top: int) -> list[list[Line]]:
        """At most `top` items, of one affair each, with at most `top` further developments in all."""
        left = values.astype(np.float64)
        affairs = codes(line.affair for line in self.lines)
        stories = codes(line.story for line in self.lines)
        items: dict[int, list[int]] = {}
        developments = 0
        while left.max() > 0:
            best = int(left.argmax())
            row, value = self._with_latest_figure(best, left), left[best]
            left[[best, row]] = 0
            item = items.setdefault(affairs[row], [])
            if item and not (value >= LEAST_DEVELOPMENT and self._develops(row, item)):
                continue
            developments += bool(item)
            item.append(row)
            added = (REPEATING - self.directions @ self.directions[row]) / (REPEATING - UNRELATED)
            left *= np.clip(added, LEAST_LEFT, 1) * np.where(stories == stories[row], SAME_STORY, 1)
            full = [affair for affair, rows in items.items() if len(rows) > MOST_DEVELOPMENTS]
            left[np.isin(affairs, list(items) if developments == top else full)] = 0
            if len(items) == top:
                left[~np.isin(affairs, list(items))] = 0
        return [[self.lines[row] for row in rows] for rows in items.values()]

    def _develops(self, row: int, item: Sequence[int]) -> bool:
        is_related = self.directions[row] @ self.directions[item[0]] >= LEAST_COSINE_TO_HEAD
        is_stale = any(self._overtakes(shown, row) for shown in item)
        return bool(self.is_readable[row] and is_related and not is_stale)

    def _with_latest_figure(self, row: int, left: Array) -> int:
        """This line, or a later one that says much the same with a figure, such as a death toll."""
        alike = np.flatnonzero((self.directions @ self.directions[row] >= REPEATING) & (left > 0))
        later = (other for other in alike.tolist() if self._overtakes(other, row))
        return max(
            (other for other in later if FIGURE.search(self.lines[other].member.article.headline)),
            default=row,
        )

    def _overtakes(self, later: int, earlier: int) -> bool:
        one, other = self.lines[later], self.lines[earlier]
        is_as_good = one.member.merit >= OVERTAKING_MERIT * other.member.merit
        return later > earlier and one.story == other.story and is_as_good
