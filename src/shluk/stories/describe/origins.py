"""The running affair that a new one has burst out of, as a mutiny does out of a war."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Self

import numpy as np

from shluk.arrays import Array
from shluk.stories.records import Affair, Story
from shluk.stories.sections import HARD_NEWS
from shluk.text.proper import shared_key
from shluk.text.words import words

LEAST_SIZE = 8
# The origin has stories that began so long before, and ended no longer ago than that.
SHORTEST_LEAD, LONGEST_GAP = timedelta(hours=6), timedelta(days=4)
# Of the nearest of those, so many must be this alike, and have a name of this share of the new affair.
NEAREST, LEAST_STORIES, LEAST_COSINE, NAME_SHARE = 12, 3, 0.42, 0.25


@dataclass(frozen=True)
class Earlier:
    """Stories of several articles: for each its unit centre, and its start and end in seconds."""

    centres: Array
    starts: Array
    ends: Array
    # Gives the stories at some of these positions.
    stories: Callable[[Sequence[int]], Sequence[Story]]

    @classmethod
    def of(
        cls,
        timed: Sequence[Any],
        centres: Array,
        stories: Callable[[Sequence[int]], Sequence[Story]],
    ) -> Self:
        """From anything with a `start` and an `end`."""
        starts = np.array([one.start.timestamp() for one in timed])
        return cls(centres, starts, np.array([one.end.timestamp() for one in timed]), stories)


def may_have_origin(affair: Affair) -> bool:
    """One match resembles another, and shares a team with it, without having grown out of it."""
    return affair.section in HARD_NEWS and affair.size >= LEAST_SIZE and affair.start is not None


def origin_of(affair: Affair, centres: Array, earlier: Earlier) -> str:
    """The id of that other affair, or nothing. `centres` are those of this one's stories."""
    if not affair.start or not len(earlier.starts):
        return ""
    centre = np.array([story.size for story in affair.stories], np.float32) @ centres
    began_before = earlier.starts <= (affair.start - SHORTEST_LEAD).timestamp()
    in_time = np.flatnonzero(
        began_before & (earlier.ends >= (affair.start - LONGEST_GAP).timestamp())
    )
    cosines = earlier.centres[in_time] @ (centre / np.linalg.norm(centre))
    nearest = np.argsort(-cosines, kind="stable")[:NEAREST]
    alike = earlier.stories(in_time[nearest[cosines[nearest] > LEAST_COSINE]].tolist())
    mentions = Counter[str]()
    for story in affair.stories:
        mentions.update(dict.fromkeys(_name_keys(story), story.size))
    main_names = {key for key, count in mentions.items() if count >= NAME_SHARE * affair.size}
    votes = Counter(story.affair for story in alike if main_names & _name_keys(story))
    return next((id_ for id_, count in votes.most_common(1) if count >= LEAST_STORIES), "")


def _name_keys(story: Story) -> set[str]:
    return {shared_key(words(name)[-1], story.title_lang) for name in story.names if words(name)}
