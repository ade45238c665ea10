"""Filters and search words as SQL."""

from collections.abc import Iterable

from shluk.stories.filters import Selection

# In a full-text ranking, a title counts three times as much as the text.
COLUMN_WEIGHTS = "3, 1"
# A word this long also matches as a prefix, which finds some of its inflected forms.
SHORTEST_PREFIX = 4


def condition_for(selection: Selection) -> tuple[str, list[object]]:
    """The condition on `articles` that holds for those that pass, and its parameters."""
    tests = {
        "(date IS NULL OR date >= ?)": selection.since,
        "(date IS NULL OR date <= ?)": selection.until,
        "lang = ?": selection.lang,
        "casefold(source) = casefold(?)": selection.source,
        "casefold(?) IN (SELECT casefold(value) FROM json_each(groups))": selection.group,
    }
    used = {test: value for test, value in tests.items() if value}
    return " AND ".join(used) or "TRUE", list(used.values())


def match_expression(words: Iterable[str]) -> str:
    """For FTS5. Every word is quoted, so that nothing the user types is syntax."""
    return " ".join(f'"{word}"*' if len(word) >= SHORTEST_PREFIX else f'"{word}"' for word in words)
