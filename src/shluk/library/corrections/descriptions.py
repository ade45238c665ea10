"""How a correction's description refers to articles, stories and affairs."""

from collections.abc import Callable, Collection, Iterable, Mapping
from textwrap import shorten

from shluk.library.store import articles, ids
from shluk.library.store.file import LibraryFile
from shluk.library.store.ids import Level
from shluk.progress import counted
from shluk.stories.records import id_of_affair, id_of_story

LONGEST_QUOTE = 70
PRUNED = "(pruned)"


class Names:
    """`title_of` gives the title that the owner sees for the id of a story or an affair."""

    def __init__(self, file: LibraryFile, title_of: Callable[[str], str]) -> None:
        self._file, self._title_of = file, title_of

    def articles(self, keys: Collection[int]) -> str:
        (first,) = articles.with_keys(self._file, [min(keys)]).values()
        more = f" and {counted(len(keys) - 1, 'other article')}" if len(keys) > 1 else ""
        return _quoted(first.headline) + more

    def stories(self, numbers: Iterable[int]) -> str:
        return self._listed(map(id_of_story, numbers))

    def affairs(self, numbers: Iterable[int]) -> str:
        return self._listed(map(id_of_affair, numbers))

    def _listed(self, shown_ids: Iterable[str]) -> str:
        return ", ".join(f"{id_} {_quoted(self._title_of(id_))}" for id_ in shown_ids)


def renumbered_rests(file: LibraryFile, level: Level, stood_for: Mapping[int, int]) -> str:
    """A note for each of these ids that has followed most of its articles away from its cluster."""
    id_of = id_of_story if level == "stories" else id_of_affair
    now = ids.standing_for(file, level, stood_for.values())
    return "".join(
        f"; the rest of {id_of(number)} is now {id_of(now[cluster])}"
        for number, cluster in stood_for.items()
        if now.get(cluster, number) != number
    )


def without_headlines(description: str, headlines: Iterable[str]) -> str:
    for headline in headlines:
        # Shortening every headline of a large prune would take long.
        if f"“{headline.partition(' ')[0][:LONGEST_QUOTE]}" in description:
            description = description.replace(_quoted(headline), PRUNED)
    return description


def _quoted(title: str) -> str:
    # A script without spaces has no word to end on.
    short = shorten(title, LONGEST_QUOTE, placeholder="…")
    return f"“{title[:LONGEST_QUOTE]}…”" if short == "…" else f"“{short}”"
