"""Stories in every output format."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from shluk.errors import UsageError
from shluk.formats.maker import MARKDOWN_MAKER
from shluk.formats.write.output import check_output, write_file
from shluk.formats.write.serialise import (
    csv_lines,
    json_lines,
    markdown_link,
    markdown_text,
    to_json,
    writer_for,
)
from shluk.formats.write.spreadsheet import workbook
from shluk.stories.describe.blind_spots import blind_spots_among, surprising_blind_spots
from shluk.stories.describe.first import earliest_of
from shluk.stories.describe.headlines import lead_first
from shluk.stories.read.results import is_result
from shluk.stories.records import (
    Affair,
    Article,
    Coverage,
    Feed,
    FoundStories,
    Member,
    Share,
    Story,
)
from shluk.stories.translate.translations import Translations
from shluk.stories.write.atom import atom
from shluk.stories.write.html import STORY_TEMPLATES
from shluk.stories.write.rows import article_columns, article_row
from shluk.stories.write.tables import sheets, table_named
from shluk.stories.write.wording import (
    INVENTED,
    SAME_STORY,
    blind_spot_text,
    coverage_line,
    first_text,
    match_text,
    size_text,
    span_text,
    stories_summary,
    window_text,
)
from shluk.text.dates import format_date
from shluk.text.secrets import without_secrets
from shluk.text.zones import in_zone

# The report's coverage grid shows this many leading affairs, and a report so many blind spots.
GRID_ROWS = 25
BLIND_SPOTS = 10

Writer = Callable[[FoundStories], Iterable[str | bytes]]


def write_stories(result: FoundStories, path: str | Path, *, table: str = "") -> None:
    """Write the stories to a file, in the format that its suffix names.

    `table` picks one of a workbook's sheets for a .csv file.
    """
    target = Path(path)
    check_target(target, result.inputs, table)
    with in_zone(result.zone):
        write_file(target, stories_writer(target, table)(result))


def check_target(target: Path, inputs: Iterable[object], table: str = "") -> None:
    """Refuse, before any work is done, a file that `write_stories` could not write."""
    stories_writer(target, table)
    check_output(target, inputs, is_result)


def stories_writer(target: Path, table: str = "") -> Writer:
    if not table:
        return writer_for(target, FORMATS)
    table_of = table_named(table)
    if target.suffix.lower() != ".csv":
        raise UsageError(f"One table goes into a .csv file, not {target}. An .xlsx file holds all.")
    return lambda result: csv_lines(*table_of(result))


def story_json(story: Story) -> dict[str, Any]:
    apart = [member_json(story, member) for member in story.same_story]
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
        "first": _first_json(story.first) if story.first else None,
        "earliest": _earliest_json(story),
        "affair": story.affair,
        "section": story.section,
        "in_window": share_json(story.in_window),
        "invented": story.invented,
        "languages": _coverage_json(story.languages),
        "groups": _coverage_json(story.groups),
        "publishers": story.publishers,
        "related": [asdict(link) for link in story.related],
        "earlier": [asdict(link) for link in story.earlier],
        "articles": [member_json(story, member) for member in story.members],
    } | ({"same_story": apart} if apart else {})


def affair_json(affair: Affair) -> dict[str, Any]:
    return {
        "id": affair.id,
        "title": affair.title,
        "section": affair.section,
        "stories": [story.id for story in affair.stories],
        "size": affair.size,
        "start": format_date(affair.start),
        "end": format_date(affair.end),
        "languages": _coverage_json(affair.languages),
        "publishers": affair.publishers,
        "in_window": share_json(affair.in_window),
        "origin": affair.origin.id if affair.origin else None,
    }


def share_json(share: Share | None) -> dict[str, int] | None:
    if not share:
        return None
    return {"size": share.size, "languages": share.languages, "publishers": share.publishers}


def _coverage_json(coverage: Coverage) -> dict[str, Any]:
    names = ("counts", "silent", "unknown", "elsewhere", "surprising")
    return {name: getattr(coverage, name) for name in names}


def _first_json(article: Article) -> dict[str, Any]:
    return {"id": article.id, "source": article.source, "date": format_date(article.date)}


def _earliest_json(story: Story) -> dict[str, Any] | None:
    found = earliest_of(story)
    return _first_json(found.article) | {"doubt": found.doubt or None} if found else None


def translations_json(translations: Translations) -> dict[str, Any]:
    """The key that a page's JSON gains if translation was asked for."""
    found = {"lang": translations.lang, "headlines": dict(translations.by_headline)}
    return {"machine_translations": found} if translations.langs else {}


