"""Search and watch lists."""

from dataclasses import asdict

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from shluk.library.records import Found
from shluk.library.search import LONGEST_QUERY
from shluk.library.write import search_json
from shluk.stories.write.files import FORMATS
from shluk.web.context import answer_change, answer_view, filters, library, route

views = Blueprint("search", __name__)
MOST_HITS = 50


@route(views, "/search")
def search() -> ResponseReturnValue:
    query = request.args.get("q", "").strip()
    found = library().search_everything(query, filters(), MOST_HITS) if query else Found()
    watch_lists = library().watch_lists()
    return answer_view(
        "search.html",
        lambda: search_json(found) | {"watch_lists": list(map(asdict, watch_lists))},
        query=query,
        longest_query=LONGEST_QUERY,
        filters=filters(),
        hits=found.hits,
        links=found.links,
        watch_lists=watch_lists,
    )


@route(views, "/watch-lists", "POST")
def save() -> ResponseReturnValue:
    form = request.form
    library().save_search(form.get("name", ""), form.get("q", ""), filters())
    return answer_change("Saved as a watch list.", url_for(".search", q=form.get("q")))


@route(views, "/watch-lists/forget", "POST")
def forget() -> ResponseReturnValue:
    library().forget_search(request.form.get("name", ""))
    return answer_change("The watch list was deleted.", url_for(".search"))


@views.get("/watch-lists/feed.atom")
def watch_feed() -> ResponseReturnValue:
    found = library().watched_stories(request.args.get("name", ""))
    return Response("".join(FORMATS[".atom"](found)), mimetype="application/atom+xml")
