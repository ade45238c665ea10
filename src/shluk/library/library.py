"""`Library`: feeds watched for months, with story ids that last."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self, Unpack

from shluk.bookmarks.folders.vectors import BOOKMARK_METHODS
from shluk.config import Settings
from shluk.encode.encoder import Encoder, with_encoder
from shluk.errors import LibraryError, UsageError
from shluk.formats.read.files import as_list
from shluk.formats.read.frames import as_inputs
from shluk.formats.write.spreadsheet import Table
from shluk.keywords import LibraryOptions
from shluk.library.alerts import delivery, watch_lists
from shluk.library.alerts.alerts import Alerts
from shluk.library.alerts.targets import targets_of
from shluk.library.backup import back_up
from shluk.library.bookmarks import demo
from shluk.library.bookmarks.browsers import Browsers
from shluk.library.bookmarks.collection import Bookmarks
from shluk.library.corrections.descriptions import Names
from shluk.library.corrections.of_stories import Corrector
from shluk.library.feeds import pruning
from shluk.library.feeds.importing import import_articles
from shluk.library.feeds.schedule import (
    has_asked_to_wait,
    has_stalled,
    is_due,
    last_read,
    poll_request,
)
from shluk.library.feeds.subscriptions import find_feed
from shluk.library.grouping.engine import Engine
from shluk.library.records import (
    HITS,
    Added,
    Alert,
    Correction,
    Found,
    Hit,
    Round,
    Subscription,
    WatchList,
)
from shluk.library.reports import choices, results
from shluk.library.reports.briefing import make_briefing, record_briefing
from shluk.library.reports.dossier import is_id, leading_line, make_dossier, subject_with_id
from shluk.library.reports.publishers import (
    LISTED,
    Comparison,
    OutletCoverage,
    Profile,
    StoryList,
    compare,
    story_list,
)
from shluk.library.reports.reader import Reader, refuse_negative
from shluk.library.search.articles import ArticleSearch
from shluk.library.search.vectors import SearchIndex
from shluk.library.skipping import change_skipped_hosts, with_skipped_hosts
from shluk.library.standing.briefings import StandingBriefings
from shluk.library.store import affairs, articles, corrections, coverage, debts, facts, outlets
from shluk.library.store.feeds import all_sources, drop_source
from shluk.library.store.file import LibraryFile
from shluk.library.store.watch_lists import load as load_watch_lists
from shluk.paths import DEMO_BOOKMARKS, DEMO_NEWS, default_library
from shluk.progress import counted, log
from shluk.stories.briefing.compose import ITEMS
from shluk.stories.briefing.records import Briefing
from shluk.stories.describe.silence import are_archives
from shluk.stories.dossier.compose import check_top
from shluk.stories.dossier.records import Dossier, Subject
from shluk.stories.filters import Filters, Selection, parse_time
from shluk.stories.group.methods.table import chosen_weights
from shluk.stories.read.collect import NewsInput, collect, require_readable_source
from shluk.stories.read.downloads import download_feeds
from shluk.stories.records import Affair, Article, Line, Story, id_of_affair
from shluk.stories.result import StoryResult
from shluk.stories.translate.translations import Translations
from shluk.stories.write.tables import table_of_counts
from shluk.text.addresses import is_web
from shluk.text.languages import codes_in
from shluk.text.query import query_hint, query_title
from shluk.text.zones import in_zone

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
        encoder: Encoder | str | Path | None = None,
        create: bool = True,
        **options: Unpack[LibraryOptions],
    ) -> None:
        self.path = Path(path) if path else default_library()
        if not create and not self.path.exists():
            raise LibraryError(f"There is no library at {self.path}.", "`shluk add` starts one.")
        settings = Settings.for_call("Library", settings, options)
        self.settings, self._encoder = with_encoder(settings, encoder)
        if self.settings.method not in ("", *BOOKMARK_METHODS):
            chosen_weights(self.settings)  # a method of neither job is refused before any change
        self._file = file = LibraryFile(self.path)
        self._engine, self._index = Engine(file, self.settings, self._encoder), SearchIndex()
        # The languages in which headlines are shown where a story has one, as in "cs,en".
        self.reading_language = self.settings.lang
        # The time zone in which days are typed and shown. If it is empty, the machine's.
        self.zone = self.settings.zone
        self.bookmarks = Bookmarks(file, self.settings, self._encoder)
        self.browsers = Browsers(file, self.settings, self._encoder)
        self.standing = StandingBriefings(file, self.settings, self._watched)
        self._alerts = Alerts(file, self._reader, self._search)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def for_thread(self, **options: Unpack[LibraryOptions]) -> "Library":
        """The same library for another thread, sharing this object's search index."""
        other = Library(self.path, self.settings, encoder=self._encoder, **options)
        other._index, other.bookmarks.finder = self._index, self.bookmarks.finder
        other.bookmarks.likenesses = self.bookmarks.likenesses
        other.bookmarks.first_sort_notes = self.bookmarks.first_sort_notes
        other.browsers.finder = self.browsers.finder
        return other

    @property
    def clock(self) -> datetime | None:
        """The newest plausible article date. Spans count back from it, and stories close by it."""
        return facts.CLOCK.of(self._file)

    @property
    def has_articles(self) -> bool:
        return articles.exist(self._file)

    @property
    def identity(self) -> str:
        """A random text that tells this library from every other."""
        return facts.IDENTITY.of(self._file)

    def languages(self) -> list[str]:
        return choices.languages(self._file)

    def source_groups(self) -> list[str]:
        return choices.source_groups(self._file)

    def publishers(self) -> list[str]:
        return choices.publishers(self._file)

    @property
    def is_archive(self) -> bool:
        """Whether all its sources are press archives, which have no last days worth opening with."""
        return are_archives([source.feed for source in all_sources(self._file)])

    def selection(self, filters: Filters) -> Selection:
        """What these filters stand for now."""
        with in_zone(self.zone):
            return choices.selection(self._file, filters)

    def unknown_names(self, filters: Filters) -> list[str]:
        """A sentence for each publisher or source group in these filters that no article is from."""
        return choices.unknown_names(self._file, filters)

    def add(self, inputs: NewsInput | Iterable[NewsInput]) -> Added:
        """Add all that `find_stories` takes. Feed addresses are also subscribed to."""
        now = datetime.now(UTC)
        harvests = collect(as_inputs(inputs), self._fetch_settings(), now)
        subscribed = len(self.feeds())
        added = import_articles(self._file, self._engine, harvests, now, polling=False)
        if any(is_web(source.feed.address) and not source.typed for source in harvests):
            new = max(len(self.feeds()) - subscribed, 0)
            log.info("Subscribed to %s from the list.", counted(new, "new feed"))
        has_feeds = any(is_web(source.feed.address) for source in harvests)
        if not (self.settings.offline and has_feeds):  # subscribing needs no request
            require_readable_source(harvests)
        return replace(added, alerts=self._alerts.check()) if added.new or added.updated else added

    @property
    def has_demo(self) -> bool:
        return bool(articles.invented(self._file))

    def added_since(self, key: int) -> int:
        """How many articles have come since `last_article` was that."""
        return articles.count_after(self._file, key)

    @property
    def last_article(self) -> int:
        return articles.last_key(self._file)

    def add_demo(self) -> None:
        """Add the invented news, and the invented links unless there are real ones to mix them with."""
        self.add(DEMO_NEWS)
        links = Bookmarks(self._file, replace(self.settings, offline=True), self._encoder)
        if not links.result(with_words=False).links:
            links.add(DEMO_BOOKMARKS)

    def remove_demo(self) -> int:
        """Take the demo's articles and links out again, and return their number."""
        with self._file.writing():
            return pruning.drop_invented(self._file, self._engine) + demo.remove_links(self._file)

    def poll(self, *, patient: bool = True) -> Added:
        """Ask every feed that is not gone. One that keeps failing is left to wait if `patient`."""
        return self._poll(lambda _: patient)

    def _poll(self, may_wait: Callable[[Subscription], bool]) -> Added:
        now, feeds = datetime.now(UTC), self.feeds()
        due = [poll_request(source) for source in feeds if is_due(source, now, may_wait(source))]
        harvests = download_feeds(due, self._fetch_settings(), now)
        added = import_articles(self._file, self._engine, harvests, now, polling=True)
        return replace(added, skipped_sources=len(feeds) - len(due), alerts=self._alerts.check())

    def poll_and_alert(
        self, *, notify: str | Iterable[str] = (), run: str | Iterable[str] = ()
    ) -> Round:
        """Poll, raise alerts, and send them to these Apprise addresses and commands.

        The standing briefings that are due then go to their own targets.
        """
        targets = targets_of(as_list(notify), as_list(run))
        delivery.introduce(self._file, targets)
        # A briefing should miss no feed that has come back, as they all do when a laptop is online again.
        added = self._poll(has_asked_to_wait) if self.standing.owed() else self.poll()
        with in_zone(self.zone):
            still_owed = delivery.deliver(self._file, targets)
        return Round(added, added.alerts, still_owed + self.standing.send_owed())

    @property
    def has_stalled(self) -> bool:
        """Whether it has feeds, of which none was read in the time of three polls."""
        interval = timedelta(minutes=self.settings.fetch.poll_minutes)
        return has_stalled(self.feeds(), datetime.now(UTC), interval)

    def send_new_alerts(self, *, notify: Iterable[str], run: Iterable[str]) -> None:
        """Between two rounds: send at once what some other way of adding articles has raised."""
        if debts.has_unwatched(self._file):
            with in_zone(self.zone):
                delivery.deliver(self._file, targets_of(notify, run))

    def alerts(self, limit: int = 50) -> list[Alert]:
        """The newest first."""
        return self._alerts.recent(limit)

    def web_token(self, *, renew: bool = False) -> str:
        """The secret that `shluk serve` asks visitors for. It lasts until it is renewed."""
        if renew or not facts.WEB_TOKEN.of(self._file):
            with self._file.writing():
                if renew or not facts.WEB_TOKEN.of(self._file):
                    facts.WEB_TOKEN.set(self._file, secrets.token_hex(24))
        return facts.WEB_TOKEN.of(self._file)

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

    def story(self, story_id: str) -> Story:
        """The story that an id leads to today."""
        with self._reader() as reader:
            return reader.whole(story_id)

    def stories(self, filters: Filters = ALL, match: str = "") -> StoryResult:
        """The chosen stories, whole, as `find_stories` gives them."""
        with self._reader(filters) as reader:
            key = results.query_key(match, filters)
            return results.result_of(reader, reader.selected(), key, match=match)

    def counts(self, filters: Filters = ALL) -> Table:
        """The table of counts that `stories` would give, without loading those."""
        with self._file.snapshot():
            return table_of_counts(coverage.counted_articles(self._file, self.selection(filters)))

    def headlines(self, filters: Filters = ALL, limit: int = 30, offset: int = 0) -> list[Story]:
        """The leading stories, without their articles."""
        with self._reader(filters) as reader:
            return reader.headlines(limit, offset)

    def affair(self, affair_id: str) -> Affair:
        """The affair that an id leads to today, with all its stories."""
        with self._reader() as reader:
            return reader.affair(affair_id)

    def affair_id(self, given: str) -> str:
        """The id that an affair's leads to today."""
        return id_of_affair(affairs.resolve(self._file, given).number)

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
            return results.blind_spots(reader, absent)

    def blind_spot_report(self, filters: Filters = ALL, *, absent: str = "") -> StoryResult:
        """The blind spots, whole, as a result that can be written."""
        with self._reader(filters) as reader:
            return results.blind_spot_result(reader, filters, absent)

    @property
    def has_briefed(self) -> bool:
        return bool(facts.BRIEFED.of(self._file))

    def brief(self, filters: Filters = ALL, top: int = ITEMS, *, again: bool = False) -> Briefing:
        """What happened in the filters' time, or else since the last briefing that was marked.

        With `again`, it starts where that one did.
        """
        with self._file.snapshot(), in_zone(self.zone):
            hits, last = self._watched(), facts.BRIEFED.of(self._file)
            made = make_briefing(self._file, self.reading_language, filters, top, hits, last, again)
            read = last_read(self.feeds()) if self.has_stalled else None
            is_covered = read and made.period.is_closed and (made.period.end or read) <= read
            return replace(
                made, unread_since=None if is_covered else read, translations=self.translations()
            )

    def mark_briefed(self, briefing: Briefing) -> None:
        """Let the next briefing start after this one, unless a filter has left some news out of it."""
        with self._file.writing():
            record_briefing(self._file, briefing)

    def dossier(
        self, subject: str, filters: Filters = ALL, top: int | None = None, *, words: bool = False
    ) -> Dossier:
        """How an affair, a story or the matter of a query went, and how each language covered it.

        `top` is the most developments. With `words`, a query matches nothing by meaning.
        """
        check_top(top)
        if not subject.strip():
            raise UsageError("A dossier needs a subject: an affair's or a story's id, or a query.")
        with self._reader(filters) as reader:
            if is_id(subject):
                about, keys = subject_with_id(reader, subject)
            else:
                asked = WatchList("", subject.strip(), filters, words)
                keys = list(ArticleSearch(reader, self._engine, self._index, asked).scores)
                about = Subject("query", asked.query, query_title(asked.query), by_words=words)
            return replace(make_dossier(reader, about, keys, top), translations=self.translations())

    def translations(self) -> Translations:
        """None yet, but able to fetch them into the reading language if a server is set."""
        langs = codes_in(self.reading_language or facts.LANGUAGE.of(self._file))
        return Translations.to_fetch(self.settings.translate, langs)

    def leading_line(self, affair: Affair, filters: Filters = ALL) -> Line | None:
        """The headline that leads a large affair better than its leading story's does."""
        with self._reader(filters) as reader:
            return leading_line(reader, affair)

    def publisher_counts(self, filters: Filters = ALL) -> dict[str, int]:
        """Each publisher's articles, the most active first."""
        return outlets.article_counts(self._file, self.selection(filters))

    def profile(self, name: str, filters: Filters = ALL, limit: int = LISTED) -> Profile:
        """What a publisher or source group covered and skipped within a time, and how early it was."""
        with self._reader(filters) as reader:
            return OutletCoverage(reader, name).profile(limit)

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
            return compare(reader, name, other, limit)

    def publisher_stories(
        self,
        kind: str,
        name: str,
        other: str = "",
        filters: Filters = ALL,
        limit: int = LISTED,
        offset: int = 0,
    ) -> StoryList:
        """The stories behind one count of a profile, such as "first", or of a comparison."""
        refuse_negative(limit, offset)
        with self._reader(filters) as reader:
            return story_list(reader, kind, name, other, slice(offset, offset + limit))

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
        with self._search(WatchList("", query, filters, words)) as search:
            return search.hits(limit, offset)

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
        with self._search(WatchList("", query, filters, words)) as search:
            found = search.page(limit, offset)
        is_unfiltered = self.selection(filters) == Selection()
        links = self.bookmarks.search(query, None, words=words) if is_unfiltered else []
        return replace(
            found,
            links=links[offset:][:limit],
            link_count=len(links),
            hint=query_hint(query, bool(found.hit_count or links)),
        )

    def found_stories(
        self, query: str, filters: Filters = ALL, limit: int | None = None, *, words: bool = False
    ) -> StoryResult:
        """All that a search finds, by story. The newest come first, and `limit` counts stories."""
        with self._search(WatchList("", query, filters, words)) as search:
            return search.result(limit, f"search {results.query_key(query, filters)}")

    def watched_stories(self, name: str, limit: int | None = None) -> StoryResult:
        """The stories that a watch list finds. Its name identifies them, whatever its query becomes."""
        saved = self.watch_list(name)
        with self._search(saved) as search:
            return replace(search.result(limit, f"watch list {saved.name}"), title=saved.name)

    def watch_lists(self) -> list[WatchList]:
        return load_watch_lists(self._file)

    def watch_list(self, name: str) -> WatchList:
        return watch_lists.named(self._file, name)

    def save_search(
        self,
        name: str,
        query: str,
        filters: Filters = ALL,
        *,
        words: bool = False,
        overwrite: bool = False,
    ) -> None:
        """Keep a search as a watch list. Another of that name is replaced only with `overwrite`."""
        watch_lists.save(self._file, WatchList(name, query, filters, words), overwrite)

    def forget_search(self, name: str) -> None:
        watch_lists.forget(self._file, name)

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
        with self._file.snapshot():
            return corrections.gold(self._file)

    def prune(self, before: str | datetime, dry_run: bool = False) -> int:
        """Drop the articles dated, or else added, before a time, and return their number.

        A span such as 90d is their age, and so counts back from now.
        """
        with in_zone(self.zone):
            limit = parse_time(str(before), spans_from=datetime.now(UTC))
        return pruning.prune(self._file, self._engine, limit, dry_run)

    def backup(self, path: str | Path) -> None:
        """Copy the library to a file, which is safe while others use it."""
        back_up(self._file, Path(path))

    def _watched(self) -> dict[str, set[int]]:
        return watch_lists.hits(self._file, self._search)

    def _fetch_settings(self) -> Settings:
        self.skip(*self.settings.skip)
        return with_skipped_hosts(self._file, self.settings)

    @contextmanager
    def _corrector(self) -> Iterator[Corrector]:
        with self._file.writing():
            reader = Reader(self._file, self.reading_language, Selection())
            yield Corrector(self._file, self._engine, Names(self._file, reader.title))

    @contextmanager
    def _reader(self, filters: Filters = ALL) -> Iterator[Reader]:
        with self._file.snapshot(), in_zone(self.zone):
            yield Reader(self._file, self.reading_language, self.selection(filters))

    @contextmanager
    def _search(self, asked: WatchList) -> Iterator[ArticleSearch]:
        with self._reader(asked.filters) as reader:
            yield ArticleSearch(reader, self._engine, self._index, asked)
