"""From what the user named to articles: files, folders, archives, addresses and lists of feeds."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from shluk.errors import InputError
from shluk.formats.read.columns import Columns
from shluk.formats.read.fields import GivenFields
from shluk.formats.read.files import STDIN, files_in, files_in_archive, is_archive, read_bytes
from shluk.formats.read.frames import Frame, Rows, no_input_error
from shluk.paths import DEMO_NEWS, PACKAGED
from shluk.progress import log
from shluk.stories.read.deliveries import Delivery, dated, failed, groups_of_both
from shluk.stories.read.documents import read_articles, read_table
from shluk.stories.read.downloads import FeedRequest, download_feeds
from shluk.stories.read.finishing import finished
from shluk.stories.read.results import is_result
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import RECORDS, Article, Feed
from shluk.stories.settings import StorySettings
from shluk.text.addresses import typed_address
from shluk.text.clean import printable

NewsInput = str | Path | Article | Mapping[str, Any] | Frame
# As an input, this word stands for the packaged list of feeds.
STARTER = "starter"


def collect(inputs: Iterable[object], settings: StorySettings, now: datetime) -> list[Delivery]:
    """A delivery for each source, downloads last. One that failed has its error, and has been reported."""
    columns = Columns("news", settings.columns)
    files = _FileReader(columns, now)
    deliveries: list[Delivery] = []
    records: list[Article] = []
    typed, place_of_records = [], 0
    for position, source in enumerate(inputs):
        if isinstance(source, Article):
            place_of_records = place_of_records if records else len(deliveries)
            records.append(_normalised(source, position))
        elif isinstance(source, Rows):
            delivery = read_table(source.name, source.items, columns)
            deliveries.append(dated(delivery, now, downloaded=False))
        elif not isinstance(source, str | Path):
            raise no_input_error(source, position, "an Article")
        elif address := _address_meant_by(source):
            typed.append(FeedRequest(Feed(address), typed=True))
        else:
            deliveries += files.read(source)
    if records:
        deliveries.insert(place_of_records, _from_records(records, now))
    deliveries = _with_downloads(deliveries, typed, settings, now, columns)
    # Once more, because a typed address may have turned out to be a list of feeds.
    deliveries = _with_downloads(deliveries, [], settings, now, columns)
    if not all(delivery.is_unread for delivery in deliveries):
        columns.report()
    return [
        failed(delivery.feed, "a list of feeds inside another is not followed")
        if delivery.listed
        else delivery
        for delivery in deliveries
    ]


def require_readable_source(deliveries: Sequence[Delivery]) -> None:
    if deliveries and all(delivery.is_unread for delivery in deliveries):
        raise InputError("No input could be read.")


def _address_meant_by(name: str | Path) -> str:
    """The web address that a name stands for. Empty if a file or folder has that name."""
    if isinstance(name, Path) or os.path.lexists(name.partition("/")[0]):
        return ""
    return typed_address(name)


def _with_downloads(
    deliveries: Sequence[Delivery],
    typed: Sequence[FeedRequest],
    settings: StorySettings,
    now: datetime,
    columns: Columns,
) -> list[Delivery]:
    """The deliveries with the typed feeds added, and each list replaced by the feeds on it."""
    listed = [FeedRequest(feed) for delivery in deliveries for feed in delivery.listed]
    kept = [delivery for delivery in deliveries if not delivery.listed]
    delivered = {delivery.feed.address for delivery in kept}
    requests = [request for request in [*typed, *listed] if request.feed.address not in delivered]
    return kept + _each_feed_once(download_feeds(requests, settings, now, columns))


def _each_feed_once(deliveries: Iterable[Delivery]) -> list[Delivery]:
    """One delivery for a feed that several addresses led to, in the groups of all of them."""
    by_address: dict[str, Delivery] = {}
    for delivery in deliveries:
        address = delivery.feed.address
        if address not in by_address:
            by_address[address] = delivery
            continue
        first = by_address[address]
        groups = groups_of_both(first.feed, delivery.feed)
        articles = [replace(article, groups=groups or article.groups) for article in first.articles]
        by_address[address] = replace(
            first,
            feed=replace(first.feed, groups=groups),
            articles=articles,
            moved_from=first.moved_from or delivery.moved_from,
        )
    return list(by_address.values())


@dataclass(frozen=True)
class _FileReader:
    """Reads files, folders and archives. `named` is False for what lies inside the latter two."""

    columns: Columns
    now: datetime

    def read(self, path: str | Path) -> list[Delivery]:
        if path == STARTER and not os.path.lexists(STARTER):
            return self._file(str(PACKAGED / "starter.opml"), named=True)
        if os.path.isdir(path):  # noqa: PTH112 (never raises, whatever the name)
            return self._folder(Path(path))
        return self._file(str(path), named=True)

    def _folder(self, folder: Path) -> list[Delivery]:
        paths = list(files_in(folder))
        if not paths:
            return [failed(Feed(str(folder)), "the folder holds no files")]
        deliveries = []
        for path in paths:
            deliveries += _without_lists(self._file(str(path), named=False))
        return deliveries

    def _file(self, path: str, named: bool) -> list[Delivery]:
        name = "stdin" if path == STDIN else path
        try:
            data = read_bytes(path)
            if is_archive(name, data):
                return self._archive(name, data)
            return self._document(name, data, named)
        except InputError as error:
            return [failed(Feed(name), error.cause, error.advice)]

    def _archive(self, name: str, data: bytes) -> list[Delivery]:
        deliveries = []
        for member, content in files_in_archive(name, data):
            deliveries += self._document(member, content, named=False)
        if not deliveries:
            return [failed(Feed(name), "the archive holds no news")]
        if any(delivery.articles for delivery in deliveries):
            return _without_lists(deliveries)
        # Naming an archive that holds only a list of feeds is naming that list.
        return deliveries

    def _document(self, name: str, data: bytes, named: bool) -> list[Delivery]:
        if not named and is_result(data):
            log.info("%s: skipped, since shluk wrote it. Name it to have it read.", name)
            return []
        invented = Path(name).parts[-3:] == DEMO_NEWS.parts[-3:]
        try:
            # Its column of labels is nothing to tell its user about.
            found = read_articles(name, data, columns=None if invented else self.columns)
        except InputError as error:
            return [failed(Feed(name), error.cause, error.advice)]
        found = replace(found, feed=replace(found.feed, invented=invented))
        return [dated(found, self.now, downloaded=False)]


def _without_lists(deliveries: Iterable[Delivery]) -> list[Delivery]:
    kept = []
    for delivery in deliveries:
        if delivery.listed:
            log.info(
                "%s: a list of feeds is followed only when you name it.", delivery.feed.address
            )
        else:
            kept.append(delivery)
    return kept


def _from_records(records: Sequence[Article], now: datetime) -> Delivery:
    articles = finished(unwrapped(records))
    feed = Feed(RECORDS, langs=tuple(sorted({article.lang for article in articles})))
    return dated(Delivery(feed, articles), now, downloaded=False)


def _normalised(record: Article, position: int) -> Article:
    """A caller's article as a reader would have made it, with printable text and a time in UTC."""
    given = GivenFields(record, position)
    texts, moment = (
        given.texts("id", "guid", "title", "text", "url", "lang", "source"),
        given.moment("date"),
    )
    texts |= {name: printable(texts[name]) for name in ("title", "text")}
    return replace(
        record,
        **texts | {"guid": texts["id"] or texts["guid"]},
        groups=given.names("groups"),
        date=moment.time if moment else None,
        date_exact=record.date_exact and (not moment or moment.exact),
    )
