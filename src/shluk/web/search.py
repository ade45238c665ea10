"""Search and watch lists."""

from dataclasses import asdict

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from shluk.library.records import Found, WatchList
from shluk.library.search.write import search_json
from shluk.stories.write.atom import atom
from shluk.web.answers import answer_change, answer_view, download_stories, route
from shluk.web.context import by_words, filters, library, page_number
from shluk.web.page_helpers import query_address
from shluk.web.problems import explaining_in

views = Blueprint("search", __name__)
PAGE = 50
# A feed reader asks often, and wants only what is new. The feed says what it leaves out.
FEED_STORIES = 500


@route(views, "/search")
@explaining_in("search.html")
def search() -> ResponseReturnValue:
    query = request.args.get("q", "").strip()
    offset = (page_number() - 1) * PAGE
    found = Found()
    if query:
        found = library().search_everything(query, filters(), PAGE, offset, words=by_words())
    saved = library().watch_lists()
    return answer_view(
        "search.html",
        lambda: search_json(found) | {"watch_lists": list(map(asdict, saved))},
        query=query,
        found=found,
        offset=offset,
        more=max(found.hit_count, found.link_count) > offset + PAGE,
        watch_lists=saved,
    )


@route(views, "/watch-lists")
def watch_lists() -> ResponseReturnValue:
    found = library().watch_lists()
    return answer_view(
        "watch_lists.html", lambda: {"watch_lists": list(map(asdict, found))}, watch_lists=found
    )


@route(views, "/watch-lists", "POST")
def save() -> ResponseReturnValue:
    name, query, overwrite = (request.form.get(key, "") for key in ("name", "q", "replace"))
    library().save_search(name, query, filters(), words=by_words(), overwrite=bool(overwrite))
    then = search_address(WatchList(name, query, filters(), by_words()))
    return answer_change("Saved as a watch list.", then)


@views.get("/export/found.<suffix>")
def export(suffix: str) -> ResponseReturnValue:
    query = request.args.get("q", "")
    return download_stories(
        "found",
        suffix,
        filters(),
        lambda: library().found_stories(query, filters(), words=by_words()),
    )


@route(views, "/watch-lists/forget", "POST")
def forget() -> ResponseReturnValue:
    library().forget_search(request.form.get("name", ""))
    return answer_change("The watch list was deleted.", url_for(".watch_lists"))


@views.get("/watch-lists/feed.atom")
def watch_feed() -> ResponseReturnValue:
    found = library().watched_stories(request.args.get("name", ""), FEED_STORIES)
    return Response("".join(atom(found)), mimetype="application/atom+xml")


def search_address(saved: WatchList) -> str:
    return query_address("/search", saved.query, saved.filters, saved.words)
