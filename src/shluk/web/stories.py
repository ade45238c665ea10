"""A story's page, blind spots, corrections and exports."""

from flask import Blueprint, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue

from shluk.errors import UsageError
from shluk.library.correcting import LONGEST_TITLE
from shluk.library.reading import BIG_STORY
from shluk.library.records import Correction
from shluk.library.write import correction_json
from shluk.stories.write.files import FORMATS, story_json
from shluk.web.context import (
    DEFAULT_SPAN,
    answer_change,
    answer_view,
    download,
    filters,
    library,
    page_number,
    route,
    wants_json,
)

views = Blueprint("stories", __name__)
PAGE = 30
MOST_BLIND_SPOTS = 60
MOST_ARTICLES = 48
RECENT_CORRECTIONS = 8


@views.get("/api/stories")
def headlines() -> ResponseReturnValue:
    found = library().headlines(filters(DEFAULT_SPAN), PAGE + 1, (page_number() - 1) * PAGE)
    return jsonify(stories=list(map(story_json, found[:PAGE])), more=len(found) > PAGE)


@route(views, "/blind-spots")
def blind_spots() -> ResponseReturnValue:
    absent = request.args.get("absent", "")
    stories = library().blind_spots(filters(DEFAULT_SPAN), absent=absent)[:MOST_BLIND_SPOTS]
    return answer_view(
        "blind_spots.html",
        lambda: {"stories": list(map(story_json, stories))},
        stories=stories,
        least_publishers=BIG_STORY,
    )


@route(views, "/stories/<story_id>")
def story(story_id: str) -> ResponseReturnValue:
    whole = wants_json() or request.args.get("all")
    found = library().story(story_id, None if whole else MOST_ARTICLES)
    if found.id != story_id and not wants_json():
        # Not a permanent redirect, since a merge can be undone.
        return redirect(url_for(".story", story_id=found.id))
    corrections = library().corrections()[:RECENT_CORRECTIONS]
    return answer_view(
        "story.html",
        lambda: story_json(found),
        story=found,
        corrections=corrections,
        longest_title=LONGEST_TITLE,
    )


@route(views, "/corrections")
def corrections() -> ResponseReturnValue:
    found = library().corrections()
    return answer_view(
        "corrections.html",
        lambda: {"corrections": list(map(correction_json, found))},
        corrections=found,
    )


@route(views, "/stories/<story_id>/merge", "POST")
def merge(story_id: str) -> ResponseReturnValue:
    return corrected(library().merge(story_id, typed_id("other")))


@route(views, "/stories/<story_id>/split", "POST")
def split(story_id: str) -> ResponseReturnValue:
    return corrected(library().split(story_id, request.form.getlist("article")))


@route(views, "/stories/<story_id>/move", "POST")
def move(story_id: str) -> ResponseReturnValue:
    return corrected(library().move(request.form.getlist("article"), typed_id("to")))


@route(views, "/stories/<story_id>/rename", "POST")
def rename(story_id: str) -> ResponseReturnValue:
    return corrected(library().rename(story_id, request.form.get("title", "")))


@route(views, "/corrections/<int:number>/undo", "POST")
def undo(number: int) -> ResponseReturnValue:
    undone = library().undo(number)
    return answer_change(f"Undone: {undone.description}.", url_for(".story", story_id=undone.story))


@views.get("/export/stories.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    return download(f"stories.{suffix}", FORMATS, lambda: library().stories(filters(DEFAULT_SPAN)))


def typed_id(field: str) -> str:
    """An id, or a page's address as it was pasted."""
    if not (typed := request.form.get(field, "").partition("?")[0].rpartition("/")[2].strip()):
        raise UsageError("Give the other one's id, such as s12 for a story or a3 for an affair.")
    return typed


def corrected(correction: Correction) -> ResponseReturnValue:
    page = f"/affairs/{correction.affair}" if correction.affair else f"/stories/{correction.story}"
    return answer_change(f"{correction.description}.", page)
