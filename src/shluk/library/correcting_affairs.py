"""Merge, split, move and rename for affairs. Each runs inside the caller's transaction.

A correction records only what was asked for, so undoing it leaves what the others alone would make.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from shluk.errors import UsageError
from shluk.library.naming import Names
from shluk.library.records import AffairCorrection, Correction
from shluk.library.store import affairs, corrections, stories
from shluk.library.store.file import LibraryFile
from shluk.library.update_affairs import followed, update_affairs
from shluk.stories.records import id_of_affair, id_of_story


def merge(file: LibraryFile, names: Names, affair_ids: Sequence[str]) -> Correction:
    first, *others = dict.fromkeys(affairs.resolve(file, given).number for given in affair_ids)
    if not others:
        raise UsageError("A merge needs two different affairs. These ids lead to the same one.")
    description = f"Merged {names.affairs(others)} into {names.affairs([first])}"
    return _apply(file, "merge", description, AffairCorrection(first, merged=others))


def split(file: LibraryFile, names: Names, affair_id: str, story_ids: Sequence[str]) -> Correction:
    number, chosen = affairs.resolve(file, affair_id).number, _numbers(file, story_ids)
    own = affairs.stories_in(file, [number])
    if strangers := [id_of_story(story) for story in chosen if story not in own]:
        raise UsageError(f"The affair {affair_id} does not hold {', '.join(strangers)}.")
    if len(chosen) == len(own):
        raise UsageError("A split needs some of the affair's stories, but not all of them.")
    new = affairs.next_number(file)
    affairs.create(file, [new])
    description = (
        f"Split {names.stories(chosen)} off {names.affairs([number])} as {id_of_affair(new)}"
    )
    return _apply(file, "split", description, AffairCorrection(new, stories=chosen))


def move(file: LibraryFile, names: Names, story_ids: Sequence[str], affair_id: str) -> Correction:
    number, chosen = affairs.resolve(file, affair_id).number, _numbers(file, story_ids)
    description = f"Moved {names.stories(chosen)} to {names.affairs([number])}"
    return _apply(file, "move", description, AffairCorrection(number, stories=chosen))


def rename(file: LibraryFile, names: Names, affair_id: str, title: str) -> Correction:
    number = affairs.resolve(file, affair_id).number
    description = f"Renamed {names.affairs([number])} to “{title}”"
    return _apply(file, "rename", description, AffairCorrection(number, title=title))


def refresh(file: LibraryFile, changed: Iterable[AffairCorrection]) -> None:
    """Place anew every story that these corrections could bear on."""
    named, touched = list[int](), list[int]()
    for correction in changed:
        named += followed(file, correction).stories
        touched += [correction.affair, *correction.merged]
    update_affairs(file, [*named, *affairs.stories_in(file, touched)], story_successors={})


def _apply(
    file: LibraryFile, kind: str, description: str, correction: AffairCorrection
) -> Correction:
    story = [*correction.stories, *affairs.stories_in(file, [correction.affair])][0]
    correction = replace(
        correction, held=_computed_in(file, [correction.affair, *correction.merged])
    )
    corrections.record_for_affair(file, kind, story, description, correction)
    refresh(file, [correction])
    return corrections.active(file)[0]


def _computed_in(file: LibraryFile, numbers: Sequence[int]) -> set[int]:
    computed = affairs.computed_for(file, affairs.stories_in(file, numbers))
    return {story for story, affair in computed.items() if affair in numbers}


def _numbers(file: LibraryFile, story_ids: Sequence[str]) -> list[int]:
    if not story_ids:
        raise UsageError("Choose at least one story.")
    return list(dict.fromkeys(stories.resolve(file, given).number for given in story_ids))
