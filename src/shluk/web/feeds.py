"""Feeds and their health, and the ways to fill a library."""

from collections.abc import Iterator

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from shluk.errors import UsageError
from shluk.library.feeds.write import added_text, opml, subscription_json
from shluk.library.library import Library
from shluk.stories.read.collect import STARTER
from shluk.stories.write.files import shown_address
from shluk.text.addresses import typed_address
from shluk.web.answers import answer_change, answer_view, download, in_background, route
from shluk.web.context import library, upload

views = Blueprint("feeds", __name__)


@route(views, "/feeds")
def feeds() -> ResponseReturnValue:
    found = library().feeds()
    return answer_view(
        "feeds.html",
        lambda: {"feeds": list(map(subscription_json, found))},
        sources=found,
        shown_address=shown_address,
    )


@route(views, "/feeds/add", "POST")
def add() -> ResponseReturnValue:
    written = request.form.get("address", "").strip()
    # Never a path on this machine.
    if not (address := written if written == STARTER else typed_address(written)):
        raise UsageError("Give a feed's or a site's address, such as https://example.org/feed.")
    return in_background(
        "Reading feeds", lambda opened: [added_text(opened.add(address))], url_for(".feeds")
    )


@route(views, "/feeds/upload", "POST")
def add_file() -> ResponseReturnValue:
    on_disk = upload()

    def task(opened: Library) -> Iterator[str]:
        with on_disk() as path:
            yield added_text(opened.add(path))

    return in_background("Reading the file", task, url_for("front.front"))


@route(views, "/feeds/poll", "POST")
def poll() -> ResponseReturnValue:
    return in_background(
        "Polling", lambda opened: [added_text(opened.poll(patient=False))], url_for(".feeds")
    )


@route(views, "/feeds/remove", "POST")
def remove() -> ResponseReturnValue:
    library().remove_feed(request.form.get("address", ""))
    return answer_change("Unsubscribed. The feed's articles stay.", url_for(".feeds"))


@route(views, "/demo", "POST")
def demo() -> ResponseReturnValue:
    def task(opened: Library) -> Iterator[str]:
        opened.add_demo()
        yield "The sample was added. All of its news and links are invented."

    return in_background("Adding the sample", task, url_for("front.front"))


@route(views, "/demo/remove", "POST")
def remove_demo() -> ResponseReturnValue:
    library().remove_demo()
    return answer_change("The demo's news and links were removed.", url_for("front.front"))


@views.get("/export/feeds.opml")
def export() -> ResponseReturnValue:
    return download("feeds.opml", {".opml": opml}, library().feeds)
