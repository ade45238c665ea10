"""Filters as SQL."""

from shluk.library.store.file import LISTED
from shluk.stories.filters import Selection
from shluk.text.languages import codes_in


def condition_for(selection: Selection) -> tuple[str, list[object]]:
    """The condition on `articles` that holds for those that pass, and its parameters."""
    time = "time" if selection.undated else "date"
    tests = {
        f"{time} >= ?": selection.since,
        f"{time} <= ?": selection.until,
        f"lang IN {LISTED}": codes_in(selection.lang),
        "casefold(?) IN (SELECT casefold(value) FROM json_each(groups))": selection.group,
        f"(SELECT section FROM stories AS its WHERE its.id = story) IN {LISTED}": selection.sections,
    }
    used: dict[str, object] = {test: value for test, value in tests.items() if value}
    if selection.source:
        meant = [name.casefold() for name in (selection.source, *selection.publishers)]
        names = "SELECT casefold(source) UNION SELECT casefold(publisher)"
        used[f"EXISTS (SELECT 1 FROM json_each(?) WHERE value IN ({names}))"] = meant
    return " AND ".join(used) or "TRUE", list(used.values())
