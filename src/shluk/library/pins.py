"""Where articles are shown, given the stories that the owner's corrections pin some of them to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from shluk.library.records import AffairCorrection, Assignment, Move


def corrected_moves(assignments: Iterable[Assignment], pins: Mapping[int, int]) -> list[Move]:
    """The moves that bring whole computed groups in line with `pins`, which go by article key."""
    groups = defaultdict(list)
    for assignment in assignments:
        groups[assignment.computed].append(assignment)
    return [
        Move(assignment.key, assignment.story, story)
        for group in groups.values()
        for assignment, story in zip(group, _corrected_stories(group, pins), strict=True)
        if story != assignment.story
    ]


def corrected_affair(story: int, computed: int, corrections: Iterable[AffairCorrection]) -> int:
    """The affair that a story is in, after these corrections have been made in order."""
    affair = computed
    for correction in corrections:
        if story in correction.stories or affair in correction.merged:
            affair = correction.affair
    return affair


def successors(moves: Iterable[Move]) -> dict[int, int]:
    """For each story that loses articles, the story that gets most of them."""
    targets: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for move in moves:
        if move.from_story is not None:
            targets[move.from_story][move.to_story] += 1
    return {story: counts.most_common(1)[0][0] for story, counts in targets.items()}


def _corrected_stories(group: Sequence[Assignment], pins: Mapping[int, int]) -> list[int]:
    """The story of each article of one group. One without a pin follows the nearest with one."""
    pinned = [position for position, article in enumerate(group) if article.key in pins]
    if not pinned:
        return [article.computed for article in group]
    vectors = np.stack([article.vector for article in group], dtype=np.float32)
    nearest = (vectors @ vectors[pinned].T).argmax(axis=1)
    return [
        pins.get(article.key, pins[group[pinned[closest]].key])
        for article, closest in zip(group, nearest, strict=True)
    ]
