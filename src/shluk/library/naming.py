"""How a correction's description refers to articles, stories and affairs."""

from collections.abc import Collection, Iterable
from textwrap import shorten

from shluk.library.reading import Reader
from shluk.library.store import articles, stories
from shluk.library.store.file import LibraryFile
from shluk.progress import counted
from shluk.stories.records import id_of_affair

LONGEST_QUOTE = 70


class Names:
    def __init__(self, file: LibraryFile, lang: str) -> None:
        self._file, self._reader = file, Reader(file, lang)

    def articles(self, keys: Collection[int]) -> str:
        (first,) = articles.with_keys(self._file, [min(keys)]).values()
        more = f" and {counted(len(keys) - 1, 'other article')}" if len(keys) > 1 else ""
        return _quoted(first.headline) + more

    def stories(self, numbers: Iterable[int]) -> str:
        links = (self._reader.link(stories.resolve(self._file, number)) for number in numbers)
        return ", ".join(f"{link.id} {_quoted(link.title)}" for link in links)

    def affairs(self, numbers: Iterable[int]) -> str:
        title_of = self._reader.affair_title
        return ", ".join(
            f"{id_of_affair(number)} {_quoted(title_of(number))}" for number in numbers
        )


def _quoted(title: str) -> str:
    # A script without spaces has no word to end on.
    short = shorten(title, LONGEST_QUOTE, placeholder="…")
    return f"“{title[:LONGEST_QUOTE]}…”" if short == "…" else f"“{short}”"
