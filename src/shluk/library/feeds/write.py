"""Feeds with their health, and what a poll has brought, as text, JSON and OPML."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from shluk.library.feeds.schedule import is_due
from shluk.library.records import Added, Subscription
from shluk.progress import counted
from shluk.stories.write.files import feed_json, shown_address
from shluk.text.addresses import site_of
from shluk.text.clean import printable
from shluk.text.dates import format_date, zoned_text


def subscription_json(source: Subscription) -> dict[str, Any]:
    times = {
        "last_success": format_date(source.succeeded),
        "not_before": format_date(source.not_before),
    }
    return {**feed_json(source.feed), "failures": source.failures, "gone": source.gone, **times}


def feed_lines(sources: Sequence[Subscription]) -> Iterator[str]:
    if not sources:
        yield "No feeds. `shluk add starter` subscribes to some."
    for source in sources:
        feed = source.feed
        yield f"{feed.title or '(no title)'}  [{', '.join(feed.langs + feed.groups)}]  {shown_address(feed)}"
        yield f"    {health_text(source)}"


def opml(sources: Sequence[Subscription]) -> Iterator[str]:
    """The only output that holds whole addresses. A feed stands in each of its groups."""
    from lxml import etree

    root = etree.Element("opml", version="2.0")
    etree.SubElement(etree.SubElement(root, "head"), "title").text = "Feeds from shluk"
    body = etree.SubElement(root, "body")
    folders = {"": body}
    for feed in (source.feed for source in sources):
        values = {
            "text": feed.title or site_of(feed.address),
            "type": "rss",
            "xmlUrl": feed.address,
        }
        if feed.langs:
            values["language"] = feed.langs[0]
        for group in map(printable, feed.groups or [""]):
            if group not in folders:
                folders[group] = etree.SubElement(body, "outline", text=group)
            etree.SubElement(
                folders[group], "outline", {k: printable(v) for k, v in values.items()}
            )
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield etree.tostring(root, encoding="unicode", pretty_print=True)


def health_text(source: Subscription) -> str:
    last = f"last read {zoned_text(source.succeeded)}" if source.succeeded else "never read"
    if source.gone:
        return f"gone (HTTP 410), so it is no longer polled; {last}"
    if not source.failures:
        return f"ok, {last}" if source.succeeded else "not polled yet"
    is_next = is_due(source, datetime.now(UTC))
    next_try = "at the next poll" if is_next else f"after {zoned_text(source.not_before)}"
    times = counted(source.failures, "time")
    return f"failing ({times} in a row): {source.feed.error}; {last}; next try {next_try}"


def added_text(added: Added) -> str:
    new = counted(added.new, "new article")
    text = f"{new}, {added.updated:,} updated, {added.known:,} known already."
    if added.alerts:
        text += f" {counted(len(added.alerts), 'alert')} raised."
    if added.failed_sources:
        text += f" {counted(added.failed_sources, 'source')} failed."
    if added.skipped_sources:
        text += f" Not asked: {counted(added.skipped_sources, 'feed')}, failing or gone."
    return text
