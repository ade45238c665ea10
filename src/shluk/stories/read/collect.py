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
from shluk.stories.read.documents import read_archive, read_articles, read_table
from shluk.stories.read.downloads import FeedRequest, download_feeds
from shluk.stories.read.finishing import finished
from shluk.stories.read.harvests import Harvest, dated, failed, groups_of_both, report_archives
from shluk.stories.read.press.recognise import streamed_archive
from shluk.stories.read.press.records import Archive
from shluk.stories.read.results import is_result
from shluk.stories.read.wrappers import unwrapped
from shluk.stories.records import RECORDS, Article, Feed
from shluk.stories.settings import StorySettings
from shluk.text.addresses import typed_address
from shluk.text.clean import printable

NewsInput = str | Path | Article | Mapping[str, Any] | Frame
# As an input, this word stands for the packaged list of feeds.
STARTER = "starter"


def collect(inputs: Iterable[object], settings: StorySettings, now: datetime) -> list[Harvest]:
    """A harvest for each source, downloads last. One that failed has its error, and has been reported."""
    columns = Columns("news", settings.columns)
    files = _FileReader(columns, now)
    harvests: list[Harvest] = []
    records: list[Article] = []
    typed, place_of_records = [], 0
    for position, source in enumerate(inputs):
        if isinstance(source, Article):
            place_of_records = place_of_records if records else len(harvests)
            records.append(_normalised(source, position))
        elif isinstance(source, Rows):
            harvest = read_table(source.name, source.items, columns)
            harvests.append(dated(harvest, now, downloaded=False))
        elif not isinstance(source, str | Path):
            raise no_input_error(source, position, "an Article")
        elif address := _address_meant_by(source):
            typed.append(FeedRequest(Feed(address), typed=True))
        else:
            harvests += (read := files.read(source))
            report_archives("stdin" if source == STDIN else str(source), read)
    if records:
        harvests.insert(place_of_records, _from_records(records, now))
    harvests = _with_downloads(harvests, typed, settings, now, columns)
    # Once more, because a typed address may have turned out to be a list of feeds.
    harvests = _with_downloads(harvests, [], settings, now, columns)
    if not all(harvest.is_unread for harvest in harvests):
        columns.report()
    return [
        failed(harvest.feed, "a list of feeds inside another is not followed")
        if harvest.listed
        else harvest
        for harvest in harvests
    ]


def require_readable_source(harvests: Sequence[Harvest]) -> None:
    if harvests and all(harvest.is_unread for harvest in harvests):
        raise InputError("No input could be read.")


def _address_meant_by(name: str | Path) -> str:
    """The web address that a name stands for. Empty if a file or folder has that name."""
    if isinstance(name, Path) or os.path.lexists(name.partition("/")[0]):
        return ""
    return typed_address(name)


def _with_downloads(
    harvests: Sequence[Harvest],
    typed: Sequence[FeedRequest],
    settings: StorySettings,
    now: datetime,
    columns: Columns,
) -> list[Harvest]:
    """The harvests with the typed feeds added, and each list replaced by the feeds on it."""
    listed = [FeedRequest(feed) for harvest in harvests for feed in harvest.listed]
    kept = [harvest for harvest in harvests if not harvest.listed]
    harvested = {harvest.feed.address for harvest in kept}
    requests = [request for request in [*typed, *listed] if request.feed.address not in harvested]
    return kept + _each_feed_once(download_feeds(requests, settings, now, columns))


def _each_feed_once(harvests: Iterable[Harvest]) -> list[Harvest]:
    """One harvest for a feed that several addresses led to, in the groups of all of them."""
    by_address: dict[str, Harvest] = {}
    for harvest in harvests:
        address = harvest.feed.address
        if address not in by_address:
            by_address[address] = harvest
            continue
        first = by_address[address]
        groups = groups_of_both(first.feed, harvest.feed)
        articles = [replace(article, groups=groups or article.groups) for article in first.articles]
        by_address[address] = replace(
            first,
            feed=replace(first.feed, groups=groups),
            articles=articles,
            moved_from=first.moved_from or harvest.moved_from,
        )
    return list(by_address.values())


