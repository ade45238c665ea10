"""The front page, and a visitor's choice of languages and time zone."""

from dataclasses import replace

from flask import Blueprint, request, session
from flask.typing import ResponseReturnValue

from shluk.stories.describe.headlines import lead_first
from shluk.stories.records import Affair, Story
from shluk.stories.write.files import affair_json
from shluk.text.zones import checked_zone
from shluk.web.answers import answer_change, answer_view, route, wants_json
from shluk.web.context import asked_languages, filters, library, opening_span, page_number
from shluk.web.problems import explaining_in, sending_page
from shluk.web.stories import PAGE

views = Blueprint("front", __name__)


@route(views, "/")
@explaining_in("front.html")
def front() -> ResponseReturnValue:
    chosen, offset = filters(opening_span()), (page_number() - 1) * PAGE
    if request.args.get("view") == "stories" and not wants_json():
        stories = library().headlines(chosen, PAGE + 1, offset)
        return answer_view("front.html", dict, stories=stories[:PAGE], more=len(stories) > PAGE)
    found = library().affairs(chosen, PAGE + 1, offset)
    affairs, more = found[:PAGE], len(found) > PAGE
    return answer_view(
        "front.html" if library().has_articles else "welcome.html",
        lambda: {"affairs": list(map(affair_json, affairs)), "more": more},
        affairs=affairs,
        lead_of=_lead_of,
        more=more,
    )


@views.post("/reading")
def keep_choices() -> ResponseReturnValue:
    """Only this lasts. An address that someone shares changes that one page."""
    library()
    session["zone"] = checked_zone(request.form.get("zone", ""))
    session["read"] = asked_languages(request.form)
    return answer_change("", sending_page("read", "zone") or "/")


def _lead_of(affair: Affair) -> Story:
    lead = lead_first(affair.stories)[0]
    if not (line := library().leading_line(affair, filters(opening_span()))):
        return lead
    return replace(lead, id=line.story, title=line.member.article.headline, title_lang=line.lang)
