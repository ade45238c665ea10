"""Storing what sources have brought: new articles, revisions of old ones, and each feed's health.

Downloading and encoding take most of the time, so they are done before the library is locked.
The rest gives way to any other writer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from shluk.arrays import Array
from shluk.encode.vectors import encode_texts
from shluk.library.alerts.alerts import open_topics
from shluk.library.corrections.apply import apply_corrections
from shluk.library.feeds.revisions import recognise, revised
from shluk.library.feeds.subscriptions import after_harvest, after_move, superseded_subscription
from shluk.library.grouping.clock import QUIET
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.lasting_ids import GROWTH
from shluk.library.grouping.regroup import regroup
from shluk.library.records import Added, StoredArticle, Subscription, digest_of
from shluk.library.skipping import with_skipped_hosts
from shluk.library.store import articles, facts, vectors
from shluk.library.store.feeds import all_sources, drop_moved_source, put_source
from shluk.library.store.file import LibraryFile
from shluk.library.store.giving_way import GaveWayError
from shluk.progress import log
from shluk.stories.filters import Selection
from shluk.stories.read.full_text import page_texts, with_page_text
from shluk.stories.read.harvests import Harvest
from shluk.stories.read.ids import possible_ids
from shluk.stories.records import Article
from shluk.text.addresses import is_web
from shluk.workers import Workers, open_workers

# What a site repeats on its pages is also learned from so many stored articles of each feed.
EARLIER_PAGES = 100
# After so many other writers, an import has its turn.
MOST_WAYS_GIVEN = 30


class _NotEncodedError(Exception):
    """The transaction needs vectors that were not foreseen. It is rolled back, and tried again."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts


@dataclass
class _Changes:
    """What an import has written, by article key."""

    new: dict[int, Article] = field(default_factory=dict)
    # With another text or time, and so in need of grouping again.
    rewritten: dict[int, Article] = field(default_factory=dict)
    # Changed in a way that only its story's description shows.
    touched: set[int] = field(default_factory=set)


def import_articles(
    file: LibraryFile, engine: Engine, harvests: Sequence[Harvest], now: datetime, polling: bool
) -> Added:
    """Store and group what the harvests hold, in one transaction."""
    settings = with_skipped_hosts(file, engine.settings)
    to_remember = engine.settings_to_remember()
    with open_workers(settings) as workers:
        harvested = [article for harvest in harvests for article in harvest.articles]
        pages = {}
        if settings.full_text:
            feeds = [harvest.feed.address for harvest in harvests]
            earlier = articles.latest_of_feeds(file, feeds, EARLIER_PAGES)
            pages = page_texts(harvested, settings, workers, earlier)
        job = _Import(file, engine, workers, pages, now, polling)
        with file.snapshot():
            texts = job.foreseen_texts(harvests)
        ways_given = 0
        with file.results.kept():
            while True:
                job.encode(texts)
                try:
                    with file.writing_long() if ways_given < MOST_WAYS_GIVEN else file.writing():
                        added = job.store(harvests)
                        engine.remember(to_remember)
                    return added
                except _NotEncodedError as error:
                    texts = error.texts
                except GaveWayError:
                    texts, ways_given = [], ways_given + 1


