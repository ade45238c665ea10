"""The briefing, publishers and alerts."""

from dataclasses import replace

from flask import Blueprint, current_app, g, jsonify, request, url_for
from flask.typing import ResponseReturnValue

from shluk.errors import NotFoundError
from shluk.library.alerts.wording import alerts_json
from shluk.library.reports.write_publishers import (
    CAVEAT,
    comparison_json,
    list_json,
    profile_json,
    profiles_csv,
)
from shluk.stories.briefing.compose import ITEMS
from shluk.stories.briefing.records import Briefing
from shluk.stories.filters import Filters
from shluk.stories.write.briefing import FORMATS, briefing_html, briefing_json
from shluk.stories.write.pages import translated
from shluk.web.answers import answer_change, answer_view, download, route
from shluk.web.context import filters, library, opening_span, page_number
from shluk.web.problems import explaining_in

views = Blueprint("analysis", __name__)
PUBLISHERS_SPAN = "7d"
MOST_PUBLISHERS = 100
LIST_PAGE = 50
EXPORTED_PUBLISHERS = 20
MOST_ALERTS = 200


@route(views, "/brief")
@explaining_in("brief.html")
def brief() -> ResponseReturnValue:
    library()  # the page's form needs it, even where the briefing is a kept one
    editions, edition = current_app.config["EDITIONS"], request.args.get("edition", "")
    if not (whole := editions.get(edition)):
        whole = _briefing()
        edition = editions.keep(whole)
    briefing = translated(_arranged(whole), briefing_html)
    return answer_view(
        "brief.html", lambda: briefing_json(briefing), briefing=briefing, edition=edition
    )


@route(views, "/brief/read", "POST")
def mark_read() -> ResponseReturnValue:
    """The form names the page's own time, since articles may have come while it was being read."""
    shown = library().brief(filters(), top=1)
    last_article = request.form.get("last_article", shown.last_article, type=int)
    period = replace(shown.period, is_closed=False)
    library().mark_briefed(replace(shown, period=period, last_article=last_article))
    return answer_change("The next briefing starts after this one.", url_for(".brief"))


@views.get("/export/briefing.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    edition = request.args.get("edition", "")
    whole = current_app.config["EDITIONS"].get(edition) if edition else _briefing()
    if not whole:
        raise NotFoundError(
            "That page of the briefing is no longer kept. Reload it, and look it over."
        )
    return download(f"briefing.{suffix}", FORMATS, lambda: _arranged(whole))


@route(views, "/publishers")
@explaining_in("publishers.html", span=PUBLISHERS_SPAN)
def publishers() -> ResponseReturnValue:
    (name, other), times = _names(), _times()
    page = {"span": opening_span(PUBLISHERS_SPAN), "caveat": CAVEAT}
    if kind := request.args.get("list", ""):
        offset = (page_number() - 1) * LIST_PAGE
        listed = library().publisher_stories(kind, name, other, times, LIST_PAGE, offset)
        more = listed.total > offset + LIST_PAGE
        return answer_view(
            "publishers.html", lambda: list_json(listed), listed=listed, more=more, **page
        )
    if name and other:
        both = library().compare(name, other, times)
        return answer_view("publishers.html", lambda: comparison_json(both), both=both, **page)
    if name or other:
        profile = library().profile(name or other, times)
        return answer_view(
            "publishers.html", lambda: profile_json(profile), profile=profile, **page
        )
    counts = library().publisher_counts(times)
    return answer_view(
        "publishers.html",
        lambda: {"publishers": counts},
        counts=counts,
        most=MOST_PUBLISHERS,
        **page,
    )


@views.get("/export/publishers.<suffix>")
def export_publishers(suffix: str) -> ResponseReturnValue:
    return download(
        f"publishers.{suffix}",
        {".csv": profiles_csv},
        lambda: library().profiles(_names(), _times(), EXPORTED_PUBLISHERS),
    )


@views.get("/publishers/names")
def names() -> ResponseReturnValue:
    return jsonify(library().publishers())


@route(views, "/alerts")
def alerts() -> ResponseReturnValue:
    found = library().alerts(MOST_ALERTS)
    return answer_view("alerts.html", lambda: alerts_json(found), alerts=found)


def briefing_span() -> str:
    """The mark is the owner's, so a visitor who can only read gets the last day."""
    return "24h" if g.get("is_reader") else "last"


def _briefing() -> Briefing:
    typed = filters(briefing_span())
    # The menu of times has two choices that only a briefing knows.
    chosen = replace(typed, since="") if typed.since in ("last", "again") else typed
    top = request.args.get("top", ITEMS, type=int)
    return library().brief(chosen, top, again=typed.since == "again")


def _arranged(briefing: Briefing) -> Briefing:
    return briefing.arranged(request.args.getlist("order"), request.args.getlist("drop"))


def order_after_move(briefing: Briefing, key: str, steps: int) -> list[str]:
    order = [item.key for item in briefing.items]
    place = order.index(key)
    order.insert(place + steps, order.pop(place))
    return order


def _names() -> list[str]:
    return [request.args.get(key, "").strip() for key in ("name", "other")]


def _times() -> Filters:
    typed = filters(opening_span(PUBLISHERS_SPAN))
    return Filters(typed.since, typed.until)
