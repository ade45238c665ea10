"""Making, listing and undoing corrections. The library tells a story from an affair by its id."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from shluk.errors import NotFoundError, UsageError
from shluk.library.corrections.write import correction_json
from shluk.library.records import Correction
from shluk.web.answers import answer_change, answer_view, route
from shluk.web.context import library

views = Blueprint("corrections", __name__)


@route(views, "/corrections")
def listing() -> ResponseReturnValue:
    found = library().corrections()
    return answer_view(
        "corrections.html",
        lambda: {"corrections": list(map(correction_json, found))},
        corrections=found,
    )


@route(views, "/stories/<whole_id>/merge", "POST")
@route(views, "/affairs/<whole_id>/merge", "POST")
def merge(whole_id: str) -> ResponseReturnValue:
    return _corrected(library().merge(whole_id, _typed_id("other")))


@route(views, "/stories/<whole_id>/split", "POST")
@route(views, "/affairs/<whole_id>/split", "POST")
def split(whole_id: str) -> ResponseReturnValue:
    return _corrected(library().split(whole_id, _ticked_parts()))


@route(views, "/stories/<whole_id>/move", "POST")
@route(views, "/affairs/<whole_id>/move", "POST")
def move(whole_id: str) -> ResponseReturnValue:
    return _corrected(library().move(_ticked_parts(), _typed_id("to")))


@route(views, "/stories/<whole_id>/rename", "POST")
@route(views, "/affairs/<whole_id>/rename", "POST")
def rename(whole_id: str) -> ResponseReturnValue:
    return _corrected(library().rename(whole_id, request.form.get("title", "")))


@route(views, "/corrections/<int:number>/undo", "POST")
def undo(number: int) -> ResponseReturnValue:
    undone = library().undo(number)
    try:
        then = url_for("stories.story", story_id=library().story(undone.story).id)
    except NotFoundError:  # it was pruned
        then = url_for(".listing")
    return answer_change(f"Undone: {undone.description}.", then)


def _ticked_parts() -> list[str]:
    """The stories ticked on an affair's page, or the articles on a story's."""
    of_affair = request.path.removeprefix("/api").startswith("/affairs/")
    return request.form.getlist("story" if of_affair else "article")


def _typed_id(field: str) -> str:
    """An id, or a page's address as it was pasted."""
    if not (typed := request.form.get(field, "").partition("?")[0].rpartition("/")[2].strip()):
        raise UsageError("Give the other one's id, such as s12 for a story or a3 for an affair.")
    return typed


def _corrected(correction: Correction) -> ResponseReturnValue:
    page = f"/affairs/{correction.affair}" if correction.affair else f"/stories/{correction.story}"
    return answer_change(f"{correction.description}.", page)
