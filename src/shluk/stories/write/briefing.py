"""A briefing as text, Markdown, HTML for mail, and JSON. It says nothing but headlines, names and counts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from shluk.formats.maker import MARKDOWN_MAKER
from shluk.formats.write.html import Templates
from shluk.formats.write.serialise import markdown_link, markdown_text, to_json
from shluk.stories.briefing.records import Briefing, BriefItem, Trend
from shluk.stories.records import Line
from shluk.stories.write.briefing_wording import Wording
from shluk.stories.write.files import share_json, story_json, translations_json
from shluk.stories.write.pages import translated, translating, write_page
from shluk.text.dates import format_date


def write_briefing(briefing: Briefing, path: str | Path) -> None:
    """Write a briefing to a file, in the format that its suffix names."""
    write_page(briefing, Path(path), FORMATS)


@translating
def briefing_lines(briefing: Briefing) -> Iterator[str]:
    wording = Wording(briefing)

    def cited(line: Line, start: str, indent: str) -> Iterator[str]:
        article = line.member.article
        yield f"{start}{article.headline} ({wording.credit(line)})"
        if translation := wording.translation(line):
            yield indent + translation
        if article.url:
            yield indent + article.url

    yield from (wording.title(), wording.scope())
    for number, item in enumerate(briefing.items, 1):
        yield ""
        yield from cited(item.links[0], f"{number}. ", "   ")
        for line in item.links[1:]:
            yield from cited(line, "   - ", "     ")
        yield f"   {item.affair} {item.label}".rstrip() + f" · {wording.counts(item)}"
    for part in wording.parts():
        yield from ("", part.heading)
        for line, label, note in part.entries:
            yield from cited(line, f"   - {label}", "     ")
            if note:
                yield f"     {note}"


def briefing_json(briefing: Briefing) -> dict[str, Any]:
    return {
        "since": format_date(briefing.period.start),
        "until": format_date(briefing.period.end),
        "articles": asdict(briefing.volumes),
        "filters": briefing.filters,
        "failed_sources": briefing.failed_sources,
        "unread_since": format_date(briefing.unread_since) or None,
        "items": list(map(_item_json, briefing.items)),
        "also": list(map(_item_json, briefing.also)),
        "watch_lists": [
            {"name": found.name, "count": found.count, "links": list(map(line_json, found.links))}
            for found in briefing.watched
        ],
        "blind_spots": [
            story_json(spot.story) | {"articles": [line_json(spot.link)]}
            for spot in briefing.blind_spots
        ],
        **translations_json(translated(briefing, briefing_html).translations),
    }


def _item_json(item: BriefItem) -> dict[str, Any]:
    return {
        "id": item.affair,
        "title": item.title,
        "label": item.label,
        "section": item.section,
        **_trend_json(item.trend),
        "languages": item.languages,
        "story_count": item.story_count,
        "new_story_count": item.new_story_count,
        "stories": [{"id": id_, **_trend_json(trend)} for id_, trend in item.story_trends.items()],
        "latest": line_json(item.latest),
        "links": list(map(line_json, item.links)),
        "activity": item.activity,
        "invented": item.invented,
    }


def _trend_json(trend: Trend) -> dict[str, Any]:
    return {
        "status": trend.status,
        "now": share_json(trend.now),
        "before": share_json(trend.before),
    }


def line_json(line: Line) -> dict[str, Any]:
    article = line.member.article
    plain = {"id": article.id, "title": article.headline, "lang": article.lang, "url": article.url}
    return plain | {
        "source": line.member.publisher,
        "date": format_date(article.date, article.date_exact),
        "story": line.story,
    }


@translating
def _markdown(briefing: Briefing) -> Iterator[str]:
    wording = Wording(briefing)

    def linked(line: Line) -> str:
        return markdown_link(line.member.article.headline, line.member.article.url)

    def credit(line: Line) -> str:
        return markdown_text(wording.credit(line))

    def translation(line: Line, start: str) -> str:
        text = wording.translation(line)
        return text and f"{start}*{markdown_text(text)}*"

    def cited(line: Line) -> str:
        return f"{linked(line)} ({credit(line)}){translation(line, ' · ')}"

    yield f"# {wording.title()}\n\n{markdown_text(wording.scope())}\n"
    for number, item in enumerate(briefing.items, 1):
        head, *developments = item.links
        label = f"*{markdown_text(item.label)}* · " if item.label else ""
        heading = f"## {number}. {linked(head)}" + translation(head, "\n\n")
        yield f"\n{heading}\n\n{label}{credit(head)}\n\n"
        if developments:
            yield "".join(f"- {cited(line)}\n" for line in developments) + "\n"
        yield f"{markdown_text(wording.counts(item))}\n"
    for part in wording.parts():
        yield f"\n## {markdown_text(part.heading)}\n\n"
        for line, label, note in part.entries:
            end = f" · {markdown_text(note)}" if note else ""
            yield f"- {label}{cited(line)}{end}\n"
    yield MARKDOWN_MAKER


@translating
def briefing_html(briefing: Briefing) -> list[str]:
    return [BRIEFING_TEMPLATES.render("briefing_mail.html", briefing=briefing)]


BRIEFING_TEMPLATES = Templates(Path(__file__).parent / "templates", [Wording])
FORMATS: dict[str, Callable[[Briefing], Iterable[str]]] = {
    ".md": _markdown,
    ".html": briefing_html,
    ".json": lambda briefing: [to_json(briefing_json(briefing), indent=1) + "\n"],
}
