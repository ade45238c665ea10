"""Bringing the stored affairs up to date with their stories, inside the caller's transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shluk.library.pins import corrected_affair, successors
from shluk.library.records import AffairCorrection, Move, StoredAffair
from shluk.library.store import affairs, articles, corrections, stories
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.affair_names import affair_names
from shluk.stories.describe.affairs import affair_of
from shluk.stories.describe.ranking import rank_key

# An affair is named by this many of its latest headlines.
NAMING_ARTICLES = 1000


def update_affairs(
    file: LibraryFile, story_numbers: Sequence[int], story_successors: Mapping[int, int]
) -> None:
    """Put these stories into their affairs, and store what the affairs that they touch now say."""
    made = [followed(file, correction) for correction in corrections.of_affairs(file)]
    before = affairs.of_stories(file, story_numbers)
    after = {
        story: corrected_affair(story, computed, made)
        for story, computed in affairs.computed_for(file, story_numbers).items()
    }
    affairs.assign(file, after)
    moves = []
    for story, affair in before.items():
        # A story that has merged away leads its affair on to that of its successor.
        target = after.get(story if story in after else story_successors.get(story, story))
        if target is not None and target != affair:
            moves.append(Move(story, affair, target))
    successor_of = successors(moves)
    for number in sorted({*before.values(), *after.values()}):
        if own := affairs.stories_in(file, [number]):
            affairs.save(file, _described(file, number, own))
        else:
            affairs.retire(file, number, successor_of.get(number))


def followed(file: LibraryFile, correction: AffairCorrection) -> AffairCorrection:
    """With the stories that its own have since merged into."""
    found = (stories.current(file, number) for number in correction.stories)
    return replace(correction, stories=[stored.number for stored in found if stored])


def _described(file: LibraryFile, number: int, own: Sequence[int]) -> StoredAffair:
    if len(own) == 1:
        return StoredAffair(number, own[0], names={})
    found = stories.with_numbers(file, own)
    main = min(found, key=lambda stored: rank_key(stored.story))
    names = affair_names(articles.latest_in_stories(file, own, NAMING_ARTICLES))
    return StoredAffair(number, main.number, names, affair_of([stored.story for stored in found]))
