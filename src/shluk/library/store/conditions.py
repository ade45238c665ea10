"""Filters and search words as SQL."""

import json
from collections.abc import Iterable

from shluk.library.records import Wording
from shluk.library.store.file import LISTED
from shluk.stories.filters import Selection
from shluk.text.languages import codes_in
from shluk.text.lexicon import sought_stems
from shluk.text.words import has_stems

# In a full-text ranking, a title counts three times as much as the text.
COLUMN_WEIGHTS = "3, 1"
# A word this long also matches as a prefix, which finds some of its inflected forms.
SHORTEST_PREFIX = 4


def condition_for(selection: Selection) -> tuple[str, list[object]]:
    """The condition on `articles` that holds for those that pass, and its parameters."""
    tests = {
        "(date IS NULL OR date >= ?)": selection.since,
        "(date IS NULL OR date <= ?)": selection.until,
        f"lang IN {LISTED}": codes_in(selection.lang),
        "casefold(?) IN (SELECT casefold(value) FROM json_each(groups))": selection.group,
    }
    used: dict[str, object] = {test: value for test, value in tests.items() if value}
    if selection.source:
        meant = [name.casefold() for name in (selection.source, *selection.publishers)]
        names = "SELECT casefold(source) UNION SELECT casefold(publisher)"
        used[f"EXISTS (SELECT 1 FROM json_each(?) WHERE value IN ({names}))"] = meant
    return " AND ".join(used) or "TRUE", list(used.values())


def stem_expression(wording: Wording, title_only: bool) -> str:
    """For the index of articles' stems."""

    def phrase(text: str, lang: str) -> str:
        is_prefix = not has_stems(lang) and len(text) >= SHORTEST_PREFIX
        return f'"{" ".join(sought_stems(text, lang))}"{"*" if is_prefix else ""}'

    columns, by_language = "title" if title_only else "{title text}", []
    for lang, terms in wording.items():
        choices = (" OR ".join(phrase(text, lang) for text in term) for term in terms)
        all_terms = " AND ".join(f"({choice})" for choice in choices)
        quoted = json.dumps(lang)
        by_language.append(f"(lang: {quoted} AND {columns}: ({all_terms}))")
    return " OR ".join(by_language)


def match_expression(words: Iterable[str]) -> str:
    """For the index of bookmarks. Every word is quoted, so that nothing the user types is syntax."""
    return " ".join(f'"{word}"*' if len(word) >= SHORTEST_PREFIX else f'"{word}"' for word in words)
