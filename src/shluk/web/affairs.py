"""The front page, and an affair's page."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from shluk.stories.write.files import affair_json
from shluk.web.answers import answer_view, route, wants_json
from shluk.web.context import DEFAULT_SPAN, filters, library, page_number
from shluk.web.stories import PAGE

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
    )


@route(views, "/affairs/<affair_id>")
def affair(affair_id: str) -> ResponseReturnValue:
    found = library().affair(affair_id)
    if found.id != affair_id and not wants_json():
        return redirect(url_for(".affair", affair_id=found.id))
    return answer_view("affair.html", lambda: affair_json(found), affair=found)
