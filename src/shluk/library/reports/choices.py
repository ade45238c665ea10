"""What a library can be filtered by, and what typed filters stand for in it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from difflib import get_close_matches

from shluk.library.store import articles, facts
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.publishers import publishers_meant
from shluk.stories.filters import Filters, Selection
from shluk.text.spelling import fold


def languages(file: LibraryFile) -> list[str]:
    of_sources = (lang for source in all_sources(file) for lang in source.feed.langs)
    return sorted({*of_sources, *articles.distinct(file, "lang")})


def source_groups(file: LibraryFile) -> list[str]:
    of_sources = (group for source in all_sources(file) for group in source.feed.groups)
    return sorted({*of_sources, *articles.groups(file)})


def publishers(file: LibraryFile) -> list[str]:
    return sorted(articles.distinct(file, "publisher"), key=fold)


def selection(file: LibraryFile, filters: Filters) -> Selection:
    parsed = filters.parsed(spans_from=facts.CLOCK.of(file) or datetime.now(UTC))
    if not parsed.source:
        return parsed
    return replace(
        parsed, publishers=publishers_meant(parsed.source, articles.publisher_by_name(file))
    )


def unknown_names(file: LibraryFile, filters: Filters) -> list[str]:
    """Else a typing mistake would look like a quiet day. It is no error, since the name may yet come."""
    source, group, notices = filters.source.strip(), filters.group.strip(), []
    if source and not publishers_meant(source, articles.publisher_by_name(file)):
        notices.append(_unknown("publisher", source, publishers(file)))
    if group and group.casefold() not in map(str.casefold, groups := source_groups(file)):
        notices.append(_unknown("source group", group, groups))
    return notices


def _unknown(kind: str, typed: str, known: Sequence[str]) -> str:
    by_folded = {fold(name): name for name in known}
    close = [by_folded[name] for name in get_close_matches(fold(typed), by_folded, n=1)]
    return f"The library has no {kind} “{typed}”." + (
        f" Did you mean “{close[0]}”?" if close else ""
    )
