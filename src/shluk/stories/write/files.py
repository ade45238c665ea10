"""Stories in every output format."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from shluk.formats.output import check_output, write_text
from shluk.formats.serialise import (
    csv_lines,
    json_lines,
    markdown_link,
    markdown_text,
    to_json,
    writer_for,
)
from shluk.stories.records import LIBRARY, Feed, Member, Story, StoryResult
from shluk.stories.write.html import STORY_TEMPLATES
from shluk.stories.write.wording import coverage_line, span_text, stories_summary
from shluk.text.addresses import is_web
from shluk.text.clean import printable
from shluk.text.dates import format_date
from shluk.text.secrets import without_secrets

COLUMNS = ("id", "story", "story_title", "lang", "date", "title", "url", "source", "score")


def write_stories(result: StoryResult, path: str | Path) -> None:
    """The suffix picks the format."""
    target = Path(path)
    check_target(target, result.inputs)
    write_text(target, writer_for(target, FORMATS)(result))


def check_target(target: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any work is done, a file that `write_stories` could not write."""
    writer_for(target, FORMATS)
    check_output(target, inputs)


def article_row(story: Story, member: Member) -> dict[str, Any]:
    a = member.article
    date = format_date(a.date, a.date_exact)
    values = (a.id, story.id, story.title, a.lang, date, a.title, a.url, a.source, member.score)
    return dict(zip(COLUMNS, values, strict=True))


def story_json(story: Story) -> dict[str, Any]:
    first = story.first
    return {
        "id": story.id,
        "title": story.title,
        "title_lang": story.title_lang,
        "headlines": story.headlines,
        "size": story.size,
        "names": story.names,
        "words": story.words,
        "start": format_date(story.start),
        "end": format_date(story.end),
        "closed": story.closed,
        "first": first
        and {"id": first.id, "source": first.source, "date": format_date(first.date)},
        "languages": asdict(story.languages),
        "groups": asdict(story.groups),
        "publishers": story.publishers,
        "related": [asdict(link) for link in story.related],
        "earlier": [asdict(link) for link in story.earlier],
        "articles": [
            {
                **article_row(story, member),
                "copy_of": member.copy_of or None,
                "why": member.why and asdict(member.why),
                "earlier_titles": member.article.earlier_titles,
            }
            for member in story.members
        ],
    }


def feed_json(feed: Feed) -> dict[str, Any]:
    return {
        "address": shown_address(feed),
        "title": feed.title,
        "langs": feed.langs,
        "groups": feed.groups,
        "error": feed.error or None,
        "covers": [[format_date(time) for time in span] for span in feed.spans],
    }


def shown_address(feed: Feed) -> str:
    """Results get forwarded, so they hold neither a feed's token nor a local path."""
    return without_secrets(feed.address) if "://" in feed.address else Path(feed.address).name


def _rows(result: StoryResult) -> Iterator[dict[str, Any]]:
    return (article_row(story, member) for story in result.stories for member in story.members)


def _json(result: StoryResult) -> Iterator[str]:
    feeds = to_json([feed_json(feed) for feed in result.feeds])
    yield f'{{"method": {to_json(result.method)},\n "feeds": {feeds},\n "stories": ['
    for number, story in enumerate(result.stories):
        yield f"{',' if number else ''}\n  {to_json(story_json(story))}"
    yield "\n]}\n"


def _markdown(result: StoryResult) -> Iterator[str]:
    yield f"# {markdown_text(result.title)}\n\n{stories_summary(result)}\n"
    for story in result.stories:
        facts = [span_text(story), coverage_line(story.languages), coverage_line(story.groups)]
        facts += [
            f"first: {story.first.source}" if story.first and story.size > 1 else "",
            ", ".join(story.names + story.words),
        ]
        yield f"\n## {markdown_text(story.title)}\n\n{markdown_text(' · '.join(filter(None, facts)))}\n\n"
        for member in story.members:
            a = member.article
            credit = ", ".join(filter(None, [a.lang, a.source, "a copy" * bool(member.copy_of)]))
            yield f"- {markdown_link(a.headline, a.url)} ({markdown_text(credit)})\n"


def _atom(result: StoryResult) -> Iterator[str]:
    from lxml import etree
    from lxml.builder import ElementMaker

    stories, title = result.stories, result.title
    make = ElementMaker(
        namespace="http://www.w3.org/2005/Atom", nsmap={None: "http://www.w3.org/2005/Atom"}
    )
    newest = max((story.end for story in stories if story.end), default=datetime.now(UTC))

    def urn(*parts: str) -> str:
        return "urn:shluk:" + hashlib.sha256(printable(" ".join(parts)).encode()).hexdigest()[:24]

    def entry(story: Story) -> Any:
        # Outside a library a story's id is only its rank, so its earliest article names it.
        oldest = story.members[0].article
        links = [printable(m.article.url) for m in story.members if is_web(m.article.url)]
        return make.entry(
            make.id(
                urn(result.identity, story.id)
                if result.method == LIBRARY
                else urn(oldest.id, oldest.url)
            ),
            make.title(printable(story.title)),
            make.updated(format_date(story.end or newest)),
            *(make.link(href=link) for link in links[:1]),
            make.content(
                printable(STORY_TEMPLATES.render("story_entry.html", story=story)), type="html"
            ),
        )

    head = [
        make.id(urn(result.identity or title)),
        make.title(printable(title)),
        make.updated(format_date(newest)),
    ]
    feed = make.feed(*head, make.author(make.name("shluk")), *map(entry, stories))
    yield '<?xml version="1.0" encoding="utf-8"?>\n' + etree.tostring(
        feed, encoding="unicode", pretty_print=True
    )


def _html(result: StoryResult) -> Iterable[str]:
    failed = [(shown_address(feed), feed.error) for feed in result.feeds if feed.error]
    return [STORY_TEMPLATES.render("stories_report.html", result=result, failed=failed)]


FORMATS: dict[str, Callable[[StoryResult], Iterable[str]]] = {
    ".html": _html,
    ".json": _json,
    ".jsonl": lambda result: json_lines(_rows(result)),
    ".csv": lambda result: csv_lines(COLUMNS, _rows(result)),
    ".md": _markdown,
    ".atom": _atom,
    ".xml": _atom,
}
