"""Which cluster each article gets once all recent ones have been grouped. Nothing is written here."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from typing import NamedTuple

from shluk.arrays import Array
from shluk.buckets import by_key
from shluk.library.grouping.clock import QUIET
from shluk.library.records import GroupedArticle, Placement
from shluk.stories.group.evidence import MOST_RELATED, MOST_TWINS
from shluk.stories.group.strategies import Grouping
from shluk.stories.read.spans import Span, merged_spans
from shluk.stories.records import Article

# Older articles than this still attract new ones, but no longer move themselves.
RECONSIDERED = timedelta(hours=48)
# How many of the undated articles that came last take part.
MOST_UNDATED = 3000


@dataclass(frozen=True)
class Regrouping:
    placements: list[Placement]
    # The keys of the articles that have arrived, or have another story or nearest article.
    changed: list[int]
    new_stories: range
    # By story, those that came close but were kept apart.
    related: dict[int, list[int]]
    twins: dict[int, list[int]]
    likely_twins: dict[int, list[int]]


class Numbering(NamedTuple):
    # By position.
    numbers: dict[int, int]
    new: range


def in_order(context: Iterable[GroupedArticle]) -> list[GroupedArticle]:
    return sorted(context, key=lambda stored: (stored.article.order, stored.article.id))


def spans_around(arrived: Iterable[Article], clock: datetime | None) -> tuple[Span, ...]:
    """The times from which a stored article could share an open story with one of these."""
    dates = filter(None, {article.date or clock for article in arrived})
    return merged_spans((date - QUIET, date + QUIET) for date in dates)


def place_all(
    context: Sequence[GroupedArticle],
    grouping: Grouping,
    arrived: Set[int],
    earlier_clock: datetime | None,
    next_number: int,
) -> Regrouping:
    """The cluster for each article of `context` that may still move.

    `grouping` is of all of `context`. New clusters are numbered from `next_number` up.
    """
    movable = [
        position
        for position, stored in enumerate(context)
        if stored.key in arrived or not _is_fixed(stored.article, earlier_clock)
    ]
    labels = grouping.labels.tolist()
    carried = carried_numbers(_voting(context, movable), labels)
    stories = numbering(carried, labels, movable, next_number)
    return regrouping_from(context, grouping, arrived, stories)


def _voting(context: Sequence[GroupedArticle], movable: Sequence[int]) -> list[int | None]:
    """Each article's cluster, if it has a say in which group inherits that.

    A cluster stays with its articles that cannot move, or they would be joined to whatever came later.
    """
    moving = set(movable)
    anchored = {stored.computed for n, stored in enumerate(context) if n not in moving}
    return [
        None if n in moving and stored.computed in anchored else stored.computed
        for n, stored in enumerate(context)
    ]


def regrouping_from(
    context: Sequence[GroupedArticle],
    grouping: Grouping,
    arrived: Set[int],
    stories: Numbering,
) -> Regrouping:
    """What to store for the articles that have these numbers."""
    placements, changed = [], []
    for position in stories.numbers:
        stored, nearest = context[position], grouping.nearest[position]
        placement = Placement(
            key=stored.key,
            computed=stories.numbers[position],
            nearest_id=context[nearest].article.id if nearest >= 0 else "",
            score=float(grouping.confidence[position]),
        )
        placements.append(placement)
        if stored.key in arrived or _differs(stored, placement):
            changed.append(stored.key)

    story_at = [stories.numbers.get(n, stored.computed) for n, stored in enumerate(context)]
    no_twins: dict[int, list[int]] = {story: [] for story in stories.numbers.values()}
    return Regrouping(
        placements,
        changed,
        new_stories=stories.new,
        related=_linked(story_at, grouping.related, MOST_RELATED),
        twins=no_twins | _linked(story_at, grouping.twins, MOST_TWINS),
        likely_twins=no_twins | _linked(story_at, grouping.likely_twins, MOST_TWINS),
    )


def numbering(
    known: Mapping[int, int], labels: Sequence[int], positions: Sequence[int], first_free: int
) -> Numbering:
    """For the articles at `positions`, the `known` number of their group, or else a new one."""
    unknown = dict.fromkeys(labels[n] for n in positions if labels[n] not in known)
    number_of = {**known, **dict(zip(unknown, count(first_free)))}
    numbers = {position: number_of[labels[position]] for position in positions}
    return Numbering(numbers, range(first_free, first_free + len(unknown)))


def carried_numbers(previous: Sequence[int | None], groups: Sequence[int]) -> dict[int, int]:
    """The old cluster's number that each new group inherits. A group that is left out is a new one.

    The largest overlaps choose first: the larger part of a split keeps the number, and so does the
    larger side of a merge, or between equals the older.
    """
    overlaps = Counter(
        (old, new) for old, new in zip(previous, groups, strict=True) if old is not None
    )
    return in_turn(
        (new, old) for old, new in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair))
    )


def in_turn(wishes: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Of these pairs of a group and a number, each of which neither is taken by an earlier one."""
    number_of, used = dict[int, int](), set[int]()
    for group, number in wishes:
        if group not in number_of and number not in used:
            number_of[group] = number
            used.add(number)
    return number_of


def _is_fixed(article: Article, clock: datetime | None) -> bool:
    return bool(clock and article.date and article.date < clock - RECONSIDERED)


def _differs(stored: GroupedArticle, new: Placement) -> bool:
    return (stored.computed, stored.nearest_id) != (new.computed, new.nearest_id)


def _linked(stories: Sequence[int | None], pairs: Array, most: int) -> dict[int, list[int]]:
    """By story, the stories of the articles that its own are paired with."""
    paired = ((stories[one], stories[other]) for one, other in pairs.tolist())
    linked = by_key((story, other) for story, other in paired if story and other and story != other)
    return {story: others[:most] for story, others in linked.items()}
