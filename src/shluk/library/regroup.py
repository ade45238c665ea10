"""What should change when new articles are grouped with recent ones. Nothing is written here."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta

from shluk.library.clock import QUIET
from shluk.library.records import GroupedArticle, Placement
from shluk.stories.group.evidence import MOST_RELATED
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


def spans_around(arrived: Iterable[Article], clock: datetime | None) -> tuple[Span, ...]:
    """The times from which a stored article could share an open story with one of these."""
    dates = filter(None, {article.date or clock for article in arrived})
    return merged_spans((date - QUIET, date + QUIET) for date in dates)


def regroup(
    context: Sequence[GroupedArticle],
    grouping: Grouping,
    arrived: Set[int],
    earlier_clock: datetime | None,
    next_number: int,
) -> Regrouping:
    """The lasting story of each article of `context` that may still move.

    `grouping` is of all of `context`. New stories are numbered from `next_number` up.
    """
    labels = grouping.labels.tolist()
    numbers = carried_ids([stored.computed for stored in context], labels)
    new_stories = range(next_number, next_number)
    placements: dict[int, Placement] = {}
    for position, stored in enumerate(context):
        if stored.key not in arrived and _is_fixed(stored.article, earlier_clock):
            continue
        if labels[position] not in numbers:
            numbers[labels[position]] = new_stories.stop
            new_stories = range(next_number, new_stories.stop + 1)
        nearest = grouping.nearest[position]
        placements[stored.key] = Placement(
            key=stored.key,
            computed=numbers[labels[position]],
            nearest_id=context[nearest].article.id if nearest >= 0 else "",
            score=float(grouping.confidence[position]),
        )

    changed = [
        stored.key
        for stored in context
        if stored.key in arrived or _differs(stored, placements.get(stored.key))
    ]
    stories = [placements.get(stored.key, stored).computed for stored in context]
    return Regrouping(list(placements.values()), changed, new_stories, _related(stories, grouping))


def carried_ids(previous: Sequence[int | None], groups: Sequence[int]) -> dict[int, int]:
    """The old id that each new group inherits. A group that is left out is a new story.

    The largest overlaps choose first: the larger part of a split keeps the id, and so does the
    larger side of a merge, or between equals the older.
    """
    overlaps = Counter(
        (old, new) for old, new in zip(previous, groups, strict=True) if old is not None
    )
    inherited: dict[int, int] = {}
    used = set()
    for old, new in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if new not in inherited and old not in used:
            inherited[new] = old
            used.add(old)
    return inherited


def _is_fixed(article: Article, clock: datetime | None) -> bool:
    return bool(clock and article.date and article.date < clock - RECONSIDERED)


def _differs(stored: GroupedArticle, new: Placement | None) -> bool:
    return new is not None and (new.computed, new.nearest_id) != (
        stored.computed,
        stored.nearest_id,
    )


def _related(stories: Sequence[int | None], grouping: Grouping) -> dict[int, list[int]]:
    related = defaultdict(list)
    for one, other in grouping.related.tolist():
        if (story := stories[one]) and (near_miss := stories[other]):
            related[story].append(near_miss)
    return {story: others[:MOST_RELATED] for story, others in related.items()}
