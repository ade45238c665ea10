"""What becomes of a source's record when it delivers, fails or moves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from shluk.errors import NotFoundError
from shluk.library.records import Subscription
from shluk.library.schedule import back_off
from shluk.settings import SharedSettings
from shluk.stories.read.deliveries import Delivery
from shluk.stories.read.spans import merged_spans
from shluk.stories.records import Feed
from shluk.text.addresses import authority_of, feed_address, is_web
from shluk.text.secrets import without_secrets


def feed_called(name: str, sources: Sequence[Subscription]) -> Feed:
    """The one feed with this address or, failing that, this title or shown address."""
    feeds = [source.feed for source in sources]
    found = [feed for feed in feeds if feed.address == feed_address(name)]
    if not found:
        found = [feed for feed in feeds if name in (feed.title, without_secrets(feed.address))]
    if len(found) != 1:
        subject = "Several feeds are" if found else "No feed is"
        raise NotFoundError(f"{subject} called {without_secrets(name)}. Give its address.")
    return found[0]


def superseded(sources: Mapping[str, Subscription], delivery: Delivery) -> Subscription | None:
    """The record of a feed that has moved, or of a page that has turned out to name this feed."""
    page = sources.get(delivery.found_on)
    return page if page and not page.succeeded else sources.get(delivery.moved_from)


def after_move(moved: Subscription, existing: Subscription | None, address: str) -> Subscription:
    """The record under the new address, which nobody typed and which may be subscribed already."""
    if existing is None:
        return replace(moved, feed=replace(moved.feed, address=address), trusted=False)
    groups = tuple(dict.fromkeys(existing.feed.groups + moved.feed.groups))
    return replace(existing, feed=replace(existing.feed, groups=groups))


def after_delivery(
    known: Subscription | None,
    delivery: Delivery,
    settings: SharedSettings,
    now: datetime,
    polling: bool,
) -> Subscription | None:
    """None for a mistyped address or an unreadable file, which is not kept."""
    feed, interval = delivery.feed, timedelta(minutes=settings.fetch.poll_minutes)
    worth_polling = is_web(feed.address) and (settings.offline or not delivery.typed)
    if feed.error and not known and not worth_polling:
        return None
    old = known or Subscription(replace(feed, error=""))
    groups = tuple(dict.fromkeys(old.feed.groups + feed.groups))
    old = replace(
        old,
        feed=replace(old.feed, groups=groups),
        trusted=old.trusted or delivery.typed,
        private_hosts=old.private_hosts | _allowed_hosts(delivery, settings, polling),
        columns=old.columns if polling else settings.columns or old.columns,
    )
    if feed.error:
        if delivery.unasked or not is_web(feed.address):
            return old
        wait = back_off(old.failures + 1, interval, delivery.retry_seconds)
        return replace(
            old,
            feed=replace(old.feed, error=feed.error),
            failures=old.failures + 1,
            not_before=now + wait,
            gone=delivery.gone,
        )
    spans = ((old.succeeded or now, now),) if delivery.unchanged else feed.spans
    feed = replace(
        feed,
        title=feed.title or old.feed.title,
        langs=feed.langs or old.feed.langs,
        groups=groups,
        spans=merged_spans(old.feed.spans + spans, bridging=2 * interval),
    )
    if not is_web(feed.address):
        return Subscription(feed)
    return replace(
        old,
        feed=feed,
        validators=delivery.validators,
        polls=old.polls + 1,
        failures=0,
        succeeded=now,
        not_before=None,
        gone=False,
    )


def _allowed_hosts(delivery: Delivery, settings: SharedSettings, polling: bool) -> frozenset[str]:
    """The private servers for which this run's --allow-private goes on holding."""
    own = frozenset([authority_of(delivery.feed.address)])
    if not settings.allow_private or not is_web(delivery.feed.address):
        return frozenset()
    if settings.offline:
        return own
    # Nobody watches where the redirects of a poll lead.
    return delivery.private_hosts & own if polling else delivery.private_hosts
