"""Showing stories and affairs as grouping and the corrections have them, in the caller's transaction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from shluk.library.corrections.replay import Replay, corrected_affair
from shluk.library.grouping.affairs import move_stories
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.lasting_ids import GROUPING, Cause
from shluk.library.grouping.stories import describe_stories, move_articles
from shluk.library.records import AffairCorrection, Assignment, StoryCorrection
from shluk.library.store import affairs, articles, corrections, ids, stories
from shluk.library.store.file import LibraryFile


def apply_corrections(
    file: LibraryFile,
    engine: Engine,
    keys: Sequence[int],
    earlier: Sequence[StoryCorrection] = (),
    cause: Cause = GROUPING,
) -> None:
    """Show articles where grouping and the corrections put them, and describe what has changed.

    `keys` are articles that have changed. `earlier` are corrections that may no longer stand.
    """
    standing = corrections.of_stories(file)
    assignments = assignments_for(file, [*standing, *earlier], keys)
    replay = Replay(assignments, standing)
    moves = replay.moves
    left = filter(None, (replay.assignments[key].corrected for key in moves))
    was_in = move_articles(file, moves, left, cause)
    articles.toggle_placed(
        file, [a.key for a in assignments if a.placed != (a.key in replay.placed)]
    )
    named = ids.standing_for(file, "stories", replay.titles)
    renamed = stories.set_names(
        file, {named[cluster]: title for cluster, title in replay.titles.items()}
    )
    changed = {*articles.stories_of(file, [*keys, *was_in]).values(), *renamed}
    changed |= set(filter(None, was_in.values()))
    describe_stories(file, engine, changed)
    apply_to_affairs(file, sorted(changed), was_in, replace(cause, keeping=frozenset()))


def apply_to_affairs(
    file: LibraryFile, story_numbers: Sequence[int], was_in: Mapping[int, int | None], cause: Cause
) -> None:
    """Likewise for these stories. `was_in` has the earlier story of each article that has just moved."""
    made = [followed(file, correction) for correction in corrections.of_affairs(file)]
    placed = {
        story: corrected_affair(story, computed, made)
        for story, computed in affairs.computed_for(file, story_numbers).items()
    }
    move_stories(file, story_numbers, placed, was_in, cause)


def assignments_for(
    file: LibraryFile, made: Sequence[StoryCorrection], keys: Iterable[int] = ()
) -> list[Assignment]:
    """All that a replay of these corrections needs, with the clusters of these other articles."""
    clusters, mentioned = list[int](), set[int]()
    for correction in made:
        clusters += [correction.story, *correction.others]
        mentioned.update(correction.chosen, correction.anchors, correction.drawn)
    # These include articles that an earlier correction drew after it.
    shown = list(ids.standing_for(file, "stories", clusters).values())
    return articles.assignments_beside(
        file, [*keys, *mentioned, *articles.in_stories(file, shown)], clusters
    )


def followed(file: LibraryFile, correction: AffairCorrection) -> AffairCorrection:
    """With the ids that its stories lead to now."""
    leads = ids.leads(file, "stories", correction.stories)
    return replace(correction, stories=sorted(set(leads.values())))
