"""From what the user named to articles: files, folders, stdin, feed addresses and OPML lists."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from shluk.disk import PACKAGED
from shluk.errors import InputError
from shluk.fetch.response import Request, Response, retry_delay
from shluk.label.coverage import spans_of
from shluk.progress import counted, log, report
from shluk.records import Article, Feed
from shluk.settings import Settings
from shluk.sources.articles import Delivery, read_articles
from shluk.sources.files import STDIN, files_in, read_bytes, unpacked
from shluk.text.dates import EARLIEST
from shluk.text.language import detect_language
from shluk.urls import is_web, without_secrets

Input = str | Path | Article
# As an input, this word stands for the packaged list of feeds.
STARTER = "starter"
# Clocks and zones are often a little off. Later than this, a date is wrong.
FUTURE = timedelta(hours=15)


@dataclass(frozen=True)
class Wanted:
    """A feed to download."""

    feed: Feed
    typed: bool = False
    validators: Mapping[str, str] = field(default_factory=dict)


def as_list(inputs: Input | Iterable[Input]) -> list[Input]:
    return [inputs] if isinstance(inputs, Input) else list(inputs)


def collect(inputs: Iterable[Input], settings: Settings, now: datetime) -> list[Delivery]:
    """A delivery for each source. One that failed has its error, and has been reported."""
    deliveries, given, typed = [], [], []
    for each in inputs:
        if isinstance(each, Article):
            given.append(each)
        elif is_web(str(each)):
            typed.append(Wanted(Feed(str(each).strip()), typed=True))
        elif each == STARTER and not os.path.lexists(STARTER):
            deliveries.append(_from_file(str(PACKAGED / "starter.opml"), now))
        elif os.path.isdir(each):  # noqa: PTH112 (never raises, whatever the name)
            deliveries += _from_folder(Path(each), now)
        else:
            deliveries.append(_from_file(str(each), now))
    if given:
        deliveries.append(_from_records(given, now))
    # Twice, because a typed address may turn out to be an OPML list.
    for _ in range(2):
        listed = [Wanted(feed) for delivery in deliveries for feed in delivery.listed]
        deliveries = [delivery for delivery in deliveries if not delivery.listed]
        done = {delivery.feed.address for delivery in deliveries}
        wanted = [each for each in _merged([*typed, *listed]) if each.feed.address not in done]
        deliveries += download_feeds(wanted, settings, now)
        typed = []
    return [
        _failed(d.feed, "an OPML list inside an OPML list is not followed") if d.listed else d
        for d in deliveries
    ]


def require_a_source(deliveries: Sequence[Delivery]) -> None:
    if deliveries and all(delivery.feed.error for delivery in deliveries):
        raise InputError("No input could be read.")


def download_feeds(wanted: Sequence[Wanted], settings: Settings, now: datetime) -> list[Delivery]:
    by_address = {each.feed.address: each for each in wanted}
    results = {}
    for address, each in by_address.items():
        if settings.offline or not is_web(address):
            cause = (
                "not requested, because of --offline"
                if is_web(address)
                else "not an http(s) address"
            )
            results[address] = replace(_failed(each.feed, cause), typed=each.typed)
    requests = [
        Request(address, settings.fetch.feed_megabytes, each.typed, each.validators)
        for address, each in by_address.items()
        if address not in results
    ]

    async def handle(request: Request, response: Response) -> None:
        results[request.url] = _from_response(by_address[request.url], response, now)
        report("Downloading feeds", len(results), len(wanted))

    if requests:
        from shluk.fetch.client import download

        download(requests, handle, settings.fetch, settings.allow_private)
    return [results[address] for address in by_address]


def _merged(wanted: Iterable[Wanted]) -> list[Wanted]:
    """Each address once, in all the groups that list it."""
    merged: dict[str, Wanted] = {}
    for each in wanted:
        known = merged.setdefault(each.feed.address, each)
        groups = tuple(dict.fromkeys(known.feed.groups + each.feed.groups))
        merged[each.feed.address] = replace(known, feed=replace(each.feed, groups=groups))
    return list(merged.values())


def _failed(feed: Feed, cause: str) -> Delivery:
    cause = cause.removeprefix(f"{feed.address}: ").rstrip(".")
    log.warning("%s: %s.", without_secrets(feed.address), cause)
    return Delivery(replace(feed, error=cause, spans=()))


def _from_folder(folder: Path, now: datetime) -> Iterator[Delivery]:
    files = list(files_in(folder))
    if not files:
        yield _failed(Feed(str(folder)), "the folder holds no files")
    for path in files:
        delivery = _from_file(str(path), now)
        if delivery.listed:
            log.info("%s: an OPML list is followed only when you name it.", path)
        else:
            yield delivery


def _from_file(path: str, now: datetime) -> Delivery:
    name = "stdin" if path == STDIN else path
    try:
        return _dated(read_articles(name, read_bytes(path)), now, downloaded=False)
    except InputError as error:
        return _failed(Feed(name), str(error))


def _from_records(records: Sequence[Article], now: datetime) -> Delivery:
    articles = [
        replace(
            each,
            guid=each.id or each.guid,
            lang=each.lang or detect_language(each.content),
            date=each.date and each.date.replace(tzinfo=each.date.tzinfo or UTC).astimezone(UTC),
            date_exact=each.date_exact and not (each.date and each.date.tzinfo is None),
        )
        for each in records
    ]
    feed = Feed("records", langs=tuple(sorted({article.lang for article in articles})))
    return _dated(Delivery(feed, articles), now, downloaded=False)


def _from_response(wanted: Wanted, response: Response, now: datetime) -> Delivery:
    listing, address = wanted.feed, wanted.feed.address
    validators = {
        asked: response.headers[given]
        for given, asked in (("etag", "If-None-Match"), ("last-modified", "If-Modified-Since"))
        if given in response.headers
    }
    if response.status == 304 and wanted.validators:
        kept = {**wanted.validators, **validators}
        return Delivery(
            replace(listing, error=""), typed=wanted.typed, validators=kept, unchanged=True
        )
    try:
        if response.problem:
            raise InputError(response.problem)
        name = without_secrets(address)
        read = read_articles(name, unpacked(name, response.body), response.url, response.charset)
    except InputError as error:
        failed = _failed(listing, str(error).removeprefix(f"{without_secrets(address)}: "))
        return replace(failed, typed=wanted.typed, retry_seconds=retry_delay(response, now) or 0)
    feed = Feed(
        address, listing.title or read.feed.title, read.feed.langs or listing.langs, listing.groups
    )
    articles = [replace(a, feed=address, groups=listing.groups or a.groups) for a in read.articles]
    delivery = Delivery(feed, articles, read.listed, wanted.typed, validators)
    return _dated(delivery, now, downloaded=True)


def _dated(delivery: Delivery, now: datetime, downloaded: bool) -> Delivery:
    """Without impossible dates, and with the times that the feed covers."""
    articles = [
        replace(a, date=None) if a.date and not EARLIEST < a.date < now + FUTURE else a
        for a in delivery.articles
    ]
    if wrong := sum(a is not b for a, b in zip(articles, delivery.articles, strict=True)):
        name = without_secrets(delivery.feed.address)
        log.warning(
            "%s: %s in the future or before 1970, taken as unknown.", name, counted(wrong, "date")
        )
    spans = spans_of((a.date for a in articles if a.date), now if downloaded else None)
    groups = delivery.feed.groups or tuple(sorted({g for a in articles for g in a.groups}))
    return replace(
        delivery, feed=replace(delivery.feed, spans=spans, groups=groups), articles=articles
    )
