"""What becomes of a source's record when it answers, fails or moves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from shluk.errors import NotFoundError
from shluk.library.feeds.schedule import back_off
from shluk.library.records import Subscription
from shluk.settings import SharedSettings
from shluk.stories.read.harvests import Harvest, groups_of_both
from shluk.stories.read.spans import merged_spans
from shluk.stories.records import Feed
from shluk.text.addresses import authority_of, feed_address, is_web
from shluk.text.secrets import without_secrets

# A gap of up to this many polling intervals is no hole in the time that a feed covers.
_BRIDGED_POLLS = 2


def find_feed(name: str, sources: Sequence[Subscription]) -> Feed:
    """The one feed with this address or, failing that, this title or shown address."""
    feeds = [source.feed for source in sources]
    matches = [feed for feed in feeds if feed.address == feed_address(name)]
    if not matches:
        matches = [feed for feed in feeds if name in (feed.title, without_secrets(feed.address))]
    if len(matches) != 1:
        subject = "Several feeds are" if matches else "No feed is"
        raise NotFoundError(f"{subject} called {without_secrets(name)}. Give its address.")
    return matches[0]


def superseded_subscription(
    sources: Mapping[str, Subscription], harvest: Harvest
) -> Subscription | None:
    """The record of a feed that has moved, or of a page that has turned out to name this feed."""
    page = sources.get(harvest.found_on)
    return page if page and not page.succeeded else sources.get(harvest.moved_from)


def after_move(moved: Subscription, existing: Subscription | None, address: str) -> Subscription:
    """The record under the new address, which nobody typed and which may be subscribed already."""
    if existing is None:
        return replace(moved, feed=replace(moved.feed, address=address), trusted=False)
    groups = groups_of_both(existing.feed, moved.feed)
    return replace(existing, feed=replace(existing.feed, groups=groups))


def after_harvest(
    known: Subscription | None,
    harvest: Harvest,
    settings: SharedSettings,
    now: datetime,
    polling: bool,
) -> Subscription | None:
    """The source's new record. None for a mistyped address or an unreadable file, which is not kept."""
    feed = harvest.feed
    worth_polling = is_web(feed.address) and (settings.offline or not harvest.typed)
    if harvest.is_unread and not known and not worth_polling:
        return None
    source = known or Subscription(replace(feed, error=""))
    source = replace(
        source,
        feed=replace(source.feed, groups=groups_of_both(source.feed, feed)),
        trusted=source.trusted or harvest.typed,
        private_hosts=source.private_hosts | _allowed_hosts(harvest, settings, polling),
    )
    if settings.columns and not polling:
        source = replace(source, columns=settings.columns)
    interval = timedelta(minutes=settings.fetch.poll_minutes)
    if harvest.is_unread:
        return _after_failure(source, harvest, interval, now)
    return _after_success(source, harvest, interval, now)


def _after_failure(
    source: Subscription, harvest: Harvest, interval: timedelta, now: datetime
) -> Subscription:
    if harvest.unasked or not is_web(harvest.feed.address):
        return source
    failures = source.failures + 1
    return replace(
        source,
        feed=replace(source.feed, error=harvest.feed.error),
        failures=failures,
        not_before=now + back_off(failures, interval, harvest.retry_seconds),
        gone=harvest.gone,
    )


def _after_success(
    source: Subscription, harvest: Harvest, interval: timedelta, now: datetime
) -> Subscription:
    new_spans = harvest.feed.spans
    if harvest.unchanged:
        new_spans = ((source.succeeded or now, now),)
    feed = replace(
        harvest.feed,
        title=harvest.feed.title or source.feed.title,
        langs=harvest.feed.langs or source.feed.langs,
        groups=source.feed.groups,
        spans=merged_spans(source.feed.spans + new_spans, bridging=_BRIDGED_POLLS * interval),
    )
    if not is_web(feed.address):
        return Subscription(feed)
    return replace(
        source,
        feed=feed,
        validators=harvest.validators,
        polls=source.polls + 1,
        # One that was cut off has failed too, but is worth asking again at once.
        failures=source.failures + 1 if feed.error else 0,
        succeeded=now,
        not_before=None,
        gone=False,
    )


def _allowed_hosts(harvest: Harvest, settings: SharedSettings, polling: bool) -> frozenset[str]:
    """The private servers for which this run's --allow-private goes on holding."""
    its_host = frozenset([authority_of(harvest.feed.address)])
    if not settings.allow_private or not is_web(harvest.feed.address):
        return frozenset()
    if settings.offline:
        return its_host
    # Nobody watches where the redirects of a poll lead.
    return harvest.private_hosts & its_host if polling else harvest.private_hosts
