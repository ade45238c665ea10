"""`Library`: feeds watched for months, with story ids that last."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self, Unpack

from shluk.bookmarks.folders.vectors import BOOKMARK_METHODS
from shluk.bookmarks.settings import BookmarkOptions
from shluk.config import Settings
from shluk.encode.encoder import Encoder, with_encoder
from shluk.errors import LibraryError, NotFoundError, UsageError
from shluk.formats.files import as_list
from shluk.library import demo, update
from shluk.library.bookmarks import Bookmarks
from shluk.library.correcting import Corrector
from shluk.library.engine import Engine
from shluk.library.importing import import_articles
from shluk.library.index import SearchIndex
from shluk.library.reading import Reader, refuse_negative
from shluk.library.records import Added, Correction, Found, Hit, Subscription, WatchList
from shluk.library.remembered import change_skipped_hosts, with_skipped_hosts
from shluk.library.schedule import is_due, poll_request
from shluk.library.search import HITS, Matches, find_matches, query_words
from shluk.library.store import articles, corrections, facts, stories, watch_lists
from shluk.library.store.feeds import all_sources, drop_source
from shluk.library.store.file import LibraryFile
from shluk.library.subscriptions import find_feed
from shluk.paths import DEMO_BOOKMARKS, DEMO_NEWS, default_library
from shluk.settings import refuse_other_options
from shluk.stories.describe.publishers import publishers_meant
from shluk.stories.describe.result import story_result
from shluk.stories.filters import Filters, Selection, parse_time
from shluk.stories.group.methods.table import chosen_weights
from shluk.stories.read.collect import NewsInput, collect, require_readable_source
from shluk.stories.read.downloads import download_feeds
from shluk.stories.records import LIBRARY, Affair, Article, Story, StoryResult, id_of_story
from shluk.stories.settings import GroupingOptions
from shluk.text.addresses import is_web
from shluk.text.clean import one_line
from shluk.text.spelling import fold

ALL = Filters()


class LibraryOptions(GroupingOptions, BookmarkOptions, total=False):
    """The keyword arguments of `Library`."""


class Library:
    """One SQLite file of feeds, articles, stories, corrections and bookmarks.

    A call that returns has been stored. Use one object in each thread.
    """

    def __init__(
        self,
        path: str | Path | None = None,
        settings: Settings | None = None,
        *,
        encoder: Encoder | str | Path | None = None,
        create: bool = True,
        **options: Unpack[LibraryOptions],
    ) -> None:
        self.path = Path(path) if path else default_library()
        if not create and not self.path.exists():
            raise LibraryError(f"There is no library at {self.path}. `shluk add` starts one.")
        refuse_other_options("A library", LibraryOptions, options)
        settings = (settings or Settings()).with_options(options)
        self.settings, self._encoder = with_encoder(settings, encoder)
        if self.settings.method not in ("", *BOOKMARK_METHODS):
            chosen_weights(self.settings)  # a method of neither job is refused before any change
        # The languages in which headlines are shown where a story has one, as in "cs,en".
        self.reading_language = self.settings.lang
        self._file, self._index = LibraryFile(self.path), SearchIndex()
        self._engine = Engine(self._file, self.settings, self._encoder)
        self.bookmarks = Bookmarks(self._file, self.settings, self._encoder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def for_thread(self, **options: Unpack[LibraryOptions]) -> "Library":
        """The same library for another thread, sharing this object's search index."""
        other = Library(self.path, self.settings, encoder=self._encoder, **options)
        other._index = self._index
        return other

    @property
    def clock(self) -> datetime | None:
        """The newest plausible article date. Spans count back from it, and stories close by it."""
        return facts.clock(self._file)

    @property
    def has_articles(self) -> bool:
        return articles.exist(self._file)

    def add(self, inputs: NewsInput | Iterable[NewsInput]) -> Added:
        """Add all that `find_stories` takes. Feed addresses are also subscribed to."""
        now = datetime.now(UTC)
        deliveries = collect(as_list(inputs), self._fetch_settings(), now)
        added = import_articles(self._file, self._engine, deliveries, now, polling=False)
        has_feeds = any(is_web(delivery.feed.address) for delivery in deliveries)
        if not (self.settings.offline and has_feeds):  # subscribing needs no request
            require_readable_source(deliveries)
        return added

    @property
    def has_demo(self) -> bool:
        return bool(demo.demo_articles(self._file))

    @property
    def identity(self) -> str:
        """A random text that tells this library from every other."""
        return facts.identity(self._file)

    def added_since(self, mark: int) -> int:
        """How many articles have come since `last_mark` was that."""
        return articles.count_after(self._file, mark)

    @property
    def last_mark(self) -> int:
        return articles.last_key(self._file)

    def add_demo(self) -> None:
        """Add the invented news, and the invented links unless there are real ones to mix them with."""
        self.add(DEMO_NEWS)
        links = Bookmarks(self._file, replace(self.settings, offline=True), self._encoder)
        if not links.result(with_words=False).links:
            links.add(DEMO_BOOKMARKS)

    def remove_demo(self) -> int:
        """Take the demo's articles and links out again, and return their number."""
        with self._corrector() as correct:
            for number in demo.demo_corrections(self._file):
                correct.undo(number)
            keys = list(demo.demo_articles(self._file))
            update.drop_articles(self._file, self._engine, keys)
            demo.forget_source(self._file)
            return len(keys) + demo.remove_links(self._file)

    def poll(self, *, patient: bool = True) -> Added:
        """Ask every feed that is not gone. One that keeps failing is left to wait if `patient`."""
        now, feeds = datetime.now(UTC), self.feeds()
        due = [poll_request(source) for source in feeds if is_due(source, now, patient)]
        deliveries = download_feeds(due, self._fetch_settings(), now)
        added = import_articles(self._file, self._engine, deliveries, now, polling=True)
        return replace(added, skipped_sources=len(feeds) - len(due))

    def skip(self, *hosts: str) -> None:
        """From now on, request nothing from these hosts or those below them."""
        change_skipped_hosts(self._file, skip=hosts)

    def unskip(self, *hosts: str) -> None:
        change_skipped_hosts(self._file, skip=(), unskip=hosts)

    def feeds(self) -> list[Subscription]:
        return [source for source in all_sources(self._file) if is_web(source.feed.address)]

    def remove_feed(self, name: str) -> None:
        """Unsubscribe from a feed, by its address or title. Its articles stay."""
        with self._file.writing():
            drop_source(self._file, find_feed(name, self.feeds()).address)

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
            return reader.blind_spots(absent)

    def search(
        self, query: str, filters: Filters = ALL, limit: int = HITS, offset: int = 0
    ) -> Sequence[Hit]:
        return self._found(query, filters, limit, offset).hits

    def search_everything(
        self, query: str, filters: Filters = ALL, limit: int = HITS, offset: int = 0
    ) -> Found:
        """Articles and, unless a filter asks for what only articles have, bookmarks."""
        found, unfiltered = self._found(query, filters, limit, offset), Selection()
        links = self.bookmarks.search(query, None) if self.selection(filters) == unfiltered else []
        return replace(found, links=links[offset:][:limit], link_count=len(links))

    def found_stories(
        self, query: str, filters: Filters = ALL, limit: int | None = None
    ) -> StoryResult:
        """The stories of all that a search finds, newest first, or the newest `limit` of them."""
        return self._found_stories(query, filters, limit, f"search {_query_key(query, filters)}")

    def watched_stories(self, name: str, limit: int | None = None) -> StoryResult:
        """The stories that a watch list finds. Its name identifies them, whatever its query becomes."""
        saved = self.watch_list(name)
        return self._found_stories(saved.query, saved.filters, limit, f"watch list {saved.name}")

    def watch_lists(self) -> list[WatchList]:
        return watch_lists.load(self._file)

    def watch_list(self, name: str) -> WatchList:
        for saved in self.watch_lists():
            if saved.name == one_line(name):
                return saved
        raise NotFoundError(f"There is no watch list called {name}.")

    def save_search(
        self, name: str, query: str, filters: Filters = ALL, *, overwrite: bool = False
    ) -> None:
        """Keep a search as a watch list. Another of that name is replaced only with `overwrite`."""
        # Both raise now for what would fail at every later run.
        query_words(query)
        self.selection(filters)
        new = WatchList(one_line(name), query, filters)
        if not new.name:
            raise UsageError("A watch list needs a name.")
        with self._file.writing():
            for old in self.watch_lists():
                if old.name == new.name and old != new and not overwrite:
                    raise UsageError(
                        f"There is a watch list called {old.name} already, for “{old.query}”. "
                        "Choose another name, or ask to replace it."
                    )
            watch_lists.save(self._file, new)

    def forget_search(self, name: str) -> None:
        with self._file.writing():
            watch_lists.delete(self._file, self.watch_list(name).name)

    def merge(self, *story_ids: str) -> Correction:
        """Merge stories, or affairs, into the first. The other ids then lead to it."""
        with self._corrector() as correct:
            return correct.merge(story_ids)

    def split(self, story_id: str, article_ids: Sequence[str]) -> Correction:
        """Part these articles from their story, whose larger part keeps the id, or stories from an affair."""
        with self._corrector() as correct:
            return correct.split(story_id, article_ids)

    def move(self, article_ids: Sequence[str], story_id: str) -> Correction:
        """Move articles to a story, or stories to an affair."""
        with self._corrector() as correct:
            return correct.move(article_ids, story_id)

    def rename(self, story_id: str, title: str) -> Correction:
        with self._corrector() as correct:
            return correct.rename(story_id, title)

    def undo(self, number: int | None = None) -> Correction:
        """Take back a correction, by default the last."""
        with self._corrector() as correct:
            return correct.undo(number)

    def corrections(self) -> list[Correction]:
        return corrections.active(self._file)

    def gold(self) -> list[tuple[Article, str]]:
        """The articles of corrected stories, each with its story's id."""
        with self._file.reading():
            keys = corrections.judged_articles(self._file)
            judged, numbers = (
                articles.with_keys(self._file, keys),
                articles.stories_of(self._file, keys),
            )
        return [(article, id_of_story(numbers[key])) for key, article in judged.items()]

    def prune(self, before: str | datetime, dry_run: bool = False) -> int:
        """Drop the articles dated before a time, and return their number.

        A span such as 90d is their age, and so counts back from now.
        """
        limit = parse_time(str(before), spans_from=datetime.now(UTC))
        with self._file.writing():
            old = articles.dates_before(self._file, limit)
            if old and not dry_run:
                update.prune(self._file, self._engine, old)
        return len(old)

    def _fetch_settings(self) -> Settings:
        self.skip(*self.settings.skip)
        return with_skipped_hosts(self._file, self.settings)

    def _matches(self, query: str, reader: Reader) -> Matches:
        return find_matches(self._file, self._engine, self._index, query, reader.selection)

    def _found(self, query: str, filters: Filters, limit: int, offset: int) -> Found:
        refuse_negative(limit, offset)
        with self._reader(filters) as reader:
            matches = self._matches(query, reader)
            hits = reader.hits(matches, list(matches.scores)[offset:][:limit])
        return Found(hits, hit_count=len(matches.scores))

    def _found_stories(
        self, query: str, filters: Filters, limit: int | None, key: str
    ) -> StoryResult:
        with self._reader(filters) as reader:
            numbers = stories.latest_first(self._file, list(self._matches(query, reader).scores))
            found = reader.wholes(numbers[:limit])
            result = self._result(found, reader, key, query=query)
        return replace(result, title=query, left_out=len(numbers) - len(found))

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
            inputs=[self.path],
        )

    @contextmanager
    def _reader(self, filters: Filters = ALL) -> Iterator[Reader]:
        with self._file.reading():
            yield Reader(self._file, self.reading_language, self.selection(filters))

    @contextmanager
    def _corrector(self) -> Iterator[Corrector]:
        with self._file.writing():
            yield Corrector(self._file, self._engine, self.reading_language)


def _query_key(text: str, filters: Filters) -> str:
    """What names a query's Atom feed. Its times move on, while it is still the same feed."""
    return json.dumps([text, filters.lang, filters.source, filters.group])
