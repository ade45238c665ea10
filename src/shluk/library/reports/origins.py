"""The affair that one of a library's has burst out of. Found on reading, it follows every correction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shluk.library.store import stories
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.origins import LONGEST_GAP, Earlier, may_have_origin, origin_of
from shluk.stories.records import Affair, Story, id_of_affair, number_of


def find_origin(file: LibraryFile, affair: Affair) -> str:
    """Its id, or nothing. `affair` has all its stories."""
    if not affair.start or not may_have_origin(affair):
        return ""
    before = stories.story_centroids(file, affair.start - LONGEST_GAP, affair.start)

    def stories_at(positions: Sequence[int]) -> list[Story]:
        numbers = [before[position].number for position in positions]
        found = {one.number: one for one in stories.with_numbers(file, numbers)}
        return [replace(found[n].story, affair=id_of_affair(found[n].affair)) for n in numbers]

    earlier = Earlier.of(before, np.array([one.centre for one in before], np.float32), stories_at)
    centre_of = stories.centres(file, [number_of(story.id) for story in affair.stories])
    own = np.array([centre_of[number_of(story.id)] for story in affair.stories], np.float32)
    return origin_of(affair, own, earlier)
