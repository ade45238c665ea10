"""Search and watch lists."""

from dataclasses import asdict

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from shluk.library.write import search_json
from shluk.stories.filters import Filters
from shluk.stories.write.files import FORMATS
from shluk.web.context import changed, filters, library, route, shown

views = Blueprint("search", __name__)
MOST_HITS = 50


@route(views, "/search")
def search() -> ResponseReturnValue:
    query, chosen = request.args.get("q", "").strip(), filters()
    hits = library().search(query, chosen, MOST_HITS) if query else []
    links = library().bookmarks.search(query) if query and chosen == Filters() else []
    lists = library().watch_lists()
    return shown(
        "search.html",
        lambda: search_json(hits, links) | {"watch_lists": [asdict(each) for each in lists]},
        query=query,
        hits=hits,
        links=links,
        watch_lists=lists,
    )


@route(views, "/watch-lists", "POST")
def save() -> ResponseReturnValue:
    form = request.form
    chosen = Filters(**{name: form.get(name, "") for name in ("lang", "source", "group")})
    library().save_search(form.get("name", ""), form.get("q", ""), chosen)
    return changed("Saved as a watch list.", url_for(".search", q=form.get("q")))


@route(views, "/watch-lists/forget", "POST")
def forget() -> ResponseReturnValue:
    library().forget_search(request.form.get("name", ""))
    return changed("The watch list was deleted.", url_for(".search"))


@views.get("/watch-lists/feed.atom")
def watch_feed() -> ResponseReturnValue:
    found = library().watched_stories(request.args.get("name", ""))
    return Response("".join(FORMATS[".atom"](found)), mimetype="application/atom+xml")
