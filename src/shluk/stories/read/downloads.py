"""From feeds' addresses to harvests, through moves, refusals and pages that only name a feed."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from http import HTTPStatus

from shluk.errors import InputError
from shluk.fetch.response import ALLOW_PRIVATE, Failure, Request, Response, retry_delay
from shluk.fetch.skipped import skipped_hosts, why_skipped
from shluk.formats.read.columns import Columns
from shluk.formats.read.files import unpacked
from shluk.progress import counted, log, report
from shluk.stories.read.documents import PageError, read_articles
from shluk.stories.read.harvests import Harvest, dated, failed, groups_of_both
from shluk.stories.records import Article, Feed
from shluk.stories.settings import StorySettings
from shluk.text.addresses import authority_of, is_web, request_form
from shluk.text.feed_keys import HIDDEN_KEY, FeedKeys
from shluk.text.secrets import without_secrets, without_secrets_in

# A response's validators, and the headers in which the next request sends them back.
_VALIDATOR_HEADERS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_PASSWORD_OR_QUERY = re.compile(r"(?<=//)[^/?#]*@|\?.*")


@dataclass(frozen=True)
class FeedRequest:
    """A feed to download."""

    feed: Feed
    typed: bool = False
    validators: Mapping[str, str] = field(default_factory=dict)
    private_hosts: frozenset[str] = frozenset()
    # In place of the run's own choice of columns.
    columns: Columns | None = None
    # It has never been read, so it may be a site's page, which stands for the feed that it names.
    may_be_page: bool = True
    found_on: str = ""


def download_feeds(
    feed_requests: Iterable[FeedRequest],
    settings: StorySettings,
    now: datetime,
    columns: Columns | None = None,
) -> list[Harvest]:
    """A harvest for each address. That of a page is the one of the first feed that it names."""
    by_address = _merged(feed_requests)
    refuse = partial(why_skipped, skipped_hosts(settings.skip))
    results: dict[str, Harvest | FeedRequest] = {}
    requests = []
    for address, asked in by_address.items():
        if cause := _why_not_requested(address, settings.offline, refuse):
            advice = "Leave out --offline." if settings.offline and is_web(address) else ""
            unread = failed(asked.feed, cause, advice)
            results[address] = replace(unread, typed=asked.typed, unasked=True)
        else:
            requests.append(
                Request(
                    url=address,
                    megabytes=settings.fetch.feed_megabytes,
                    typed=asked.typed,
                    headers=asked.validators,
                    private_hosts=asked.private_hosts,
                    refuse=refuse,
                )
            )

    async def handle(request: Request, response: Response) -> None:
        results[request.url] = _result(by_address[request.url], response, now, columns)
        report("Downloading feeds", len(results), len(by_address))

    if requests:
        from shluk.fetch.client import download

        download(requests, handle, settings.fetch, settings.allow_private)
    in_order = [results[address] for address in by_address]
    harvests = [result for result in in_order if isinstance(result, Harvest)]
    advertised = [result for result in in_order if isinstance(result, FeedRequest)]
    if advertised:
        harvests += download_feeds(advertised, settings, now, columns)
    return harvests


def _merged(feed_requests: Iterable[FeedRequest]) -> dict[str, FeedRequest]:
    """One request for each address, in all the groups that list it."""
    by_address: dict[str, FeedRequest] = {}
    for request in feed_requests:
        first = by_address.get(request.feed.address, request)
        feed = replace(request.feed, groups=groups_of_both(first.feed, request.feed))
        by_address[feed.address] = replace(first, feed=feed)
    return by_address


def _why_not_requested(address: str, offline: bool, refuse: Callable[[str], str]) -> str:
    if not is_web(address):
        return "not an http(s) address"
    if offline:
        return "not requested, since shluk is set to work offline"
    return refuse(address)


def _result(
    asked: FeedRequest, response: Response, now: datetime, columns: Columns | None
) -> Harvest | FeedRequest:
    """The response as a harvest or, if it is a page that names a feed, a request for that feed."""
    try:
        return _harvest(asked, response, now, asked.columns or columns)
    except InputError as error:
        if asked.may_be_page and isinstance(error, PageError) and error.feeds:
            return _advertised(asked, error.feeds)
        return _failure(asked, response, error, now)


def _advertised(page: FeedRequest, feeds: Sequence[str]) -> FeedRequest:
    first, *others = map(without_secrets, feeds)
    more = f" It also has {', '.join(others)}." if others else ""
    log.info(
        "%s is a page, so its feed %s is read.%s", without_secrets(page.feed.address), first, more
    )
    # Whoever typed a private site's address meant its own feed, and no other private server.
    same_server = authority_of(feeds[0]) == authority_of(page.feed.address)
    return replace(
        page,
        feed=replace(page.feed, address=feeds[0]),
        typed=page.typed and same_server,
        may_be_page=False,
        found_on=page.feed.address,
    )


def _failure(asked: FeedRequest, response: Response, error: InputError, now: datetime) -> Harvest:
    advice = ALLOW_PRIVATE if response.failure is Failure.PRIVATE else error.advice
    return replace(
        failed(asked.feed, error.cause, advice),
        typed=asked.typed,
        retry_seconds=retry_delay(response, now) or 0,
        found_on=asked.found_on,
        gone=response.status == HTTPStatus.GONE,
        private_hosts=response.private_hosts,
    )


def _harvest(
    asked: FeedRequest, response: Response, now: datetime, columns: Columns | None
) -> Harvest:
    listing = asked.feed
    name = without_secrets(listing.address)
    validators = {
        request_header: response.headers[header]
        for header, request_header in _VALIDATOR_HEADERS.items()
        if header in response.headers
    }
    unchanged = response.status == HTTPStatus.NOT_MODIFIED and bool(asked.validators)
    if unchanged:
        document = Harvest(listing)
        validators = {**asked.validators, **validators}
    else:
        document = _read_body(name, response, columns)
    moved = response.moved_to not in ("", request_form(listing.address))
    address = response.moved_to if moved else listing.address
    if moved:
        log.info("%s has moved to %s.", name, without_secrets(address))

    keys = FeedKeys([listing.address, response.url], (article.url for article in document.articles))
    articles = [
        replace(article, feed=address, groups=listing.groups or article.groups)
        for article in _without_keys(name, document.articles, keys)
    ]
    feed = Feed(
        address=address,
        title=without_secrets_in(listing.title) or keys.removed_from(document.feed.title),
        langs=document.feed.langs or listing.langs,
        groups=listing.groups,
    )
    harvest = Harvest(
        feed=feed,
        articles=articles,
        listed=document.listed,
        typed=asked.typed and not moved,
        validators=validators,
        unchanged=unchanged,
        moved_from=listing.address if moved else "",
        found_on=asked.found_on,
        private_hosts=response.private_hosts,
    )
    harvest = dated(harvest, now, downloaded=True)
    return _cut_off(harvest) if document.is_cut_off else harvest


def _cut_off(harvest: Harvest) -> Harvest:
    """Its silence means nothing, and without validators the next poll gets the whole feed."""
    feed = replace(harvest.feed, error="its answer was cut off", spans=())
    return replace(harvest, feed=feed, validators={})


def _without_keys(name: str, articles: Sequence[Article], keys: FeedKeys) -> list[Article]:
    hidden = keys.removed_from
    articles = [
        replace(
            article,
            url=hidden(article.url),
            guid=hidden(article.guid),
            title=hidden(article.title),
            text=hidden(article.text),
            source=hidden(article.source),
        )
        for article in articles
    ]
    if broken := sum(HIDDEN_KEY in article.url for article in articles):
        log.warning(
            "%s: the feed's key was taken out of the path of %s, which may not open without it.",
            *(name, counted(broken, "link")),
        )
    return articles


def _read_body(name: str, response: Response, columns: Columns | None) -> Harvest:
    if response.problem:
        is_gone = response.status == HTTPStatus.GONE
        raise InputError("gone for good (HTTP 410)" if is_gone else response.problem)
    # A relative link would otherwise inherit the feed's password.
    base = _PASSWORD_OR_QUERY.sub("", response.url)
    return read_articles(name, unpacked(name, response.body), base, response.charset, columns)
