"""Search and watch lists."""

from dataclasses import asdict
from urllib.parse import urlencode

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from shluk.library.records import Found
from shluk.library.search import LONGEST_QUERY
from shluk.library.write import search_json
from shluk.stories.write.files import FORMATS
from shluk.web.context import (
    answer_change,
    answer_view,
    download_stories,
    filters,
    library,
    page_number,
    route,
)

views = Blueprint("search", __name__)
PAGE = 50
# A feed reader asks often, and wants only what is new. The feed says what it leaves out.
FEED_STORIES = 500


@route(views, "/search")
def search() -> ResponseReturnValue:
    query = request.args.get("q", "").strip()
    offset = (page_number() - 1) * PAGE
    found = library().search_everything(query, filters(), PAGE, offset) if query else Found()
    watch_lists = library().watch_lists()
    return answer_view(
        "search.html",
        lambda: search_json(found) | {"watch_lists": list(map(asdict, watch_lists))},
        query=query,
        longest_query=LONGEST_QUERY,
        found=found,
        offset=offset,
        page=page_number(),
        more=max(found.hit_count, found.link_count) > offset + PAGE,
        watch_lists=watch_lists,
    )


@route(views, "/watch-lists", "POST")
def save() -> ResponseReturnValue:
    name, query, overwrite = (request.form.get(key, "") for key in ("name", "q", "replace"))
    library().save_search(name, query, filters(), overwrite=bool(overwrite))
    then = f"/search?{urlencode({'q': query, **filters().given})}"
    return answer_change("Saved as a watch list.", then)


@views.get("/export/found.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    query = request.args.get("q", "")
    return download_stories(suffix, filters(), lambda: library().found_stories(query, filters()))


@route(views, "/watch-lists/forget", "POST")
def forget() -> ResponseReturnValue:
    library().forget_search(request.form.get("name", ""))
    return answer_change("The watch list was deleted.", url_for(".search"))


@views.get("/watch-lists/feed.atom")
def watch_feed() -> ResponseReturnValue:
    found = library().watched_stories(request.args.get("name", ""), FEED_STORIES)
    return Response("".join(FORMATS[".atom"](found)), mimetype="application/atom+xml")
