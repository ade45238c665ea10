"""Merge, split, move, rename and undo. Each runs inside the caller's transaction."""

from collections.abc import Mapping, Sequence

from shluk.errors import NotFoundError, UsageError
from shluk.library.engine import Engine
from shluk.library.records import Correction
from shluk.library.regroup import settle
from shluk.library.store import corrections, stories
from shluk.library.store.file import LISTED, LibraryFile
from shluk.progress import counted
from shluk.text.clean import one_line

LONGEST_TITLE = 300


class Corrector:
    """A correction also pins the rest of the stories it touches: the owner has looked at them."""

    def __init__(self, file: LibraryFile, engine: Engine) -> None:
        self.file, self.engine = file, engine

    def merge(self, given: Sequence[str]) -> Correction:
        numbers = list(dict.fromkeys(self._number(each) for each in given))
        if len(numbers) < 2:
            raise UsageError("A merge needs two different stories. These ids lead to the same one.")
        titles = corrections.titles(self.file)
        title = next((titles[number] for number in numbers if number in titles), None)
        first, *others = map(stories.story_id, numbers)
        pins = dict.fromkeys(self._members(numbers), numbers[0])
        return self._apply(
            "merge", numbers[0], f"Merged {', '.join(others)} into {first}", pins, title
        )

    def split(self, given: str, article_ids: Sequence[str]) -> Correction:
        number, chosen = self._number(given), self._articles(article_ids)
        pins = self._members([number])
        if strangers := [
            id_ for id_, key in zip(article_ids, chosen, strict=True) if key not in pins
        ]:
            raise UsageError(f"The story {given} does not hold {', '.join(strangers)}.")
        leaving = min(set(chosen), set(pins) - set(chosen), key=len)  # the larger part keeps the id
        if not leaving:
            raise UsageError("A split needs some of the story's articles, but not all of them.")
        new = stories.new_story(self.file)
        old_id, new_id = stories.story_id(number), stories.story_id(new)
        description = f"Split {counted(len(leaving), 'article')} off {old_id} as {new_id}"
        return self._apply("split", new, description, pins | dict.fromkeys(leaving, new))

    def move(self, article_ids: Sequence[str], given: str) -> Correction:
        number, chosen = self._number(given), self._articles(article_ids)
        sources = self.file.column(
            f"SELECT DISTINCT story FROM articles WHERE key IN {LISTED}", chosen
        )
        pins = self._members([number, *sources]) | dict.fromkeys(chosen, number)
        return self._apply(
            "move",
            number,
            f"Moved {counted(len(set(chosen)), 'article')} to {stories.story_id(number)}",
            pins,
        )

    def rename(self, given: str, title: str) -> Correction:
        number, title = self._number(given), one_line(title)
        if not 0 < len(title) <= LONGEST_TITLE:
            raise UsageError(f"A story's name needs 1 to {LONGEST_TITLE} characters.")
        return self._apply(
            "rename",
            number,
            f"Renamed {stories.story_id(number)} to “{title}”",
            self._members([number]),
            title,
        )

    def undo(self, number: int | None) -> Correction:
        undone = next(
            (c for c in corrections.standing(self.file) if number in (None, c.number)), None
        )
        if undone is None:
            raise NotFoundError("There is no such correction to undo.")
        self.file.update("corrections", undone.number, {"undone": True})
        settle(
            self.file,
            self.engine,
            self.file.column("SELECT article FROM pins WHERE correction = ?", undone.number),
        )
        return undone

    def _apply(
        self,
        kind: str,
        story: int,
        description: str,
        pins: Mapping[int, int],
        title: str | None = None,
    ) -> Correction:
        corrections.record(self.file, kind, story, description, pins, title)
        settle(self.file, self.engine, list(pins))
        return corrections.standing(self.file)[0]

    def _number(self, given: str) -> int:
        return int(stories.resolve(self.file, given)["id"])

    def _members(self, numbers: Sequence[int]) -> dict[int, int]:
        rows = self.file.rows(f"SELECT key, story FROM articles WHERE story IN {LISTED}", numbers)
        return {row["key"]: row["story"] for row in rows}

    def _articles(self, ids: Sequence[str]) -> list[int]:
        if not ids:
            raise UsageError("Choose at least one article.")
        keys = [self.file.value("SELECT key FROM articles WHERE id = ?", id_) for id_ in ids]
        if None in keys:
            raise NotFoundError(f"The library has no article {ids[keys.index(None)]}.")
        return keys
