"""The eight sections of the news."""

import re

from shluk.errors import UsageError

SECTIONS = (
    *("politics", "society", "business", "science"),
    *("technology", "sport", "culture", "lifestyle"),
)
HARD_NEWS = SECTIONS[:4]
# As a filter, this lifts a briefing's preference for hard news.
ALL_SECTIONS = "all"


def checked_sections(typed: str) -> tuple[str, ...]:
    """The sections in a typed list such as "Sport, culture", in their usual order. "all" gives none."""
    if not isinstance(typed, str):
        raise UsageError(f'Give sections as one text, such as "sport,culture", not as {typed!r}.')
    names = set(re.findall(r"[^\s,;]+", typed.lower()))
    if unknown := sorted(names - {*SECTIONS, ALL_SECTIONS}):
        raise UsageError(
            f"There is no section “{unknown[0]}”. Choose from {', '.join(SECTIONS)} or all."
        )
    return () if ALL_SECTIONS in names else tuple(name for name in SECTIONS if name in names)
