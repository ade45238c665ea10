"""A briefing as text, Markdown, HTML for mail, and JSON. It says nothing but headlines, names and counts."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from shluk.formats.maker import MARKDOWN_MAKER
from shluk.formats.write.html import Templates
from shluk.formats.write.output import check_output, write_file
from shluk.formats.write.serialise import markdown_link, markdown_text, to_json, writer_for
from shluk.progress import counted
from shluk.stories.describe.briefing import Briefing, BriefItem, Lead, Trend
from shluk.stories.read.results import is_result
from shluk.stories.records import Member
from shluk.stories.write.files import share_json, story_json
from shluk.stories.write.wording import INVENTED, blind_spot_text, filters_text
from shluk.text.dates import format_date, time_text
from shluk.text.languages import language_name

NOTHING = "Nothing to report in this time."


def write_briefing(briefing: Briefing, path: str | Path) -> None:
    """Write a briefing to a file, in the format that its suffix names."""
    target = Path(path)
    check_briefing_target(target, briefing.inputs)
    write_file(target, writer_for(target, FORMATS)(briefing))


def check_briefing_target(target: Path, inputs: Iterable[object]) -> None:
    writer_for(target, FORMATS)
    check_output(target, inputs, is_result)


def briefing_title(briefing: Briefing) -> str:
    start, end = briefing.period.start, briefing.period.end
    return f"Briefing: {time_text(start)} – {time_text(end)} UTC" if start else "Briefing: undated"


def briefing_scope(briefing: Briefing) -> str:
    """All articles in both periods, which every item's counts must be read against."""
    period, volumes = briefing.period, briefing.volumes
    text = counted(volumes.now, "article")
    if period.start and period.end and period.start < period.end:
        text += f"; {volumes.before:,} in the {_length_text(period.end - period.start)} before"
    parts = [f"{text}.", filters_text(briefing.filters)]
    if briefing.filters:
        parts.append("It chooses the items, whose counts are of all sources.")
    if volumes.late:
        parts.append(f"Left out: {counted(volumes.late, 'older article')} that came late.")
    if volumes.undated:
        parts.append(f"Left out: {counted(volumes.undated, 'undated article')}.")
    if briefing.failed_sources:
        parts.append(f"Not read: {counted(briefing.failed_sources, 'source')}.")
    return " ".join(filter(None, parts))


def item_facts(item: BriefItem) -> str:
    now, before = item.trend.now, item.trend.before
    size = counted(now.size, "article")
    if now.publishers:
        size += f" from {counted(now.publishers, 'publisher')}"
    if item.trend.status != "new":
        size += f" (before: {before.size:,} from {before.publishers:,})"
    parts = [size, ", ".join(f"{lang} {count:,}" for lang, count in item.languages.items())]
    if item.story_count > 1:
        parts.append(f"{item.story_count:,} stories, {item.new_story_count:,} new")
    return " · ".join([INVENTED, *parts] if item.invented else parts)


def latest_label(item: BriefItem) -> str:
    """Another language may have a later one."""
    return f"Latest in {language_name(item.latest.article.lang)}: "


def lead_label(lead: Lead, item: BriefItem) -> str:
    """The story's own trend, where the item's is not the same thing."""
    trend = lead.trend
    if not trend or (trend.now, trend.status) == (item.trend.now, item.trend.status):
        return ""
    before = f", {trend.before.size:,} before" if trend.status != "new" else ""
    return f"{trend.status.capitalize()} ({counted(trend.now.size, 'article')}{before}): "


def credit_text(member: Member) -> str:
    article = member.article
    return ", ".join(filter(None, [member.publisher, time_text(article.date, article.date_exact)]))


