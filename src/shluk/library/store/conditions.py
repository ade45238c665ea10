"""Filters as SQL."""

from datetime import datetime

from shluk.library.store.file import LISTED
from shluk.stories.filters import Selection
from shluk.text.languages import codes_in
from shluk.text.zones import limit_for


def condition_for(selection: Selection) -> tuple[str, list[object]]:
    """The condition on `articles` that holds for those that pass, and its parameters."""
    time = "time" if selection.undated else "date"
    tests = {
        f"lang IN {LISTED}": codes_in(selection.lang),
        "casefold(?) IN (SELECT casefold(value) FROM json_each(groups))": selection.group,
        f"(SELECT section FROM stories AS its WHERE its.id = story) IN {LISTED}": selection.sections,
    }
    used: dict[str, list[object]] = {test: [value] for test, value in tests.items() if value}
    for operator, limit in ((">=", selection.since), ("<=", selection.until)):
        if limit:
            test, values = time_condition(time, operator, limit)
            used[test] = values
    if selection.source:
        meant = [name.casefold() for name in (selection.source, *selection.publishers)]
        names = "SELECT casefold(source) UNION SELECT casefold(publisher)"
        used[f"EXISTS (SELECT 1 FROM json_each(?) WHERE value IN ({names}))"] = [meant]
    return " AND ".join(used) or "TRUE", [value for values in used.values() for value in values]


def time_condition(column: str, operator: str, limit: datetime) -> tuple[str, list[object]]:
    """That an article's time is before or after a limit, as `Selection.covers` decides it."""
    as_typed = limit_for(limit, exact=False)
    if as_typed == limit:
        return f"{column} {operator} ?", [limit]
    # The first test is the one that an index can answer.
    wider = min(limit, as_typed) if ">" in operator else max(limit, as_typed)
    either = "iif(date_exact OR date IS NULL, ?, ?)"
    return f"{column} {operator} ? AND {column} {operator} {either}", [wider, limit, as_typed]
