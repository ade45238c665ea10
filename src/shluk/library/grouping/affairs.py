"""Bringing the stored affairs up to date with their stories, inside the caller's transaction."""

import math
from collections.abc import Mapping, Sequence

from shluk.library.grouping.lasting_ids import Cause, settle_ids
from shluk.library.records import StoredAffair
from shluk.library.store import affairs, articles, ids, stories
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.affair_names import NAMING_ARTICLES, titles_by_language
from shluk.stories.describe.affairs import affair_of
from shluk.stories.describe.headlines import lead_first
from shluk.stories.records import Affair, number_of

# An affair of so many articles is named anew only when it has grown by about this factor.
LEAST_SETTLED, RENAMING_GROWTH = 40, 1.2


def move_stories(
    file: LibraryFile,
    story_numbers: Sequence[int],
    placed: Mapping[int, int],
    was_in: Mapping[int, int | None],
    cause: Cause,
) -> None:
    """Put these stories into their affairs, and store what the affairs that they touch now say.

    `placed` has the cluster of each story that still has articles, and `was_in` the earlier story of
    each article that has just moved.
    """
    touched = {
        *affairs.of_stories(file, story_numbers).values(),
        *ids.standing_for(file, "affairs", placed.values()).values(),
    }
    earlier = affairs.of_stories(file, [*story_numbers, *affairs.stories_in(file, list(touched))])
    stood_for = ids.clusters_of(file, "affairs", touched)
    cluster_of = {story: stood_for[affair] for story, affair in earlier.items()} | dict(placed)
    story_of = articles.in_stories(file, list(cluster_of))
    numbers = settle_ids(
        file,
        "affairs",
        before={key: earlier.get(was_in.get(key, story) or 0) for key, story in story_of.items()},
        after={key: cluster_of[story] for key, story in story_of.items()},
        cause=cause,
    )
    now = {story: numbers[cluster_of[story]] for story in set(story_of.values())}
    changed = (story for story in cluster_of if now.get(story) != earlier.get(story))
    affairs.assign(file, {story: now.get(story) for story in changed})
    for number in touched - set(numbers.values()):
        affairs.retire(file, number)
    for cluster, number in numbers.items():
        affairs.save(file, _described(file, number, cluster, cause))


def _described(file: LibraryFile, number: int, cluster: int, cause: Cause) -> StoredAffair:
    story_numbers = affairs.stories_in(file, [number])
    if len(story_numbers) == 1:
        return StoredAffair(number, cluster, story_numbers[0], names={})
    found = [stored.story for stored in stories.with_numbers(file, story_numbers)]
    in_order, totals, before = lead_first(found), affair_of(found), affairs.load(file, number)
    main = number_of(in_order[0].id)
    if cause.is_growth and before.main_story == main and _is_alike_in_size(before.totals, totals):
        return StoredAffair(number, cluster, main, before.names, totals)
    latest = articles.latest_in_stories(file, story_numbers, NAMING_ARTICLES)
    inputs = ("names", tuple(latest), tuple(story.id for story in in_order))
    names = file.results.once(inputs, lambda: titles_by_language(latest, in_order))
    return StoredAffair(number, cluster, main, names, totals)


def _is_alike_in_size(before: Affair | None, now: Affair) -> bool:
    """Naming reads up to a thousand headlines, which a few more do not change."""
    if (
        not before
        or now.size < LEAST_SETTLED
        or before.languages.counts.keys() != now.languages.counts.keys()
    ):
        return False
    steps = (int(math.log(one.size, RENAMING_GROWTH)) for one in (before, now))
    return before.size <= now.size and len(set(steps)) == 1
