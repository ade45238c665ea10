"""Finding the `earlier` stories that a story follows from: recent ones on the same matter."""

from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from shluk.arrays import unit_rows
from shluk.library.records import StoryCentroid

LONGEST_GAP = timedelta(days=14)
SHORTEST_LEAD = timedelta(hours=12)
LEAST_COSINE = 0.6
MOST_PREDECESSORS = 2


def predecessors(
    stories: Sequence[StoryCentroid], candidates: Sequence[StoryCentroid], centred_already: bool
) -> dict[int, list[int]]:
    """By story, the numbers of its predecessors among `candidates`, the closest first."""
    if not candidates:
        return {}
    centres = np.stack([story.centre for story in stories], dtype=np.float32)
    others = np.stack([candidate.centre for candidate in candidates], dtype=np.float32)
    usual = 0 if centred_already else others.sum(axis=0) / (len(others) + 1)
    all_cosines = unit_rows(centres - usual) @ unit_rows(others - usual).T
    starts = np.array([candidate.start.timestamp() for candidate in candidates])
    ends = np.array([candidate.end.timestamp() for candidate in candidates])
    found = {}
    for story, cosines in zip(stories, all_cosines, strict=True):
        began_before = starts <= (story.start - SHORTEST_LEAD).timestamp()
        ended_lately = ends >= (story.start - LONGEST_GAP).timestamp()
        close = np.flatnonzero(began_before & ended_lately & (cosines > LEAST_COSINE))
        best = close[np.argsort(-cosines[close], kind="stable")[:MOST_PREDECESSORS]]
        found[story.number] = [candidates[position].number for position in best]
    return found