@dataclass(frozen=True)
class _Import:
    file: LibraryFile
    engine: Engine
    workers: Workers
    page_texts: Mapping[str, str]
    now: datetime
    polling: bool
    vectors_by_text: dict[str, Array] = field(default_factory=dict)

    def foreseen_texts(self, harvests: Sequence[Harvest]) -> Sequence[str]:
        """The texts that will need a vector, unless the library changes before it is locked."""
        foreseen = []
        for harvest in harvests:
            for article, old in self._recognised(harvest):
                if old is None:
                    foreseen.append(with_page_text(article, self.page_texts))
                elif _reads_differently(old, revision := revised(old, article)):
                    foreseen.append(with_page_text(revision.article, self.page_texts))
        if foreseen and not self.engine.fits_stored_vectors:
            self.engine.refuse_other_encoder()
            name = self.engine.encoder_name
            log.info("The encoder %s has changed, so the library's vectors are made again.", name)
            foreseen += articles.everything(self.file).values()
        return [article.content for article in foreseen]

    def encode(self, texts: Sequence[str]) -> None:
        if texts:
            rows = encode_texts(texts, self.engine.encoder, self.workers, self.engine.settings)
            self.vectors_by_text.update(zip(texts, rows, strict=True))

    def store(self, harvests: Sequence[Harvest]) -> Added:
        sources = {source.feed.address: source for source in all_sources(self.file)}
        if self.polling:  # a feed that was removed meanwhile stays removed
            harvests = [harvest for harvest in harvests if harvest.asked_for in sources]
        open_topics(self.file)
        had_news, changes = facts.CLOCK.of(self.file) is not None, _Changes()
        for harvest in sorted(harvests, key=lambda harvest: harvest.feed.address):
            known = sources.get(harvest.asked_for) or sources.get(harvest.feed.address)
            is_first = not known or (is_web(known.feed.address) and not known.succeeded)
            self._store_source(harvest, sources)
            self._store_articles(harvest, changes, backlog=is_first)
        if arrived := changes.new | changes.rewritten:
            changes.touched |= self._store_vectors(arrived) - arrived.keys()
            regrouped = regroup(self.file, self.engine, arrived, self.workers)
            apply_corrections(self.file, self.engine, regrouped, cause=GROWTH)
            self._admit_fresh_files(changes.new, had_news)
        if changes.touched:
            apply_corrections(self.file, self.engine, sorted(changes.touched))

        updated = len(changes.rewritten.keys() - changes.new.keys())
        total = sum(len(harvest.articles) for harvest in harvests)
        failed = sum(bool(harvest.feed.error) for harvest in harvests)
        return Added(len(changes.new), updated, total - len(changes.new) - updated, failed)

    def _admit_fresh_files(self, new: Mapping[int, Article], had_news: bool) -> None:
        """Every file is read for the first time, so only its old articles are a backlog."""
        present = min(facts.CLOCK.of(self.file) or self.now, self.now) if had_news else self.now
        of_files = (key for key, one in new.items() if not (is_web(one.feed) or one.invented))
        fresh = [key for key in of_files if (new[key].date or self.now) > present - QUIET]
        articles.set_fresh(self.file, fresh)

    def _store_source(self, harvest: Harvest, sources: dict[str, Subscription]) -> None:
        address = harvest.feed.address
        if moved := superseded_subscription(sources, harvest):
            del sources[moved.feed.address]
            drop_moved_source(self.file, moved.feed.address, address)
            sources[address] = after_move(moved, sources.get(address), address)
        known, settings = sources.get(address), self.engine.settings
        if source := after_harvest(known, harvest, settings, self.now, self.polling):
            put_source(self.file, source)
            sources[address] = source

    def _store_articles(self, harvest: Harvest, changes: _Changes, backlog: bool) -> None:
        for article, old in self._recognised(harvest):
            if old is None:
                new = with_page_text(self._with_id_and_date(article), self.page_texts)
                key = articles.insert(self.file, new, digest_of(article), backlog, self.now)
                changes.new[key] = new
            elif _reads_differently(old, revision := revised(old, article)):
                rewritten = with_page_text(revision.article, self.page_texts)
                articles.update(self.file, replace(revision, article=rewritten))
                changes.rewritten[revision.key] = rewritten
            elif revision != old:
                articles.update(self.file, revision)
                changes.touched.add(revision.key)

    def _store_vectors(self, arrived: Mapping[int, Article]) -> set[int]:
        """Returns the keys that got a vector: all there are, if the encoder has changed."""
        self.engine.refuse_other_encoder()
        wanted = arrived if self.engine.fits_stored_vectors else articles.everything(self.file)
        texts = {key: article.content for key, article in wanted.items()}
        if missing := [text for text in texts.values() if text not in self.vectors_by_text]:
            raise _NotEncodedError(missing)
        vectors.put(self.file, {key: self.vectors_by_text[text] for key, text in texts.items()})
        self.engine.record_encoder()
        return set(texts)

    def _recognised(self, harvest: Harvest) -> list[tuple[Article, StoredArticle | None]]:
        """The harvest's articles in canonical order, each with the stored one that it repeats."""
        wanted = harvest.articles
        # What was pruned may linger in a live feed.
        if is_web(harvest.feed.address) and (pruned := facts.PRUNED_BEFORE.of(self.file)):
            wanted = [article for article in wanted if Selection(since=pruned).covers(article.date)]
        wanted = sorted(wanted, key=lambda article: (article.order, article.guid))
        stored = recognise(wanted, articles.lookalikes(self.file, wanted))
        return list(zip(wanted, stored, strict=True))

    def _with_id_and_date(self, article: Article) -> Article:
        if is_web(article.feed) and article.date is None:
            article = replace(article, date=self.now, date_exact=False)
        free = (id_ for id_ in possible_ids(article) if articles.key_of(self.file, id_) is None)
        return replace(article, id=next(free))


def _reads_differently(old: StoredArticle, revision: StoredArticle) -> bool:
    return old.digest != revision.digest or old.article.date != revision.article.date
