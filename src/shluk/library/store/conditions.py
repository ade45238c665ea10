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


def selected_stories(selection: Selection) -> tuple[str, list[object]]:
    """What follows FROM to get the stories in which some article passes, and its parameters."""
    condition, values = condition_for(selection)
    has_article = f"EXISTS (SELECT 1 FROM articles WHERE story = stories.id AND {condition})"
    # A story's own start and end answer a lone time limit, and leave few to read for the rest.
    if selection in (Selection(since=selection.since), Selection(until=selection.until)):
        has_article, values = "TRUE", []
    sql = f"""(
        SELECT id, breadth, size, end, affair FROM stories WHERE end >= ? AND start <= ?
        UNION ALL SELECT id, breadth, size, end, affair FROM stories WHERE end IS NULL
    ) AS stories WHERE size AND {has_article}"""
    return sql, [selection.since or float("-inf"), selection.until or float("inf"), *values]


def match_expression(words: Iterable[str]) -> str:
    """For FTS5. Every word is quoted, so that nothing the user types is syntax."""
    return " ".join(f'"{word}"*' if len(word) >= SHORTEST_PREFIX else f'"{word}"' for word in words)
