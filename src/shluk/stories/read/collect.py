"""From what the user named to articles: files, folders, archives, addresses and lists of feeds."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from shluk.errors import InputError
from shluk.formats.columns import Columns
from shluk.formats.files import STDIN, files_in, files_in_archive, is_archive, read_bytes
from shluk.formats.output import is_own_result
from shluk.paths import DEMO_NEWS, PACKAGED
from shluk.progress import log
from shluk.stories.read.boilerplate import without_boilerplate
from shluk.stories.read.deliveries import Delivery, dated, failed
from shluk.stories.read.documents import read_articles
from shluk.stories.read.downloads import FeedRequest, download_feeds
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import Article, Feed
from shluk.stories.settings import StorySettings
from shluk.text.addresses import typed_address
from shluk.text.clean import printable
from shluk.text.languages import detect_language, language_code

NewsInput = str | Path | Article
# As an input, this word stands for the packaged list of feeds.
STARTER = "starter"


def collect(inputs: Iterable[NewsInput], settings: StorySettings, now: datetime) -> list[Delivery]:
    """A delivery for each source. One that failed has its error, and has been reported."""
    columns = Columns("news", settings.columns)
    files = _Files(columns, now)
    deliveries, given, typed = list[Delivery](), [], []
    for each in inputs:
        if isinstance(each, Article):
            given.append(each)
        elif address := _address_meant_by(each):
            typed.append(FeedRequest(Feed(address), typed=True))
        elif each == STARTER and not os.path.lexists(STARTER):
            deliveries += files.named(str(PACKAGED / "starter.opml"))
        elif os.path.isdir(each):  # noqa: PTH112 (never raises, whatever the name)
            deliveries += files.in_folder(Path(each))
        else:
            deliveries += files.named(str(each))
    if given:
        deliveries.append(_from_records(given, now))
    # Twice, because a typed address may turn out to be a list of feeds.
    for _ in range(2):
        listed = [FeedRequest(feed) for delivery in deliveries for feed in delivery.listed]
        deliveries = [delivery for delivery in deliveries if not delivery.listed]
        done = {delivery.feed.address for delivery in deliveries}
        wanted = [each for each in [*typed, *listed] if each.feed.address not in done]
        downloaded = download_feeds(wanted, settings, now, columns)
        deliveries += _each_feed_once(downloaded)
        typed = []
    if not all(delivery.feed.error for delivery in deliveries):
        columns.report()
    return [
        failed(d.feed, "a list of feeds inside another is not followed") if d.listed else d
        for d in deliveries
    ]


def require_a_source(deliveries: Sequence[Delivery]) -> None:
    if deliveries and all(delivery.feed.error for delivery in deliveries):
        raise InputError("No input could be read.")


def _address_meant_by(name: str | Path) -> str:
    """A file or folder of that name comes first."""
    if isinstance(name, Path) or os.path.lexists(name.partition("/")[0]):
        return ""
    return typed_address(name)


def _each_feed_once(deliveries: Iterable[Delivery]) -> list[Delivery]:
    """Two addresses may lead to one feed."""
    first: dict[str, Delivery] = {}
    for delivery in deliveries:
        if (known := first.setdefault(delivery.feed.address, delivery)) is not delivery:
            groups = tuple(dict.fromkeys(known.feed.groups + delivery.feed.groups))
            first[known.feed.address] = replace(
                known,
                feed=replace(known.feed, groups=groups),
                articles=[replace(a, groups=groups or a.groups) for a in known.articles],
                moved_from=known.moved_from or delivery.moved_from,
            )
    return list(first.values())


class _Files:
    def __init__(self, columns: Columns, now: datetime) -> None:
        self.columns, self.now = columns, now

    def named(self, path: str) -> list[Delivery]:
        return self._read(path, named=True)

    def in_folder(self, folder: Path) -> list[Delivery]:
        if not (paths := list(files_in(folder))):
            return [failed(Feed(str(folder)), "the folder holds no files")]
        return list(_without_lists(d for path in paths for d in self._read(str(path), named=False)))

    def _read(self, path: str, named: bool) -> list[Delivery]:
        name = "stdin" if path == STDIN else path
        try:
            data = read_bytes(path)
            if not is_archive(name, data):
                return self._document(name, data, named)
            members = files_in_archive(name, data)
            found = [
                d for member, content in members for d in self._document(member, content, False)
            ]
        except InputError as error:
            return [failed(Feed(name), str(error))]
        if not found:
            return [failed(Feed(name), "the archive holds no news")]
        # Naming an archive that holds only a list of feeds is naming that list.
        return list(_without_lists(found)) if any(d.articles for d in found) else found

    def _document(self, name: str, data: bytes, named: bool) -> list[Delivery]:
        if not named and is_own_result(data):
            log.info("%s: skipped, since shluk wrote it. Name it to have it read.", name)
            return []
        # The demo's own labels are nothing to tell its user about.
        columns = None if name == str(DEMO_NEWS) else self.columns
        try:
            return [dated(read_articles(name, data, columns=columns), self.now, False)]
        except InputError as error:
            return [failed(Feed(name), str(error))]


def _without_lists(deliveries: Iterable[Delivery]) -> Iterator[Delivery]:
    for delivery in deliveries:
        if delivery.listed:
            log.info(
                "%s: a list of feeds is followed only when you name it.", delivery.feed.address
            )
        else:
            yield delivery


def _from_records(records: Sequence[Article], now: datetime) -> Delivery:
    given = [
        replace(
            each,
            guid=each.id or each.guid,
            title=printable(each.title),
            text=printable(each.text),
            date=each.date and each.date.replace(tzinfo=each.date.tzinfo or UTC).astimezone(UTC),
            date_exact=each.date_exact and not (each.date and each.date.tzinfo is None),
        )
        for each in records
    ]
    articles = [
        replace(each, lang=language_code(each.lang) or detect_language(each.content))
        for each in without_boilerplate(unwrapped(given))
    ]
    feed = Feed("records", langs=tuple(sorted({article.lang for article in articles})))
    return dated(Delivery(feed, articles), now, downloaded=False)
