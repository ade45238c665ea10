"""What a library can be filtered by, and what typed filters stand for in it."""

from dataclasses import replace
from datetime import UTC, datetime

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