def briefing_lines(briefing: Briefing) -> Iterator[str]:
    yield briefing_title(briefing)
    yield briefing_scope(briefing) if briefing.items else f"{briefing_scope(briefing)} {NOTHING}"
    for number, item in enumerate(briefing.items, 1):
        yield ""
        yield f"{number}. {item.title} ({item.trend.status}, {item.affair})"
        yield f"   {item_facts(item)}"
        for lead in item.links:
            yield from _article_lines(lead_label(lead, item), lead.member)
        yield f"   {latest_label(item)}{item.latest.article.headline} ({credit_text(item.latest)})"
    if briefing.blind_spots:
        yield from ("", "Blind spots")
    for spot in briefing.blind_spots:
        yield from _article_lines("", spot.link)
        yield f"     {blind_spot_text(spot.story)}"


def briefing_json(briefing: Briefing) -> dict[str, Any]:
    volumes = briefing.volumes
    return {
        "since": format_date(briefing.period.start),
        "until": format_date(briefing.period.end),
        "articles": asdict(volumes),
        "filters": briefing.filters,
        "failed_sources": briefing.failed_sources,
        "items": list(map(_item_json, briefing.items)),
        "blind_spots": [
            story_json(spot.story) | {"articles": [_link_json(spot.link)]}
            for spot in briefing.blind_spots
        ],
    }


def _item_json(item: BriefItem) -> dict[str, Any]:
    return {
        "id": item.affair,
        "title": item.title,
        **_trend_json(item.trend),
        "languages": item.languages,
        "story_count": item.story_count,
        "new_story_count": item.new_story_count,
        "stories": [
            {"id": lead.story, **_trend_json(lead.trend)} for lead in item.links if lead.trend
        ],
        "latest": _link_json(item.latest),
        "links": [_link_json(lead.member) | {"story": lead.story} for lead in item.links],
        "activity": item.activity,
        "invented": item.invented,
    }


def _trend_json(trend: Trend) -> dict[str, Any]:
    return {
        "status": trend.status,
        "now": share_json(trend.now),
        "before": share_json(trend.before),
    }


def _link_json(member: Member) -> dict[str, Any]:
    article = member.article
    plain = {"id": article.id, "title": article.headline, "lang": article.lang, "url": article.url}
    return plain | {
        "source": member.publisher,
        "date": format_date(article.date, article.date_exact),
    }


def _article_lines(label: str, member: Member) -> Iterator[str]:
    yield f"   - {label}{member.article.headline} ({credit_text(member)})"
    if member.article.url:
        yield f"     {member.article.url}"


def _markdown(briefing: Briefing) -> Iterator[str]:
    def cited(member: Member) -> str:
        link = markdown_link(member.article.headline, member.article.url)
        return f"{link} ({markdown_text(credit_text(member))})"

    yield f"# {briefing_title(briefing)}\n\n{markdown_text(briefing_scope(briefing))}\n"
    if not briefing.items:
        yield f"\n{NOTHING}\n"
    for number, item in enumerate(briefing.items, 1):
        yield f"\n## {number}. {markdown_text(item.title)} ({item.trend.status})\n"
        yield f"\n{markdown_text(item_facts(item))}\n\n"
        for lead in item.links:
            yield f"- {lead_label(lead, item)}{cited(lead.member)}\n"
        yield f"- {latest_label(item)}{cited(item.latest)}\n"
    if briefing.blind_spots:
        yield "\n## Blind spots\n\n"
    for spot in briefing.blind_spots:
        yield f"- {cited(spot.link)}: {markdown_text(blind_spot_text(spot.story))}\n"
    yield MARKDOWN_MAKER


def _length_text(length: timedelta) -> str:
    hours = length / timedelta(hours=1)
    if hours < 1:
        return counted(max(round(hours * 60), 1), "minute")
    return counted(round(hours), "hour") if hours <= 72 else counted(round(hours / 24), "day")


BRIEFING_TEMPLATES = Templates(
    Path(__file__).parent / "templates", [sys.modules[__name__], blind_spot_text]
)
FORMATS: dict[str, Callable[[Briefing], Iterable[str]]] = {
    ".md": _markdown,
    ".html": lambda briefing: [BRIEFING_TEMPLATES.render("briefing_mail.html", briefing=briefing)],
    ".json": lambda briefing: [to_json(briefing_json(briefing), indent=1) + "\n"],
}
