"""Filters and search words as SQL."""

from collections.abc import Iterable

from shluk.library.store.file import LISTED
from shluk.stories.filters import Selection
from shluk.text.languages import codes_in
from shluk.text.query import Alternative, Phrase

# In a full-text ranking, a title counts three times as much as the text.
COLUMN_WEIGHTS = "3, 1"
# A word this long also matches as a prefix, which finds some of its inflected forms.
SHORTEST_PREFIX = 4


def condition_for(selection: Selection) -> tuple[str, list[object]]:
    """The condition on `articles` that holds for those that pass, and its parameters."""
    undated = "date IS NULL OR " if selection.undated else ""
    tests = {
        f"({undated}date >= ?)": selection.since,
        f"({undated}date <= ?)": selection.until,
        f"lang IN {LISTED}": codes_in(selection.lang),
        "casefold(?) IN (SELECT casefold(value) FROM json_each(groups))": selection.group,
    }
    used: dict[str, object] = {test: value for test, value in tests.items() if value}
    if selection.source:
        meant = [name.casefold() for name in (selection.source, *selection.publishers)]
        names = "SELECT casefold(source) UNION SELECT casefold(publisher)"
        used[f"EXISTS (SELECT 1 FROM json_each(?) WHERE value IN ({names}))"] = meant
    return " AND ".join(used) or "TRUE", list(used.values())


def match_expression(alternatives: Iterable[Alternative]) -> str:
    """For the index of bookmarks. Every word is quoted, so that nothing the user types is syntax."""

    def quoted(phrase: Phrase) -> str:
        is_prefix = phrase.is_prefix or len(phrase.words[-1]) >= SHORTEST_PREFIX
        return f'"{" ".join(phrase.words)}"{"*" if is_prefix else ""}'

    def condition(choice: Alternative) -> str:
        required = f"({' AND '.join(map(quoted, choice.required))})"
        return f"({' NOT '.join([required, *map(quoted, choice.excluded)])})"

    return " OR ".join(map(condition, alternatives))
