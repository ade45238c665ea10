"""Merge, split, move, rename and undo. Each runs inside the caller's transaction."""

from collections.abc import Mapping, Sequence

from shluk.errors import NotFoundError, UsageError
from shluk.library import correcting_affairs
from shluk.library.engine import Engine
from shluk.library.records import Correction
from shluk.library.store import affairs, articles, corrections, stories
from shluk.library.store.file import LibraryFile
from shluk.library.update import apply_corrections
from shluk.progress import counted
from shluk.stories.records import id_of_story
from shluk.text.clean import one_line

LONGEST_TITLE = 300


class Corrector:
    """Makes corrections. Each pins all articles of the stories it touches, as the owner saw them.

    Given an affair's id in place of a story's, it corrects that affair, whose parts are stories.
    """

    def __init__(self, file: LibraryFile, engine: Engine) -> None:
        self._file, self._engine = file, engine

    def merge(self, story_ids: Sequence[str]) -> Correction:
        if story_ids and affairs.is_affair_id(story_ids[0]):
            return correcting_affairs.merge(self._file, story_ids)
        numbers = list(dict.fromkeys(map(self._number, story_ids)))
        if len(numbers) < 2:
            raise UsageError("A merge needs two different stories. These ids lead to the same one.")
        titles = corrections.titles(self._file)
        title = next((titles[number] for number in numbers if number in titles), None)
        first, *others = map(id_of_story, numbers)
        pins = dict.fromkeys(articles.in_stories(self._file, numbers), numbers[0])
        description = f"Merged {', '.join(others)} into {first}"
        return self._apply("merge", numbers[0], description, pins, title)

    def split(self, story_id: str, article_ids: Sequence[str]) -> Correction:
        if affairs.is_affair_id(story_id):
            return correcting_affairs.split(self._file, story_id, article_ids)
        number, chosen = self._number(story_id), self._keys(article_ids)
        pins = articles.in_stories(self._file, [number])
        if strangers := [id_ for id_, key in chosen.items() if key not in pins]:
            raise UsageError(f"The story {story_id} does not hold {', '.join(strangers)}.")
        named = set(chosen.values())
        leaving = min(named, set(pins) - named, key=len)  # the larger part keeps the id
        if not leaving:
            raise UsageError("A split needs some of the story's articles, but not all of them.")
        new = stories.next_number(self._file)
        stories.create(self._file, [new])
        old_id, new_id = id_of_story(number), id_of_story(new)
        description = f"Split {counted(len(leaving), 'article')} off {old_id} as {new_id}"
        return self._apply("split", new, description, pins | dict.fromkeys(leaving, new))

    def move(self, article_ids: Sequence[str], story_id: str) -> Correction:
        if affairs.is_affair_id(story_id):
            return correcting_affairs.move(self._file, article_ids, story_id)
        number, keys = self._number(story_id), list(self._keys(article_ids).values())
        touched = [number, *articles.stories_of(self._file, keys).values()]
        pins = articles.in_stories(self._file, touched) | dict.fromkeys(keys, number)
        description = f"Moved {counted(len(keys), 'article')} to {id_of_story(number)}"
        return self._apply("move", number, description, pins)

    def rename(self, story_id: str, title: str) -> Correction:
        title = one_line(title)
        if not 0 < len(title) <= LONGEST_TITLE:
            raise UsageError(f"A name needs 1 to {LONGEST_TITLE} characters.")
        if affairs.is_affair_id(story_id):
            return correcting_affairs.rename(self._file, story_id, title)
        number = self._number(story_id)
        pins = articles.in_stories(self._file, [number])
        description = f"Renamed {id_of_story(number)} to “{title}”"
        return self._apply("rename", number, description, pins, title)

    def undo(self, number: int | None) -> Correction:
        for correction in corrections.active(self._file):
            if number in (None, correction.number):
                of_affairs = corrections.of_affairs(self._file).values()
                unpinned = corrections.undo(self._file, correction.number)
                apply_corrections(self._file, self._engine, unpinned)
                if correction.affair:
                    correcting_affairs.refresh(self._file, of_affairs)
                return correction
        raise NotFoundError("There is no such correction to undo.")

    def _apply(
        self,
        kind: str,
        story: int,
        description: str,
        pins: Mapping[int, int],
        title: str | None = None,
    ) -> Correction:
        corrections.record(self._file, kind, story, description, pins, title)
        apply_corrections(self._file, self._engine, list(pins))
        return corrections.active(self._file)[0]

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
