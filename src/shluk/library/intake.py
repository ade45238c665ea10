"""Storing what sources delivered: new articles, corrections of old ones, and each feed's health."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from shluk.library.engine import Engine
from shluk.library.regroup import regroup, settle
from shluk.library.remembered import with_skipped_hosts
from shluk.library.revisions import Stored, digest_of, recognise, revised
from shluk.library.store.articles import article_of, columns_of, lookalikes, put_vectors
from shluk.library.store.feeds import all_sources, drop_moved_source, put_source
from shluk.library.store.file import LISTED, LibraryFile, time_of
from shluk.library.subscriptions import after_delivery, after_move, superseded
from shluk.stories.read.deliveries import Delivery
from shluk.stories.read.full_text import with_full_text
from shluk.stories.read.ids import derived_id
from shluk.stories.records import Article
from shluk.text.addresses import is_web
from shluk.workers import open_workers


@dataclass(frozen=True)
class Added:
    new: int = 0
    updated: int = 0
    known: int = 0
    failed_sources: int = 0


def take_in(
    file: LibraryFile,
    engine: Engine,
    deliveries: Sequence[Delivery],
    now: datetime,
    polling: bool = False,
) -> Added:
    """All of it or, if anything fails, none."""
    settings = with_skipped_hosts(file, engine.settings)
    new: list[int] = []
    rewritten, touched = set[int](), set[int]()
    if settings.full_text:  # into the page cache, before the library is locked
        with open_workers(settings) as workers:
            with_full_text(
                [a for delivery in deliveries for a in delivery.articles], settings, workers
            )
    with open_workers(settings) as workers, file.writing():
        sources = {source.feed.address: source for source in all_sources(file)}
        # A feed that was removed while it was being polled stays removed.
        deliveries = [
            d
            for d in deliveries
            if not polling or (d.found_on or d.moved_from or d.feed.address) in sources
        ]
        for delivery in sorted(deliveries, key=lambda each: each.feed.address):
            address = delivery.feed.address
            if moved := superseded(sources, delivery):
                del sources[moved.feed.address]
                drop_moved_source(file, moved.feed.address, address)
                sources[address] = after_move(moved, sources.get(address), address)
            if source := after_delivery(sources.get(address), delivery, settings, now, polling):
                put_source(file, source)
                sources[address] = source
            articles = _still_wanted(file, delivery)
            for article, old in zip(
                articles, recognise(articles, lookalikes(file, articles)), strict=True
            ):
                if old is None:
                    new.append(_insert(file, article, now))
                elif (seen := revised(old, article)) != old:
                    file.update("articles", seen.key, columns_of(seen.article, seen.digest))
                    (rewritten if _reads_differently(old, seen) else touched).add(seen.key)
        if rows := file.rows(f"SELECT * FROM articles WHERE key IN {LISTED}", [*new, *rewritten]):
            all_new = engine.claim(workers)
            keys, articles = [row["key"] for row in rows], [article_of(row) for row in rows]
            if settings.full_text:
                articles = with_full_text(articles, replace(settings, offline=True), workers)
                file.run_many(
                    "UPDATE articles SET text = ? WHERE key = ?",
                    zip((a.text for a in articles), keys, strict=True),
                )
            put_vectors(
                file, keys, engine.vectors([article.content for article in articles], workers)
            )
            regroup(file, engine, keys, workers)
            touched |= set(file.column("SELECT key FROM articles") if all_new else ())
        settle(file, engine, sorted(touched))
        engine.remember_settings()
    updated = len(rewritten - set(new))
    total = sum(len(delivery.articles) for delivery in deliveries)
    return Added(
        len(new), updated, total - len(new) - updated, sum(bool(d.feed.error) for d in deliveries)
    )


def _reads_differently(old: Stored, seen: Stored) -> bool:
    return old.digest != seen.digest or old.article.date != seen.article.date


def _still_wanted(file: LibraryFile, delivery: Delivery) -> list[Article]:
    """In canonical order, without what was pruned but lingers in a live feed."""
    pruned = time_of(file.fact("pruned_before")) if is_web(delivery.feed.address) else None
    wanted = (a for a in delivery.articles if not (pruned and a.date and a.date < pruned))
    return sorted(wanted, key=lambda article: (article.order, article.guid))


def _insert(file: LibraryFile, article: Article, now: datetime) -> int:
    if is_web(article.feed) and article.date is None:
        article = replace(article, date=now, date_exact=False)
    chosen, repeat = article.guid, 0
    while not chosen or file.value("SELECT 1 FROM articles WHERE id = ?", chosen):
        repeat += 1
        chosen = derived_id(article) + f"-{repeat}" * (repeat > 1)
    return file.insert("articles", columns_of(replace(article, id=chosen), digest_of(article)))
