"""`Library`: feeds watched for months, with story ids that last."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from shluk.bookmarks.folders.vectors import BOOKMARK_METHODS
from shluk.encode.encoder import Encoder, own_encoder
from shluk.errors import LibraryError, NotFoundError, UsageError
from shluk.formats.columns import Columns
from shluk.library.bookmarks import Bookmarks
from shluk.library.correcting import Corrector
from shluk.library.engine import Engine
from shluk.library.intake import Added, take_in
from shluk.library.reading import Reader
from shluk.library.records import Correction, Hit, Subscription, WatchList
from shluk.library.regroup import clock, settle, wind_clock
from shluk.library.remembered import change_skipped_hosts, with_skipped_hosts
from shluk.library.schedule import is_due, validators_to_send
from shluk.library.search import search, words_query
from shluk.library.store import corrections, stories
from shluk.library.store.articles import article_of
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LISTED, LibraryFile
from shluk.paths import DEMO_BOOKMARKS, DEMO_NEWS, default_library
from shluk.settings import Settings, refuse_options, with_options
from shluk.stories.filters import Filters
from shluk.stories.find import matching
from shluk.stories.group.methods.table import chosen_weights
from shluk.stories.read.collect import Input, as_list, collect, require_a_source
from shluk.stories.read.downloads import Wanted, download_feeds
from shluk.stories.records import LIBRARY, Article, Story, StoryResult
from shluk.text.addresses import feed_address, is_web
from shluk.text.clean import one_line
from shluk.text.dates import parse_bound, time_bounds
from shluk.text.languages import checked_language
from shluk.text.secrets import without_secrets

ALL = Filters()


class Library:
    """One SQLite file of feeds, articles, stories, corrections and bookmarks.

    A call that returns has been stored. Use one object in each thread.
    """

    def __init__(
        self,
        path: str | Path | None = None,
        settings: Settings | None = None,
        *,
        encoder: Encoder | str | None = None,
        create: bool = True,
        **options: Any,
    ) -> None:
        encoder, options = own_encoder(encoder, options)
        self.path = Path(path) if path else default_library()
        if not create and not self.path.exists():
            raise LibraryError(f"There is no library at {self.path}. `shluk add` starts one.")
        refuse_options(options, ("stories", "since", "until", "match"), "A library")
        self.settings = with_options(settings, options)
        if self.settings.method not in ("", *BOOKMARK_METHODS):
            chosen_weights(self.settings)  # a method of neither job is refused before any change
        self._file, self._encoder = LibraryFile(self.path), encoder
        self._engine = Engine(self._file, self.settings, encoder)
        self.bookmarks = Bookmarks(self._file, self.settings, encoder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.db.close()

    @property
    def clock(self) -> datetime | None:
        """The newest plausible article date, by which quiet stories close."""
        return clock(self._file)

    @property
    def has_articles(self) -> bool:
        return bool(self._file.value("SELECT 1 FROM articles LIMIT 1"))

    def add(self, inputs: Input | Iterable[Input]) -> Added:
        """Add all that `find_stories` takes. Feed addresses are also subscribed to."""
        now = datetime.now(UTC)
        deliveries = collect(as_list(inputs), self._fetch_settings(), now)
        added = take_in(self._file, self._engine, deliveries, now)
        if not (self.settings.offline and any(is_web(each.feed.address) for each in deliveries)):
            require_a_source(deliveries)
        return added

    def add_demo(self) -> None:
        self.add(DEMO_NEWS)
        Bookmarks(self._file, replace(self.settings, offline=True), self._encoder).add(
            DEMO_BOOKMARKS
        )

    def poll(self) -> Added:
        """Ask every subscribed feed once, except those that are gone or are backing off."""
        now = datetime.now(UTC)
        due = [
            Wanted(
                each.feed,
                each.trusted,
                validators_to_send(each),
                each.private_hosts,
                Columns("news", each.columns),
                may_be_page=each.succeeded is None,
            )
            for each in self.feeds()
            if is_due(each, now)
        ]
        deliveries = download_feeds(due, self._fetch_settings(), now)
        return take_in(self._file, self._engine, deliveries, now, polling=True)

    def skip(self, *hosts: str) -> None:
        """From now on, request nothing from these hosts or those below them."""
        change_skipped_hosts(self._file, hosts)

    def unskip(self, *hosts: str) -> None:
        change_skipped_hosts(self._file, (), hosts)

    def feeds(self) -> list[Subscription]:
        return [source for source in all_sources(self._file) if is_web(source.feed.address)]

    def remove_feed(self, name: str) -> None:
        """By address or title. Its articles stay."""
        with self._file.writing():
            feeds = [source.feed for source in self.feeds()]
            found = [f for f in feeds if feed_address(name) == f.address] or [
                f for f in feeds if name in (f.title, without_secrets(f.address))
            ]
            if len(found) != 1:
                raise NotFoundError(
                    f"{'Several feeds are' if found else 'No feed is'} called "
                    f"{without_secrets(name)}. Give its address."
                )
            self._file.rows("DELETE FROM feeds WHERE address = ?", found[0].address)

    def story(self, story_id: str, most_articles: int | None = None) -> Story:
        """The story that an id leads to today."""
        with self._reader() as reader:
            return reader.whole(stories.resolve(self._file, story_id), most_articles)

    def stories(self, filters: Filters = ALL, match: str = "") -> StoryResult:
        """Whole stories, as `find_stories` gives them."""
        bounds = time_bounds(filters.since, filters.until, datetime.now(UTC))
        with self._reader() as reader:
            found = filter(None, (reader.within(row, *bounds) for row in reader.ranked(filters)))
            return self._result(matching(found, match), reader, _query_key(match, filters))

    def headlines(self, filters: Filters = ALL, limit: int = 30, offset: int = 0) -> list[Story]:
        """The leading stories, without their articles."""
        with self._reader() as reader:
            return [reader.summary(row) for row in reader.ranked(filters, limit, offset)]

    def blind_spots(self, filters: Filters = ALL) -> Sequence[Story]:
        """Big stories on which a language or source group with healthy feeds is silent."""
        with self._reader() as reader:
            return reader.blind_spots(filters)

    def sources(self) -> tuple[list[str], list[str]]:
        """The languages and the source groups that there are to filter by."""
        feeds = [source.feed for source in all_sources(self._file)]
        return sorted({lang for f in feeds for lang in f.langs}), sorted(
            {g for f in feeds for g in f.groups}
        )

    def search(self, query: str, filters: Filters = ALL, limit: int = 20) -> list[Hit]:
        with self._reader() as reader:
            return search(self._file, self._engine, query, filters, limit, reader.lang)

    def watch_lists(self) -> list[WatchList]:
        saved = (
            (row["name"], json.loads(row["search"]))
            for row in self._file.rows("SELECT * FROM watch_lists ORDER BY name")
        )
        return [WatchList(name, values.pop("query"), Filters(**values)) for name, values in saved]

    def watch_list(self, name: str) -> WatchList:
        if found := next((w for w in self.watch_lists() if w.name == one_line(name)), None):
            return found
        raise NotFoundError(f"There is no watch list called {name}.")

    def save_search(self, name: str, query: str, filters: Filters = ALL) -> None:
        words_query(query)
        time_bounds(filters.since, filters.until, datetime.now(UTC))
        checked_language(filters.lang)
        if not one_line(name):
            raise UsageError("A watch list needs a name.")
        with self._file.writing():
            self._file.insert(
                "watch_lists",
                {"name": one_line(name), "search": {"query": query, **asdict(filters)}},
                "REPLACE",
            )

    def forget_search(self, name: str) -> None:
        with self._file.writing():
            self._file.rows("DELETE FROM watch_lists WHERE name = ?", self.watch_list(name).name)

    def found_stories(self, query: str, filters: Filters = ALL, limit: int = 200) -> StoryResult:
        """The stories of a search's best `limit` articles, newest first."""
        with self._reader() as reader:
            ids = dict.fromkeys(hit.story.id for hit in self.search(query, filters, limit))
            found = [reader.whole(stories.resolve(self._file, each)) for each in ids]
        found.sort(key=lambda story: story.end.timestamp() if story.end else 0, reverse=True)
        result = self._result(found, reader, f"search {_query_key(query, filters)}")
        return replace(result, title=query)

    def watched_stories(self, name: str, limit: int = 200) -> StoryResult:
        """The stories that a watch list finds. Its name identifies them, whatever its query becomes."""
        saved = self.watch_list(name)
        found = self.found_stories(saved.query, saved.filters, limit)
        return replace(found, identity=f"{self._file.fact('identity')} watch list {saved.name}")

    def merge(self, *story_ids: str) -> Correction:
        """Into the first. The other ids then lead to it."""
        with self._corrector() as correct:
            return correct.merge(story_ids)

    def split(self, story_id: str, article_ids: Sequence[str]) -> Correction:
        """Part these articles from the rest. The larger part keeps the id."""
        with self._corrector() as correct:
            return correct.split(story_id, article_ids)

    def move(self, article_ids: Sequence[str], story_id: str) -> Correction:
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
        return corrections.standing(self._file)

    def gold(self) -> list[tuple[Article, str]]:
        """The articles of corrected stories, each with its story's id."""
        with self._file.reading():
            rows = self._file.rows(
                f"SELECT * FROM articles WHERE key IN {LISTED}",
                corrections.judged_articles(self._file),
            )
        return [(article_of(row), stories.story_id(row["story"])) for row in rows]

    def prune(self, before: str | datetime, dry_run: bool = False) -> int:
        """Drop the articles dated before a time, such as 2024-06-01 or 90d. Returns their number."""
        limit = parse_bound(str(before), datetime.now(UTC))
        with self._file.writing():
            affected = self._file.column("SELECT story FROM articles WHERE date < ?", limit)
            if affected and not dry_run:
                newest = self._file.value("SELECT max(date) FROM articles WHERE date < ?", limit)
                self._file.set_fact(
                    "pruned_before", max(newest + 1, self._file.fact("pruned_before") or 0)
                )
                self._file.rows("DELETE FROM articles WHERE date < ?", limit)
                settle(self._file, self._engine, [], also=affected)
                wind_clock(self._file)
        return len(affected)

    def _fetch_settings(self) -> Settings:
        self.skip(*self.settings.skip)
        return with_skipped_hosts(self._file, self.settings)

    def _result(self, found: Iterable[Story], reader: Reader, query: str) -> StoryResult:
        identity, inputs = f"{self._file.fact('identity')} {query}", (self.path.resolve(),)
        return StoryResult(tuple(found), reader.feeds, LIBRARY, identity=identity, inputs=inputs)

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        with self._file.reading():
            yield Reader(self._file, self.settings.lang)

    @contextmanager
    def _corrector(self) -> Iterator[Corrector]:
        with self._file.writing():
            yield Corrector(self._file, self._engine)


def _query_key(text: str, filters: Filters) -> str:
    """Without the times, which move on while it is still the same feed to its reader."""
    return json.dumps([text, filters.lang, filters.source, filters.group])
