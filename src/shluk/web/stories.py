"""A story's page, blind spots and exports."""

from dataclasses import replace

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from shluk.formats.write.serialise import csv_lines
from shluk.stories.describe.blind_spots import BIG_STORY
from shluk.stories.records import Story
from shluk.stories.write.files import story_json
from shluk.web.answers import (
    answer_view,
    download,
    download_name,
    download_stories,
    route,
    wants_json,
)
from shluk.web.context import filters, library, opening_span, page_number
from shluk.web.problems import explaining_in

views = Blueprint("stories", __name__)
PAGE = 30
BLIND_SPOTS_ON_PAGE = 60
MOST_ARTICLES = 48


@views.get("/api/stories")
def headlines() -> ResponseReturnValue:
    found = library().headlines(filters(opening_span()), PAGE + 1, (page_number() - 1) * PAGE)
    return jsonify(stories=list(map(story_json, found[:PAGE])), more=len(found) > PAGE)


@route(views, "/blind-spots")
@explaining_in("blind_spots.html", least_publishers=BIG_STORY)
def blind_spots() -> ResponseReturnValue:
    absent = request.args.get("absent", "")
    found = library().blind_spots(filters(opening_span()), absent=absent)
    start = (page_number() - 1) * BLIND_SPOTS_ON_PAGE
    stories, more = found[start:][:BLIND_SPOTS_ON_PAGE], len(found) > start + BLIND_SPOTS_ON_PAGE
    return answer_view(
        "blind_spots.html",
        lambda: {"stories": list(map(story_json, stories)), "total": len(found), "more": more},
        stories=stories,
        total=len(found),
        start=start,
        more=more,
        least_publishers=BIG_STORY,
    )


@route(views, "/stories/<story_id>")
def story(story_id: str) -> ResponseReturnValue:
    found = library().story(story_id)
    if found.id != story_id and not wants_json():
        # Not a permanent redirect, since a merge can be undone.
        return redirect(url_for(".story", story_id=found.id))
    return answer_view(
        "story.html",
        lambda: story_json(found),
        story=found,
        listed=found if request.args.get("all") else _with_earliest(found),
    )


@views.get("/export/stories.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    chosen = filters(opening_span())
    if (suffix, request.args.get("table")) == ("csv", "counts"):
        name = download_name("counts", suffix, chosen)
        return download(
            name, {".csv": lambda table: csv_lines(*table)}, lambda: library().counts(chosen)
        )
    return download_stories("stories", suffix, chosen, lambda: library().stories(chosen))


@views.get("/export/blind-spots.<suffix>")
def export_blind_spots(suffix: str) -> ResponseReturnValue:
    chosen, absent = filters(opening_span()), request.args.get("absent", "")
    return download_stories(
        "blind-spots", suffix, chosen, lambda: library().blind_spot_report(chosen, absent=absent)
    )


def _with_earliest(story: Story) -> Story:
    """A large story with only the earliest articles of each language."""
    if story.size <= MOST_ARTICLES:
        return story
    room = dict.fromkeys(story.languages.counts, MOST_ARTICLES // len(story.languages.counts) + 1)
    kept = []
    for member in story.members:
        room[member.article.lang] -= 1
        if room[member.article.lang] >= 0:
            kept.append(member)
    return replace(story, members=tuple(kept))