@dataclass(frozen=True)
class _FileReader:
    """Reads files, folders and archives. `named` is False for what lies inside the latter two."""

    columns: Columns
    now: datetime

    def read(self, path: str | Path) -> list[Harvest]:
        if path == STARTER and not os.path.lexists(STARTER):
            return self._file(str(PACKAGED / "starter.opml"), named=True)
        if os.path.isdir(path):  # noqa: PTH112 (never raises, whatever the name)
            return self._folder(Path(path))
        return self._file(str(path), named=True)

    def _folder(self, folder: Path) -> list[Harvest]:
        paths = list(files_in(folder))
        if not paths:
            return [failed(Feed(str(folder)), "the folder holds no files")]
        harvests = []
        for path in paths:
            harvests += _without_lists(self._file(str(path), named=False))
        return harvests

    def _file(self, path: str, named: bool) -> list[Harvest]:
        name = "stdin" if path == STDIN else path
        try:
            if archive := _streamed(path):
                return [dated(read_archive(archive), self.now, downloaded=False)]
            data = read_bytes(path)
            if is_archive(data):
                return self._archive(name, data)
            return self._document(name, data, named)
        except InputError as error:
            return [failed(Feed(name), error.cause, error.advice)]

    def _archive(self, name: str, data: bytes) -> list[Harvest]:
        harvests = []
        for member, content in files_in_archive(name, data):
            harvests += self._document(member, content, named=False)
        if not harvests:
            return [failed(Feed(name), "the archive holds no news")]
        if any(harvest.articles for harvest in harvests):
            return _without_lists(harvests)
        # Naming an archive that holds only a list of feeds is naming that list.
        return harvests

    def _document(self, name: str, data: bytes, named: bool) -> list[Harvest]:
        if not named and is_result(data):
            log.info("%s: skipped, since shluk wrote it. Name it to have it read.", name)
            return []
        # The demo's labels are nothing to tell its user about.
        columns = None if name == str(DEMO_NEWS) else self.columns
        try:
            return [dated(read_articles(name, data, columns=columns), self.now, downloaded=False)]
        except InputError as error:
            return [failed(Feed(name), error.cause, error.advice)]


def _streamed(path: str) -> Archive | None:
    if not os.path.isfile(path) or path == STDIN:  # noqa: PTH113 (a pipe can be read only once)
        return None
    try:
        with Path(path).open("rb") as file:
            return streamed_archive(path, file)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}.") from error


def _without_lists(harvests: Iterable[Harvest]) -> list[Harvest]:
    kept = []
    for harvest in harvests:
        if harvest.listed:
            log.info("%s: a list of feeds is followed only when you name it.", harvest.feed.address)
        else:
            kept.append(harvest)
    return kept


def _from_records(records: Sequence[Article], now: datetime) -> Harvest:
    articles = finished(unwrapped(records))
    feed = Feed(RECORDS, langs=tuple(sorted({article.lang for article in articles})))
    return dated(Harvest(feed, articles), now, downloaded=False)


def _normalised(record: Article, position: int) -> Article:
    """A caller's article as a reader would have made it, with printable text and a time in UTC."""
    given = GivenFields(record, position)
    texts = given.texts("id", "guid", "title", "text", "url", "lang", "source")
    moment = given.moment("date")
    texts |= {name: printable(texts[name]) for name in ("title", "text")}
    return replace(
        record,
        **texts | {"guid": texts["id"] or texts["guid"]},
        groups=given.names("groups"),
        categories=given.names("categories"),
        date=moment.time if moment else None,
        date_exact=record.date_exact and (not moment or moment.exact),
    )