def member_json(story: Story, member: Member) -> dict[str, Any]:
    return {
        **article_row(story, member),
        "copy_of": member.copy_of or None,
        "why": asdict(member.why) if member.why else None,
        "earlier_titles": member.article.earlier_titles,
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
    """A feed's address without its token or local path, since results get forwarded."""
    return without_secrets(feed.address) if "://" in feed.address else Path(feed.address).name


def _rows(result: FoundStories) -> Iterator[dict[str, Any]]:
    return (article_row(story, member) for story in result.stories for member in story.members)


def _json(result: FoundStories) -> Iterator[str]:
    """One JSON document, with a line for each affair and each story."""
    feeds = to_json([feed_json(feed) for feed in result.feeds])
    yield f'{{"method": {to_json(result.method)},\n "feeds": {feeds},\n'
    yield f' "filters": {to_json(result.filters)}, "left_out": {result.left_out},\n'
    missed = blind_spots_among(result.stories, result.filters.get("absent", ""))
    yield f' "blind_spots": {to_json([story.id for story in missed])},\n "affairs": '
    yield from _json_list(map(affair_json, result.affairs))
    yield ',\n "stories": '
    yield from _json_list(map(story_json, result.stories))
    yield "}\n"


def _json_list(items: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield "["
    for number, item in enumerate(items):
        comma = "," if number > 0 else ""
        yield f"{comma}\n  {to_json(item)}"
    yield "\n]"


def _markdown(result: FoundStories) -> Iterator[str]:
    yield f"# {markdown_text(result.title)}\n\n{stories_summary(result)}\n"
    if missed := surprising_blind_spots(result.stories, BLIND_SPOTS):
        yield "\n**Blind spots**\n\n"
        for story in missed:
            yield f"- {markdown_text(story.title)}: {markdown_text(blind_spot_text(story))}\n"
    for affair in result.affairs:
        level = "##"
        if affair.story_count > 1:
            facts = f"{size_text(affair)} · {span_text(affair)} · {coverage_line(affair.languages)}"
            yield f"\n## {markdown_text(affair.title)}\n\n{markdown_text(facts)}\n"
            if affair.origin:
                yield f"\nGrew out of: {markdown_text(affair.origin.title)}\n"
            level = "###"
        for story in lead_first(affair.stories):
            yield f"\n{level} {markdown_text(story.title)}\n\n{markdown_text(_facts_text(story))}\n\n"
            yield from map(_markdown_item, story.members)
            if story.same_story:
                yield f"\n{SAME_STORY}:\n\n"
                yield from map(_markdown_item, story.same_story)
    yield MARKDOWN_MAKER


def _markdown_item(member: Member) -> str:
    link = markdown_link(member.article.headline, member.article.url)
    return f"- {link} ({markdown_text(_credit_text(member))})\n"


def _facts_text(story: Story) -> str:
    facts = [INVENTED if story.invented else "", span_text(story), window_text(story)]
    facts += [coverage_line(story.languages), coverage_line(story.groups)]
    if story.first_publisher:
        facts.append(f"first: {story.first_publisher}")
    else:
        facts.append(first_text(story))
    facts.append(", ".join(story.names))
    return " · ".join(filter(None, facts))


def _credit_text(member: Member) -> str:
    parts = [member.article.lang, member.article.source]
    if member.copy_of:
        parts.append("a copy")
    if member.match:
        parts.append(match_text(member.match))
    return ", ".join(filter(None, parts))


def _html(result: FoundStories) -> Iterable[str]:
    failed = [(shown_address(feed), feed.error) for feed in result.feeds if feed.error]
    missed = surprising_blind_spots(result.stories, BLIND_SPOTS)
    return [
        STORY_TEMPLATES.render(
            "stories_report.html", result=result, failed=failed, missed=missed, grid_rows=GRID_ROWS
        )
    ]


FORMATS: dict[str, Writer] = {
    ".html": _html,
    ".json": _json,
    ".jsonl": lambda result: json_lines(_rows(result)),
    ".csv": lambda result: csv_lines(article_columns(result), _rows(result)),
    ".xlsx": lambda result: [workbook(sheets(result))],
    ".md": _markdown,
    ".atom": atom,
    ".xml": atom,
}
