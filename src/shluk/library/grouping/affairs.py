"""Bringing the stored affairs up to date with their stories, inside the caller's transaction."""

from collections.abc import Mapping, Sequence

from shluk.library.grouping.lasting_ids import Cause, settle_ids
from shluk.library.records import StoredAffair
from shluk.library.store import affairs, articles, ids, stories
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.affair_names import NAMING_ARTICLES, titles_by_language
from shluk.stories.describe.affairs import affair_of
from shluk.stories.describe.headlines import lead_first
from shluk.stories.records import number_of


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
        affairs.save(file, _described(file, number, cluster))


def _described(file: LibraryFile, number: int, cluster: int) -> StoredAffair:
    story_numbers = affairs.stories_in(file, [number])
    if len(story_numbers) == 1:
        return StoredAffair(number, cluster, story_numbers[0], names={})
    found = stories.with_numbers(file, story_numbers)
    in_order = lead_first(stored.story for stored in found)
    latest = articles.latest_in_stories(file, story_numbers, NAMING_ARTICLES)
    main, names = number_of(in_order[0].id), titles_by_language(latest, in_order)
    return StoredAffair(number, cluster, main, names, affair_of([stored.story for stored in found]))
