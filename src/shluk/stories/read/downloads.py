"""From feeds' addresses to deliveries, through moves, refusals and pages that only name a feed."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial

from shluk.errors import InputError
from shluk.fetch.response import Request, Response, retry_delay
from shluk.fetch.skipped import skipped_hosts, why_skipped
from shluk.formats.columns import Columns
from shluk.formats.files import unpacked
from shluk.progress import log, report
from shluk.stories.read.deliveries import Delivery, dated, failed
from shluk.stories.read.documents import PageError, read_articles
from shluk.stories.records import Feed
from shluk.stories.settings import StorySettings
from shluk.text.addresses import authority_of, is_web, request_form
from shluk.text.secrets import without_key, without_secrets, without_secrets_in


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
    wanted: Iterable[FeedRequest],
    settings: StorySettings,
    now: datetime,
    columns: Columns | None = None,
) -> list[Delivery]:
    by_address = {each.feed.address: each for each in _merged(wanted)}
    skipped = skipped_hosts(settings.skip)
    results: dict[str, Delivery | FeedRequest] = {}

    refuse = partial(why_skipped, skipped)
    requests = []
    for address, each in by_address.items():
        offline = "not requested, because of --offline" if settings.offline else ""
        if cause := (offline or refuse(address)) if is_web(address) else "not an http(s) address":
            results[address] = replace(failed(each.feed, cause), typed=each.typed, unasked=True)
        else:
            megabytes, hosts = settings.fetch.feed_megabytes, each.private_hosts
            requests.append(
                Request(address, megabytes, each.typed, each.validators, hosts, refuse=refuse)
            )

    async def handle(request: Request, response: Response) -> None:
        each = by_address[request.url]
        try:
            results[request.url] = _delivery(each, response, now, each.columns or columns)
        except InputError as error:
            if each.may_be_page and isinstance(error, PageError) and error.feeds:
                results[request.url] = _advertised(each, error.feeds)
            else:
                results[request.url] = _failure(each, response, str(error), now)
        report("Downloading feeds", len(results), len(by_address))

    if requests:
        from shluk.fetch.client import download

        download(requests, handle, settings.fetch, settings.allow_private)
    found = [results[address] for address in by_address]
    deliveries = [each for each in found if isinstance(each, Delivery)]
    if advertised := [each for each in found if isinstance(each, FeedRequest)]:
        deliveries += download_feeds(advertised, settings, now, columns)
    return deliveries


def _merged(wanted: Iterable[FeedRequest]) -> list[FeedRequest]:
    """Each address once, in all the groups that list it."""
    merged: dict[str, FeedRequest] = {}
    for each in wanted:
        known = merged.setdefault(each.feed.address, each)
        groups = tuple(dict.fromkeys(known.feed.groups + each.feed.groups))
        merged[each.feed.address] = replace(known, feed=replace(each.feed, groups=groups))
    return list(merged.values())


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


def _failure(wanted: FeedRequest, response: Response, cause: str, now: datetime) -> Delivery:
    return replace(
        failed(wanted.feed, cause),
        typed=wanted.typed,
        retry_seconds=retry_delay(response, now) or 0,
        found_on=wanted.found_on,
        gone=response.status == 410,
        private_hosts=response.private_hosts,
    )


def _delivery(
    wanted: FeedRequest, response: Response, now: datetime, columns: Columns | None
) -> Delivery:
    listing, name = wanted.feed, without_secrets(wanted.feed.address)
    validators = {
        asked: response.headers[given]
        for given, asked in (("etag", "If-None-Match"), ("last-modified", "If-Modified-Since"))
        if given in response.headers
    }
    unchanged = response.status == 304 and bool(wanted.validators)
    if unchanged:
        read, validators = Delivery(listing), {**wanted.validators, **validators}
    elif response.problem:
        raise InputError("gone for good (HTTP 410)" if response.status == 410 else response.problem)
    else:
        # A relative link would otherwise inherit the feed's password.
        base = re.sub(r"(?<=//)[^/?#]*@|\?.*", "", response.url)
        read = read_articles(name, unpacked(name, response.body), base, response.charset, columns)
    moved = response.moved_to not in ("", request_form(listing.address))
    address = response.moved_to if moved else listing.address
    if moved:
        log.info("%s has moved to %s.", name, without_secrets(address))
    title = without_secrets_in(listing.title) or read.feed.title

    def cleaned(link: str) -> str:
        return without_key(listing.address, without_key(response.url, link))

    articles = [
        replace(
            article,
            feed=address,
            groups=listing.groups or article.groups,
            url=cleaned(article.url),
            guid=cleaned(article.guid),
        )
        for article in read.articles
    ]
    delivery = Delivery(
        Feed(address, title, read.feed.langs or listing.langs, listing.groups),
        articles,
        read.listed,
        typed=wanted.typed and not moved,
        validators=validators,
        unchanged=unchanged,
        moved_from=listing.address if moved else "",
        found_on=wanted.found_on,
        private_hosts=response.private_hosts,
    )
    return dated(delivery, now, downloaded=True)
