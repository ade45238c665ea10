"""Merge, split, move and rename for affairs. Each runs inside the caller's transaction.

A correction records only what was asked for, so undoing it leaves what the others alone would make.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from shluk.errors import UsageError
from shluk.library.corrections.apply import apply_to_affairs, followed
from shluk.library.corrections.descriptions import Names, renumbered_rests
from shluk.library.grouping.lasting_ids import Cause, is_leaving
from shluk.library.records import AffairCorrection, Correction
from shluk.library.store import affairs, articles, corrections, ids, stories
from shluk.library.store.file import LibraryFile
from shluk.stories.records import id_of_affair, id_of_story


def merge(file: LibraryFile, names: Names, affair_ids: Sequence[str]) -> Correction:
    first, *others = dict.fromkeys(affairs.resolve(file, given).number for given in affair_ids)
    if not others:
        raise UsageError("A merge needs two different affairs. These ids lead to the same one.")
    description = f"Merged {names.affairs(others)} into {names.affairs([first])}"
    cluster, *merged = (_cluster(file, number) for number in (first, *others))
    made = _apply(file, "merge", AffairCorrection(cluster, merged=merged), keeping=cluster)
    return corrections.describe(file, made, description, first)


def split(file: LibraryFile, names: Names, affair_id: str, story_ids: Sequence[str]) -> Correction:
    number, chosen = affairs.resolve(file, affair_id).number, set(_numbers(file, story_ids))
    present = set(affairs.stories_in(file, [number]))
    if strangers := [id_of_story(story) for story in sorted(chosen - present)]:
        raise UsageError(f"The affair {affair_id} does not hold {', '.join(strangers)}.")
    if chosen == present:
        raise UsageError("A split needs some of the affair's stories, but not all of them.")
    old, new = _cluster(file, number), ids.new_number(file, "affairs")
    parts = (articles.in_stories(file, list(part)).keys() for part in (chosen, present - chosen))
    leaving = chosen if is_leaving(file, "affairs", *parts) else present - chosen
    description = f"Split {names.stories(sorted(leaving))} off {names.affairs([number])}"
    correction = AffairCorrection(new, stories=sorted(leaving))
    if leaving != chosen:
        correction = replace(correction, anchors=leaving & _computed_in(file, [old]), only_from=old)
    made = _apply(file, "split", correction, keeping=old)
    parted = ids.standing_for(file, "affairs", [new])[new]
    return corrections.describe(file, made, f"{description} as {id_of_affair(parted)}", parted)


def move(file: LibraryFile, names: Names, story_ids: Sequence[str], affair_id: str) -> Correction:
    number, chosen = affairs.resolve(file, affair_id).number, _numbers(file, story_ids)
    description = f"Moved {names.stories(chosen)} to {names.affairs([number])}"
    left = ids.clusters_of(file, "affairs", affairs.of_stories(file, chosen).values())
    cluster = _cluster(file, number)
    made = _apply(file, "move", AffairCorrection(cluster, stories=chosen), keeping=cluster)
    return corrections.describe(
        file, made, description + renumbered_rests(file, "affairs", left), number
    )


def rename(file: LibraryFile, names: Names, affair_id: str, title: str) -> Correction:
    number = affairs.resolve(file, affair_id).number
    description, cluster = f"Renamed {names.affairs([number])} to “{title}”", _cluster(file, number)
    made = _apply(file, "rename", AffairCorrection(cluster, title=title), keeping=cluster)
    return corrections.describe(file, made, description, number)


def refresh(file: LibraryFile, changed: Sequence[AffairCorrection], cause: Cause) -> None:
    """Place anew every story that these corrections could bear on."""
    apply_to_affairs(file, stories_concerned(file, changed), {}, cause)


def stories_concerned(file: LibraryFile, made: Iterable[AffairCorrection]) -> list[int]:
    named, clusters = list[int](), list[int]()
    for correction in made:
        named += followed(file, correction).stories
        clusters += [correction.affair, *correction.merged]
    return [*named, *_stories_in(file, clusters)]


def _apply(file: LibraryFile, kind: str, correction: AffairCorrection, keeping: int) -> int:
    """Returns its number. `keeping` is the cluster that keeps its id."""
    story = [*correction.stories, *_stories_in(file, [correction.affair])][0]
    anchors = correction.anchors | _computed_in(file, [correction.affair, *correction.merged])
    correction = replace(correction, anchors=anchors)
    number = corrections.record_for_affair(file, kind, story, correction)
    refresh(file, [correction], Cause(number, keeping={keeping}))
    return number


def _cluster(file: LibraryFile, number: int) -> int:
    return affairs.load(file, number).cluster


def _stories_in(file: LibraryFile, clusters: Sequence[int]) -> list[int]:
    return affairs.stories_in(file, list(ids.standing_for(file, "affairs", clusters).values()))


def _computed_in(file: LibraryFile, clusters: Sequence[int]) -> set[int]:
    computed = affairs.computed_for(file, _stories_in(file, clusters))
    return {story for story, cluster in computed.items() if cluster in clusters}


def _numbers(file: LibraryFile, story_ids: Sequence[str]) -> list[int]:
    if not story_ids:
        raise UsageError("Choose at least one story.")
    return list(dict.fromkeys(stories.resolve(file, given).number for given in story_ids))
