"""Merge, split, move, rename and undo. Each runs inside the caller's transaction."""

import re
from collections.abc import Sequence, Set
from typing import Literal

from shluk.errors import NotFoundError, UsageError
from shluk.library.corrections import of_affairs
from shluk.library.corrections.apply import apply_corrections
from shluk.library.corrections.descriptions import Names, renumbered_rests
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.lasting_ids import Cause, is_leaving
from shluk.library.records import Correction, StoryCorrection
from shluk.library.store import affairs, alerts, articles, corrections, ids, stories
from shluk.library.store.file import LibraryFile
from shluk.stories.records import id_of_story
from shluk.text.clean import one_line

LONGEST_TITLE = 300
_STORY_ID = re.compile(r"s?\d+", re.IGNORECASE)


class Corrector:
    """Makes corrections.

    Given an affair's id in place of a story's, it corrects that affair, whose parts are stories.
    """

    def __init__(self, file: LibraryFile, engine: Engine, names: Names) -> None:
        self._file, self._engine, self._names = file, engine, names

    def merge(self, story_ids: Sequence[str]) -> Correction:
        if story_ids and affairs.is_affair_id(story_ids[0]):
            return of_affairs.merge(self._file, self._names, story_ids)
        numbers = list(dict.fromkeys(map(self._number, story_ids)))
        if len(numbers) < 2:
            raise UsageError("A merge needs two different stories. These ids lead to the same one.")
        first, *others = map(self._cluster, numbers)
        description = (
            f"Merged {self._names.stories(numbers[1:])} into {self._names.stories(numbers[:1])}"
        )
        chosen = articles.computed_in(self._file, others)
        made = StoryCorrection("merge", first, others, chosen=chosen, anchors=self._anchors(first))
        return corrections.describe(
            self._file, self._apply(made, touched=numbers), description, numbers[0]
        )

    def split(self, story_id: str, article_ids: Sequence[str]) -> Correction:
        if affairs.is_affair_id(story_id):
            return of_affairs.split(self._file, self._names, story_id, article_ids)
        number, named = self._number(story_id), self._keys(article_ids)
        present = articles.in_stories(self._file, [number]).keys()
        if strangers := [id_ for id_, key in named.items() if key not in present]:
            raise UsageError(f"The story {story_id} does not hold {', '.join(strangers)}.")
        chosen = articles.with_copies(self._file, list(named.values()))
        if chosen == present:
            raise UsageError(
                "A split needs some of the story's articles, but not all of them. Copies go with "
                "their original."
            )
        old, new = self._cluster(number), ids.new_number(self._file, "stories")
        anchors = self._anchors(old)
        alerts.keep_known(self._file, number)
        rest = present - chosen
        leaving = chosen if is_leaving(self._file, "stories", chosen, rest) else rest
        description = f"Split {self._names.articles(leaving)} off {self._names.stories([number])}"
        kind: Literal["split", "split_rest"] = "split" if leaving == chosen else "split_rest"
        made = self._apply(
            StoryCorrection(kind, new, [old], chosen=chosen, anchors=anchors), [number]
        )
        parted = self._story_of(leaving)
        return corrections.describe(
            self._file, made, f"{description} as {id_of_story(parted)}", parted
        )

    def move(self, article_ids: Sequence[str], story_id: str) -> Correction:
        if affairs.is_affair_id(story_id):
            if any(
                articles.key_of(self._file, given) and not _STORY_ID.fullmatch(given)
                for given in article_ids
            ):
                raise UsageError(f"An article moves to a story, and {story_id} is an affair.")
            return of_affairs.move(self._file, self._names, article_ids, story_id)
        number = self._number(story_id)
        chosen = articles.with_copies(self._file, list(self._keys(article_ids).values()))
        description = f"Moved {self._names.articles(chosen)} to {self._names.stories([number])}"
        sources, cluster = articles.stories_of(self._file, list(chosen)), self._cluster(number)
        left = ids.clusters_of(self._file, "stories", sources.values())
        correction = StoryCorrection("move", cluster, chosen=chosen, anchors=self._anchors(cluster))
        made = self._apply(correction, touched=[number, *left])
        description += renumbered_rests(self._file, "stories", left)
        return corrections.describe(self._file, made, description, number)

    def rename(self, story_id: str, title: str) -> Correction:
        title = one_line(title)
        if not 0 < len(title) <= LONGEST_TITLE:
            raise UsageError(f"A name needs 1 to {LONGEST_TITLE} characters.")
        if affairs.is_affair_id(story_id):
            return of_affairs.rename(self._file, self._names, story_id, title)
        number = self._number(story_id)
        description = f"Renamed {self._names.stories([number])} to “{title}”"
        cluster = self._cluster(number)
        made = StoryCorrection("rename", cluster, title=title, anchors=self._anchors(cluster))
        return corrections.describe(self._file, self._apply(made, touched=[]), description, number)

    def undo(self, number: int | None) -> Correction:
        for correction in corrections.active(self._file):
            if number in (None, correction.number):
                self._undo(correction)
                return correction
        raise NotFoundError("There is no such correction to undo.")

    def _undo(self, correction: Correction) -> None:
        cause = Cause(correction.number, is_undo=True)
        if correction.affair:
            earlier = corrections.of_affairs(self._file)
            corrections.undo(self._file, correction.number)
            of_affairs.refresh(self._file, earlier, cause)
        else:
            of_stories = corrections.of_stories(self._file)
            corrections.undo(self._file, correction.number)
            apply_corrections(self._file, self._engine, [], of_stories, cause)

    def _apply(self, correction: StoryCorrection, touched: Sequence[int]) -> int:
        """Returns its number."""
        number = corrections.record(
            self._file, correction, articles.in_stories(self._file, touched)
        )
        named = set(correction.others) if correction.is_split else {correction.story}
        apply_corrections(self._file, self._engine, [], cause=Cause(number, keeping=named))
        return number

    def _anchors(self, cluster: int) -> set[int]:
        return articles.computed_in(self._file, [cluster])

    def _cluster(self, number: int) -> int:
        return ids.clusters_of(self._file, "stories", [number])[number]

    def _story_of(self, keys: Set[int]) -> int:
        return articles.stories_of(self._file, [min(keys)])[min(keys)]

    def _number(self, story_id: str) -> int:
        return stories.resolve(self._file, story_id).number

    def _keys(self, article_ids: Sequence[str]) -> dict[str, int]:
        if not article_ids:
            raise UsageError("Choose at least one article.")
        keys = {}
        for article_id in article_ids:
            if (key := articles.key_of(self._file, article_id)) is None:
                raise NotFoundError(f"The library has no article {article_id}.")
            keys[article_id] = key
        return keys
