"""Stories as tables: the sheets of a workbook, or one of them as CSV."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, date, datetime
from typing import Any

from shluk.errors import UsageError
from shluk.formats.write.spreadsheet import Table
from shluk.stories.describe.blind_spots import blind_spots_among, least_chance, silent_on
from shluk.stories.filters import Selection
from shluk.stories.records import Affair, FoundStories, Member, Story
from shluk.stories.write.rows import article_columns, article_row
from shluk.stories.write.wording import stories_summary

_TOTALS = ("articles", "publishers", "start", "end", "silent")
_STORY_COLUMNS = (
    *("id", "title", "affair", "affair_title", *_TOTALS),
    *("first", "first_date", "names", "url", "invented", "section"),
)


def affairs_table(result: FoundStories) -> Table:
    rows = (
        {"id": affair.id, "title": affair.title, "stories": affair.story_count, **_totals(affair)}
        for affair in result.affairs
    )
    return Table(
        ("id", "title", "stories", *_TOTALS, "section", *_more_columns(result.affairs)), rows
    )


def stories_table(result: FoundStories) -> Table:
    return Table((*_STORY_COLUMNS, *_more_columns(result.stories)), map(_story_row, result.stories))


def blind_spots_table(result: FoundStories) -> Table:
    stories = blind_spots_among(result.stories, result.filters.get("absent", ""))
    rows = (
        _story_row(story) | {"chance": least_chance(story, result.filters.get("absent", ""))}
        for story in stories
    )
    return Table((*_STORY_COLUMNS, "chance", *_more_columns(stories)), rows)


def articles_table(result: FoundStories) -> Table:
    more = ("publisher", "copy_of", "date_exact", "groups", "invented")
    rows = (table_row(story, member) for story in result.stories for member in story.members)
    return Table((*article_columns(result), *more), rows)


def counts_table(result: FoundStories) -> Table:
    """Only within a time filter, since the stories hold just some of the articles of other days."""
    selection = Selection(*result.times)
    members = (member for story in result.stories for member in story.members)
    return table_of_counts(
        (member.article.date, member.article.lang, member.publisher, bool(member.copy_of))
        for member in members
        if selection.has(member.article) and selection.covers(member.added)
    )


def table_of_counts(counted: Iterable[tuple[datetime | None, str, str, bool]]) -> Table:
    """From each article's time, language and publisher, and whether it is a copy."""
    articles, texts = Counter[tuple[date | None, str, str]](), Counter[object]()
    for time, lang, publisher, is_copy in counted:
        key = (time.astimezone(UTC).date() if time else None, lang, publisher)
        articles[key] += 1
        texts[key] += not is_copy
    columns = ("day", "lang", "publisher", "articles", "texts")
    in_order = sorted(articles, key=lambda key: (key[0] or date.max, key[1:]))
    return Table(
        columns,
        (dict(zip(columns, (*key, articles[key], texts[key]), strict=True)) for key in in_order),
    )


TABLES: Mapping[str, Callable[[FoundStories], Table]] = {
    "affairs": affairs_table,
    "stories": stories_table,
    "articles": articles_table,
    "counts": counts_table,
    "blind-spots": blind_spots_table,
}


def table_named(name: str) -> Callable[[FoundStories], Table]:
    if name not in TABLES:
        raise UsageError(f"There is no table {name!r}. There are: {', '.join(TABLES)}.")
    return TABLES[name]


def sheets(result: FoundStories) -> dict[str, Table]:
    about = {"summary": stories_summary(result), "time zone": "UTC", **result.filters}
    rows = [{"about": name, "value": value} for name, value in about.items()]
    tables = {name.replace("-", " ").capitalize(): table(result) for name, table in TABLES.items()}
    return tables | {"About": Table(("about", "value"), rows)}


def _more_columns(wholes: Sequence[Story | Affair]) -> list[str]:
    """The share of a time filter, and the distinct texts of each language."""
    langs = sorted({lang for whole in wholes for lang in whole.languages.counts})
    in_time = ["articles_in_time", "publishers_in_time"] if any(w.in_window for w in wholes) else []
    return [*in_time, *(f"texts_{lang}" for lang in langs)]


def _totals(whole: Story | Affair) -> dict[str, Any]:
    share = whole.in_window
    return {
        "section": whole.section,
        "articles": whole.size,
        "publishers": len(whole.publishers),
        "start": whole.start,
        "end": whole.end,
        "silent": ", ".join(whole.languages.silent),
        "articles_in_time": share.size if share else None,
        "publishers_in_time": share.publishers if share else None,
        **{f"texts_{lang}": count for lang, count in whole.languages.counts.items()},
    }


def _story_row(story: Story) -> dict[str, Any]:
    articles = [member.article for member in story.members if member.article.url]
    titling = (article for article in articles if article.headline == story.title)
    linked = next(titling, articles[0] if articles else None)
    return {
        **{name: getattr(story, name) for name in ("id", "title", "affair", "affair_title")},
        **_totals(story),
        "silent": ", ".join(silent_on(story)),
        "first": story.first_publisher,
        "first_date": story.first.date if story.first and story.first_publisher else None,
        "names": ", ".join(story.names),
        "url": linked.url if linked else "",
        "invented": story.invented,
    }


def table_row(story: Story, member: Member) -> dict[str, Any]:
    article = member.article
    time = article.date
    if time and not article.date_exact:
        time = time.astimezone(UTC).replace(tzinfo=None)
    return article_row(story, member) | {
        "date": time,
        "words": ", ".join(member.match.words) if member.match else "",
        "date_exact": article.date_exact if time else None,
        "publisher": member.publisher,
        "copy_of": member.copy_of,
        "groups": ", ".join(article.groups),
        "invented": story.invented,
    }
