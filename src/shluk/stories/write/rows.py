"""An article as a row, which every table and the JSON formats share."""

from typing import Any

from shluk.stories.records import Article, FoundStories, Match, Member, Story
from shluk.text.dates import format_date

COLUMNS = (
    *("id", "story", "story_title", "lang", "date", "title", "url", "source", "score"),
    *("affair", "affair_title", "section"),
)
MATCH_COLUMNS = ("matched", "reason", "words")


def article_columns(result: FoundStories) -> tuple[str, ...]:
    return COLUMNS + MATCH_COLUMNS if result.is_search else COLUMNS


def article_row(story: Story, member: Member) -> dict[str, Any]:
    article = member.article
    values = (
        article.id,
        story.id,
        story.title,
        article.lang,
        format_date(article.date, article.date_exact),
        article.title,
        article.url,
        article.source,
        member.score,
        story.affair,
        story.affair_title,
        story.section,
    )
    return dict(zip(COLUMNS, values, strict=True)) | (
        match_json(member.match) if member.match else {}
    )


def match_json(match: Match) -> dict[str, Any]:
    return dict(zip(MATCH_COLUMNS, (match.kind, match.reason, match.words), strict=True))


def article_json(article: Article) -> dict[str, Any]:
    """An article apart from its story."""
    plain = {name: getattr(article, name) for name in ("id", "lang", "title", "url", "source")}
    return {**plain, "date": format_date(article.date, article.date_exact)}
