"""What only a library has to show: feed health, search hits and gold labels."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from shluk.disk import write_text
from shluk.export.bookmarks import link_row
from shluk.export.rows import csv_lines, json_lines, writer_for
from shluk.export.stories import feed_json, shown_address
from shluk.export.wording import health_text, path_text, time_text
from shluk.records import Article, Hit, Placed, Subscription
from shluk.text.clean import printable
from shluk.text.dates import format_date

GOLD_COLUMNS = ("id", "story", "lang", "date", "title", "text", "url", "source")


def subscription_json(source: Subscription) -> dict[str, Any]:
    times = {
        "last_success": format_date(source.succeeded),
        "not_before": format_date(source.not_before),
    }
    return {**feed_json(source.feed), "failures": source.failures, **times}


def feed_lines(sources: Sequence[Subscription]) -> Iterator[str]:
    if not sources:
        yield "No feeds. `shluk add starter` subscribes to some."
    for source in sources:
        feed = source.feed
        yield f"{feed.title or '(no title)'}  [{', '.join(feed.langs + feed.groups)}]  {shown_address(feed)}"
        yield f"    {health_text(source)}"


def opml(sources: Sequence[Subscription]) -> Iterator[str]:
    from lxml import etree

    root = etree.Element("opml", version="2.0")
    folders: dict[tuple[str, ...], Any] = {(): etree.SubElement(root, "body")}
    for feed in (source.feed for source in sources):
        for depth, group in enumerate(feed.groups, 1):
            if feed.groups[:depth] not in folders:
                folders[feed.groups[:depth]] = etree.SubElement(
                    folders[feed.groups[: depth - 1]], "outline", text=group
                )
        values = {"text": feed.title, "xmlUrl": feed.address, "language": "".join(feed.langs[:1])}
        etree.SubElement(
            folders[feed.groups],
            "outline",
            {key: printable(value) for key, value in values.items()},
            type="rss",
        )
    yield etree.tostring(root, encoding="unicode", pretty_print=True)


def search_json(hits: Sequence[Hit], links: Sequence[Placed]) -> dict[str, Any]:
    articles = [
        {**_article_json(hit.article), "story": asdict(hit.story), "score": hit.score}
        for hit in hits
    ]
    return {"articles": articles, "bookmarks": [link_row(link) for link in links]}


def search_lines(hits: Sequence[Hit], links: Sequence[Placed]) -> Iterator[str]:
    if not hits and not links:
        yield "Nothing found."
    for hit in hits:
        a = hit.article
        yield f"{hit.story.id:7} [{a.lang}] {a.headline}"
        yield f"{'':7} " + " · ".join(
            filter(None, [a.source, time_text(a.date, a.date_exact), a.id])
        )
    for link in links:
        yield f"{'link':7} {link.title}"
        yield f"{'':7} {link.bookmark.url} in {path_text(link.folder)}"


def write_gold(labelled: Sequence[tuple[Article, str]], path: Path) -> None:
    rows = (
        {**_article_json(article), "text": article.text, "story": story}
        for article, story in labelled
    )
    formats: dict[str, Any] = {
        ".jsonl": json_lines,
        ".csv": lambda rows: csv_lines(GOLD_COLUMNS, rows),
    }
    write_text(path, writer_for(path, formats)(rows))


def _article_json(article: Article) -> dict[str, Any]:
    plain = {name: getattr(article, name) for name in ("id", "lang", "title", "url", "source")}
    return {**plain, "date": format_date(article.date, article.date_exact)}
