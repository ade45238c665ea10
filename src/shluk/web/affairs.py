"""The front page, an affair's page, and corrections of affairs."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from shluk.stories.write.files import affair_json
from shluk.web.context import (
    DEFAULT_SPAN,
    answer_view,
    filters,
    library,
    page_number,
    route,
    wants_json,
)
from shluk.web.stories import PAGE, RECENT_CORRECTIONS, corrected, typed_id

views = Blueprint("affairs", __name__)


@route(views, "/")
def front() -> ResponseReturnValue:
    found = library().affairs(filters(DEFAULT_SPAN), PAGE + 1, (page_number() - 1) * PAGE)
    affairs, more = found[:PAGE], len(found) > PAGE
    return answer_view(
        "front.html" if library().has_articles else "welcome.html",
        lambda: {"affairs": list(map(affair_json, affairs)), "more": more},
        affairs=affairs,
        more=more,
        page=page_number(),
    )


@route(views, "/affairs/<affair_id>")
def affair(affair_id: str) -> ResponseReturnValue:
    found = library().affair(affair_id)
    if found.id != affair_id and not wants_json():
        return redirect(url_for(".affair", affair_id=found.id))
    return answer_view(
        "affair.html",
        lambda: affair_json(found),
        affair=found,
        corrections=library().corrections()[:RECENT_CORRECTIONS],
    )


@route(views, "/affairs/<affair_id>/merge", "POST")
def merge(affair_id: str) -> ResponseReturnValue:
    return corrected(library().merge(affair_id, typed_id("other")))


@route(views, "/affairs/<affair_id>/split", "POST")
def split(affair_id: str) -> ResponseReturnValue:
    return corrected(library().split(affair_id, request.form.getlist("story")))


@route(views, "/affairs/<affair_id>/move", "POST")
def move(affair_id: str) -> ResponseReturnValue:
    return corrected(library().move(request.form.getlist("story"), typed_id("to")))


@route(views, "/affairs/<affair_id>/rename", "POST")
def rename(affair_id: str) -> ResponseReturnValue:
    return corrected(library().rename(affair_id, request.form.get("title", "")))
