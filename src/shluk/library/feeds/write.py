"""What only a library has to show: feed health, search hits and gold labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from shluk.bookmarks.write.files import link_row
from shluk.bookmarks.write.wording import path_text
from shluk.formats.write.output import write_file
from shluk.formats.write.serialise import csv_lines, json_lines, writer_for
from shluk.library.feeds.schedule import is_due
from shluk.library.records import Added, Correction, Found, Subscription, WatchList
from shluk.progress import counted
from shluk.stories.records import Article
from shluk.stories.write.files import feed_json, shown_address
from shluk.stories.write.rows import match_json
from shluk.stories.write.wording import INVENTED, SAME_STORY, match_text
from shluk.text.addresses import site_of
from shluk.text.clean import printable
from shluk.text.dates import format_date, time_text

GOLD_COLUMNS = ("id", "story", "lang", "date", "title", "text", "url", "source")


def subscription_json(source: Subscription) -> dict[str, Any]:
    times = {
        "last_success": format_date(source.succeeded),
        "not_before": format_date(source.not_before),
    }
    return {**feed_json(source.feed), "failures": source.failures, "gone": source.gone, **times}


def correction_json(correction: Correction) -> dict[str, Any]:
    return asdict(correction) | {"made": correction.made.isoformat()}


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


def search_json(found: Found) -> dict[str, Any]:
    articles = [
        {
            **_article_json(hit.article),
            "story": asdict(hit.story),
            "score": hit.score,
            **match_json(hit.match),
        }
        for hit in found.hits
    ]
    return {
        "articles": articles,
        "same_story": [
            _article_json(member.article) | {"story": asdict(story.link)}
            for story in found.stories
            for member in story.same_story
        ],
        "bookmarks": [link_row(link) for link in found.links],
        "total": {"articles": found.hit_count, "bookmarks": found.link_count},
    }


def search_lines(found: Found, offset: int) -> Iterator[str]:
    for hit in found.hits:
        article = hit.article
        facts = [article.source, time_text(article.date, article.date_exact), article.id]
        facts.append(match_text(hit.match))
        facts.append(INVENTED if hit.invented else "")
        yield f"{hit.story.id:7} [{article.lang}] {article.headline}"
        yield f"{'':7} {' · '.join(filter(None, facts))}"
    if found.stories:
        yield from ("", f"{SAME_STORY}:")
    for story in found.stories:
        for lang, count in Counter(member.article.lang for member in story.same_story).items():
            first = next(m.article for m in story.same_story if m.article.lang == lang)
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            yield f"{story.id:7} [{lang}] {first.headline}{more}"
    if found.stories:
        yield ""
    for link in found.links:
        yield f"{'link':7} {link.title}"
        yield f"{'':7} {link.bookmark.url} in {path_text(link.folder)}"
    yield found_text(found, offset)


def found_text(found: Found, offset: int) -> str:
    """How much was found, and which part of it a page shows."""
    parts = []
    for noun, shown, count in (
        ("article", len(found.hits), found.hit_count),
        ("bookmark", len(found.links), found.link_count),
    ):
        if count:
            part = f"{offset + 1:,} to {offset + shown:,} of " if shown else "none left of "
            parts.append((part if shown < count else "") + counted(count, noun))
    text = f"Found: {'; '.join(parts)}." if parts else "Nothing found that fits."
    return f"{text} {found.hint}".rstrip()


def watch_list_text(saved: WatchList) -> str:
    terms = ["words only"] if saved.words else []
    terms += [f"{name} {typed}" for name, typed in saved.filters.given.items()]
    return f"{saved.query} ({', '.join(terms)})" if terms else saved.query


def write_gold(labelled: Sequence[tuple[Article, str]], path: Path) -> None:
    rows = (
        {**_article_json(article), "text": article.text, "story": story}
        for article, story in labelled
    )
    formats: dict[str, Any] = {
        ".jsonl": json_lines,
        ".csv": lambda rows: csv_lines(GOLD_COLUMNS, rows),
    }
    write_file(path, writer_for(path, formats)(rows))


def _article_json(article: Article) -> dict[str, Any]:
    plain = {name: getattr(article, name) for name in ("id", "lang", "title", "url", "source")}
    return {**plain, "date": format_date(article.date, article.date_exact)}


def health_text(source: Subscription) -> str:
    last = f"last read {time_text(source.succeeded)} UTC" if source.succeeded else "never read"
    if source.gone:
        return f"gone (HTTP 410), so it is no longer polled; {last}"
    if not source.failures:
        return f"ok, {last}" if source.succeeded else "not polled yet"
    is_next = is_due(source, datetime.now(UTC))
    next_try = "at the next poll" if is_next else f"after {time_text(source.not_before)} UTC"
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
