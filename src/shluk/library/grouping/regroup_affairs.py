"""Finding the affairs of the last two weeks anew after a poll, inside the caller's transaction."""

from collections.abc import Mapping, Sequence, Set
from datetime import datetime, timedelta

from shluk.arrays import codes
from shluk.library.grouping.affair_placing import followers, join_affairs, moves, place_in_affairs
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.placing import Numbering, in_order
from shluk.library.records import GroupedArticle
from shluk.library.store import affairs, articles, ids
from shluk.library.store.file import LibraryFile
from shluk.stories.affairs.find import find_affairs
from shluk.workers import Workers

# Affairs are found among the articles of this time, but no more than so many, which bounds a poll's cost.
REACH, MOST_ARTICLES = timedelta(days=14), 10_000
# Where older articles are out of reach, this share of the oldest in reach lacks its past, and stays.
SETTLED_SHARE = 0.25


def regroup_affairs(
    file: LibraryFile,
    engine: Engine,
    recent: Sequence[GroupedArticle],
    arrived: Set[int],
    clock: datetime | None,
    workers: Workers,
) -> list[int]:
    """Reconsider the affairs of the `recent` articles and of those before. Returns the keys that move."""
    start = clock and clock - REACH
    in_reach = articles.newest_keys(file, start, MOST_ARTICLES) if start else []
    older = articles.grouped(file, sorted(set(in_reach) - {stored.key for stored in recent}))
    context = in_order([*older, *recent])
    is_all = len(context) == articles.count_after(file, 0)
    # A stale arrival brings its own days along, which are too few to judge their affairs by.
    stale = sum((one.article.date or start) < start for one in context) if start else 0
    settled = 0 if is_all else max(stale, SETTLED_SHARE * len(context))
    movable = [n for n, stored in enumerate(context) if n >= settled or stored.key in arrived]
    labels, first_free = _labels(file, engine, context, workers), ids.next_number(file, "affairs")
    placed = place_in_affairs(context, labels, movable, first_free)
    given_up = {context[n].affair or 0 for n in movable} - set(placed.numbers.values())
    left = affairs.computed_in(file, sorted(given_up))
    return _store(file, placed, followers(context, placed, left) | moves(context, placed))


def add_to_affairs(
    file: LibraryFile,
    engine: Engine,
    context: Sequence[GroupedArticle],
    arrived: Set[int],
    workers: Workers,
) -> list[int]:
    """Give the articles that have arrived their affairs, and move no other."""
    labels, first_free = _labels(file, engine, context, workers), ids.next_number(file, "affairs")
    placed = join_affairs(context, labels, arrived, first_free)
    return _store(file, placed, moves(context, placed))


def _labels(
    file: LibraryFile, engine: Engine, context: Sequence[GroupedArticle], workers: Workers
) -> list[int]:
    stories = codes(stored.computed for stored in context)
    batch = engine.batch(context)
    inputs = ("affairs", tuple(batch.articles), stories.tobytes())
    return file.results.once(
        inputs, lambda: find_affairs(batch, stories, engine.plan.weights, workers)
    ).tolist()


def _store(file: LibraryFile, placed: Numbering, moved: Mapping[int, int]) -> list[int]:
    ids.reserve(file, "affairs", placed.new)
    affairs.set_computed(file, moved)
    return list(moved)
