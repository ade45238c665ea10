"""The half of `Library` that only reads."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime

from shluk.errors import NotFoundError, UsageError
from shluk.garbage import collecting_rarely
from shluk.library.bookmarks.collection import Bookmarks
from shluk.library.grouping.engine import Engine
from shluk.library.records import Found, Hit, WatchList
from shluk.library.reports.briefing import briefing_period, make_briefing, selection_for
from shluk.library.reports.publishers import (
    LISTED,
    Comparison,
    OutletCoverage,
    Profile,
    compare,
    outlet_meant,
)
from shluk.library.reports.reader import Reader, refuse_negative
from shluk.library.search.articles import Finding
from shluk.library.search.meaning import HITS
from shluk.library.search.vectors import SearchIndex
from shluk.library.store import articles, facts, outlets, watch_lists
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LibraryFile
from shluk.stories.describe.blind_spots import BLIND_SPOTS_TITLE, absent_meant
from shluk.stories.describe.briefing import ITEMS, Briefing, check_top
from shluk.stories.describe.publishers import publishers_meant
from shluk.stories.describe.result import story_result
from shluk.stories.filters import Filters, Selection
from shluk.stories.records import (
    LIBRARY,
    Affair,
    Story,
    StoryResult,
    number_of,
)
from shluk.text.clean import one_line
from shluk.text.query import query_hint
from shluk.text.spelling import fold

ALL = Filters()


class LibraryView:
    def __init__(self, file: LibraryFile, engine: Engine, bookmarks: Bookmarks) -> None:
        self._file, self._engine, self._index = file, engine, SearchIndex()
        self.bookmarks = bookmarks
        # The languages in which headlines are shown where a story has one, as in "cs,en".
        self.reading_language = engine.settings.lang

    @property
    def clock(self) -> datetime | None:
        """The newest plausible article date. Spans count back from it, and stories close by it."""
        return facts.clock(self._file)

    @property
    def has_articles(self) -> bool:
        return articles.exist(self._file)

    @property
    def identity(self) -> str:
        """A random text that tells this library from every other."""
        return facts.identity(self._file)

    def languages(self) -> list[str]:
        """The languages of all sources and articles."""
        of_sources = (lang for source in all_sources(self._file) for lang in source.feed.langs)
        return sorted({*of_sources, *articles.distinct(self._file, "lang")})

    def source_groups(self) -> list[str]:
        of_sources = (group for source in all_sources(self._file) for group in source.feed.groups)
        return sorted({*of_sources, *articles.groups(self._file)})

    def publishers(self) -> list[str]:
        return sorted(articles.distinct(self._file, "publisher"), key=fold)

    def selection(self, filters: Filters) -> Selection:
        """What these filters stand for now."""
        selection = filters.parsed(spans_from=self.clock or datetime.now(UTC))
        if not selection.source:
            return selection
        return replace(selection, publishers=publishers_meant(selection.source, self.publishers()))

    def story(self, story_id: str) -> Story:
        """The story that an id leads to today."""
        with self._reader() as reader:
            return reader.whole(story_id)

    def stories(self, filters: Filters = ALL, match: str = "") -> StoryResult:
        """The chosen stories, whole, as `find_stories` gives them."""
        with self._reader(filters) as reader:
            return self._result(reader.selected(), reader, _query_key(match, filters), match=match)

    def headlines(self, filters: Filters = ALL, limit: int = 30, offset: int = 0) -> list[Story]:
        """The leading stories, without their articles."""
        with self._reader(filters) as reader:
            return reader.headlines(limit, offset)

    def affair(self, affair_id: str) -> Affair:
        """The affair that an id leads to today, with all its stories."""
        with self._reader() as reader:
            return reader.affair(affair_id)

    def affairs(
        self, filters: Filters = ALL, limit: int = 30, offset: int = 0, most_stories: int = 4
    ) -> list[Affair]:
        """The leading affairs, each with its leading stories but without their articles."""
        with self._reader(filters) as reader:
            return reader.affairs(limit, offset, most_stories)

    def blind_spots(self, filters: Filters = ALL, *, absent: str = "") -> list[Story]:
        """Big stories on which some language or source group is silent, or the `absent` one.

        The most surprising come first.
        """
        with self._reader(filters) as reader:
            return reader.blind_spots(absent_meant(absent, self.languages(), self.source_groups()))

    def blind_spot_report(self, filters: Filters = ALL, *, absent: str = "") -> StoryResult:
        """The blind spots, whole, as a result that can be written."""
        meant = absent_meant(absent, self.languages(), self.source_groups())
        with self._reader(filters) as reader:
            found = reader.wholes([number_of(story.id) for story in reader.blind_spots(meant)])
            result = self._result(
                found, reader, f"blind spots {_query_key(meant, filters)}", absent=meant
            )
        return replace(result, title=BLIND_SPOTS_TITLE)

    @property
    def has_briefed(self) -> bool:
        return bool(facts.last_briefing(self._file))

    def brief(self, filters: Filters = ALL, top: int = ITEMS, *, again: bool = False) -> Briefing:
        """The leading affairs of the filters' time, or else since the last briefing that was marked.

        With `again`, it starts where that one did.
        """
        check_top(top)
        with self._file.reading():
            period = briefing_period(self._file, filters, again)
            selection = selection_for(period, self.selection(filters))
            return make_briefing(
                self._file, Reader(self._file, self.reading_language, selection), period, top
            )

    def publisher_counts(self, filters: Filters = ALL) -> dict[str, int]:
        """Each publisher's articles, the most active first."""
        return outlets.article_counts(self._file, self.selection(filters))

    def profile(self, name: str, filters: Filters = ALL, limit: int = LISTED) -> Profile:
        """What a publisher or source group covered and skipped within a time, and how early it was."""
        with self._reader(filters) as reader:
            return self._coverage(name, reader).profile(limit)

    def profiles(
        self, names: Iterable[str], filters: Filters = ALL, limit: int = LISTED
    ) -> list[Profile]:
        """The figures of those named, or else of the `limit` most active publishers."""
        chosen = list(filter(None, names)) or list(self.publisher_counts(filters))[:limit]
        return [self.profile(name, filters, limit=0) for name in chosen]

    def compare(
        self, name: str, other: str, filters: Filters = ALL, limit: int = LISTED
    ) -> Comparison:
        with self._reader(filters) as reader:
            return compare(
                reader, self._coverage(name, reader), self._coverage(other, reader), limit
            )

    def search(
        self,
        query: str,
        filters: Filters = ALL,
        limit: int = HITS,
        offset: int = 0,
        *,
        words: bool = False,
    ) -> Sequence[Hit]:
        """One page of the articles that match. With `words`, none matches by meaning."""
        refuse_negative(limit, offset)
        with self._finding(WatchList("", query, filters, words)) as finding:
            return finding.hits(list(finding.scores)[offset:][:limit])

    def search_everything(
        self,
        query: str,
        filters: Filters = ALL,
        limit: int = HITS,
        offset: int = 0,
        *,
        words: bool = False,
    ) -> Found:
        """Articles and, unless a filter asks for what only articles have, bookmarks."""
        with self._finding(WatchList("", query, filters, words)) as finding:
            found = finding.page(limit, offset)
        is_unfiltered = self.selection(filters) == Selection()
        links = self.bookmarks.search(query, None, words=words) if is_unfiltered else []
        return replace(
            found, links=links[offset:][:limit], link_count=len(links), hint=query_hint(query)
        )

    def found_stories(
        self, query: str, filters: Filters = ALL, limit: int | None = None, *, words: bool = False
    ) -> StoryResult:
        """All that a search finds, by story. The newest come first, and `limit` counts stories."""
        search = WatchList("", query, filters, words)
        return self._found_stories(search, limit, f"search {_query_key(query, filters)}")

    def watched_stories(self, name: str, limit: int | None = None) -> StoryResult:
        """The stories that a watch list finds. Its name identifies them, whatever its query becomes."""
        saved = self.watch_list(name)
        return self._found_stories(saved, limit, f"watch list {saved.name}")

    def watch_lists(self) -> list[WatchList]:
        return watch_lists.load(self._file)

    def watch_list(self, name: str) -> WatchList:
        for saved in self.watch_lists():
            if saved.name == one_line(name):
                return saved
        raise NotFoundError(f"There is no watch list called {name}.")

    def _coverage(self, name: str, reader: Reader) -> OutletCoverage:
        if reader.selection.stated.keys() - {"since", "until"}:
            raise UsageError("A publisher's coverage takes no filter but the time.")
        return OutletCoverage(
            self._file, reader, outlet_meant(name, self.publishers(), self.source_groups())
        )

    def _found_stories(self, search: WatchList, limit: int | None, key: str) -> StoryResult:
        with self._finding(search) as finding:
            numbers = finding.story_numbers()
            found = finding.stories(numbers[:limit])
            stated = {"words" if search.words else "query": search.query}
            result = self._result(found, finding.reader, key, **stated)
        return replace(result, title=search.query, left_out=len(numbers) - len(found))

    def _result(
        self, found: Sequence[Story], reader: Reader, key: str, **texts: str
    ) -> StoryResult:
        return story_result(
            found,
            reader.affairs_of(found),
            reader.feeds,
            method=LIBRARY,
            langs=reader.langs,
            filters={**reader.selection.stated, **texts},
            identity=f"{self.identity} {key}",
            inputs=[self._file.path],
        )

    @contextmanager
    def _reader(self, filters: Filters = ALL) -> Iterator[Reader]:
        with self._file.reading(), collecting_rarely():
            yield Reader(self._file, self.reading_language, self.selection(filters))

    @contextmanager
    def _finding(self, search: WatchList) -> Iterator[Finding]:
        with self._reader(search.filters) as reader:
            yield Finding(self._file, reader, self._engine, self._index, search.query, search.words)


def _query_key(text: str, filters: Filters) -> str:
    """What names a query's Atom feed. Its times move on, while it is still the same feed."""
    return json.dumps([text, filters.lang, filters.source, filters.group])
