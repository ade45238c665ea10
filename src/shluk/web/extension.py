"""The page that pairs browsers, and the calls that a paired extension makes."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from secrets import token_hex

from flask import Blueprint, abort, current_app, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from shluk.bookmarks.in_place import messages
from shluk.bookmarks.in_place.messages import Json, texts_in
from shluk.bookmarks.in_place.propose import Wishes
from shluk.bookmarks.in_place.tree import tree_from_json
from shluk.bookmarks.write.extension import LOADING_ADVICE
from shluk.errors import InputError, NotFoundError
from shluk.library.library import Library
from shluk.web.answers import QUICK_SECONDS, answer_change
from shluk.web.context import library
from shluk.web.jobs import Jobs
from shluk.web.safety import EXTENSION_CALLS, bearer_token

views = Blueprint("extension", __name__)
calls = Blueprint(EXTENSION_CALLS, __name__, url_prefix="/api/extension")
HITS = 20


@dataclass
class Sorts:
    """The last sort. It has jobs of its own, whose notices the app's pages never show."""

    jobs: Jobs = field(default_factory=Jobs)
    ticket: str = ""
    proposals: dict[str, Json] = field(default_factory=dict)


@views.get("/extension")
def page(code: str = "") -> ResponseReturnValue:
    paired = [
        (pairing, datetime.fromtimestamp(pairing.made, UTC))
        for pairing in library().browsers.pairings()
    ]
    return render_template(
        "extension.html", paired=paired, code=code, loading_advice=LOADING_ADVICE
    )


@views.post("/extension/pair")
def pair() -> ResponseReturnValue:
    """The code is shown this once, and never put in an address or a cookie."""
    return page(f"{request.environ['SERVER_PORT']}-{library().browsers.pair()}")


@views.post("/extension/revoke")
def revoke() -> ResponseReturnValue:
    library().browsers.revoke(request.form.get("pairing", ""))
    return answer_change("That browser is no longer paired.", "/extension")


@calls.before_request
def _require_pairing() -> None:
    if not library().browsers.admits(bearer_token()):
        abort(401, "This browser is not paired with the library that shluk serves.")


@calls.post("/hello")
def hello() -> ResponseReturnValue:
    return jsonify(paired=True)


@calls.post("/sort")
def sort() -> ResponseReturnValue:
    message, ticket = _message(), token_hex(8)
    tree = tree_from_json(message.get("tree"))
    wishes = Wishes(texts_in(message, "kept"))
    served: Library = current_app.config["LIBRARY"]
    sorts: Sorts = current_app.config["SORTS"]

    def task() -> Iterator[str]:
        with served.for_thread() as opened:
            proposal = opened.browsers.propose(
                tree,
                wishes,
                file_new=bool(message.get("file_new")),
                download=bool(message.get("download")),
            )
        sorts.proposals = {ticket: messages.proposal_json(tree, proposal)}
        yield from ()

    sorts.jobs.start("Sorting", task)
    sorts.ticket = ticket
    return jsonify(ticket=ticket)


@calls.post("/progress")
def progress() -> ResponseReturnValue:
    sorts: Sorts = current_app.config["SORTS"]
    if _message().get("ticket") != sorts.ticket:
        raise NotFoundError("shluk has been restarted, or has sorted again since. Sort once more.")
    sorts.jobs.wait(QUICK_SECONDS / 2)
    state = asdict(sorts.jobs.state)
    return jsonify(**state, proposal=sorts.proposals.get(sorts.ticket))


@calls.post("/preview")
def preview() -> ResponseReturnValue:
    return jsonify(messages.preview_json(_message()))


@calls.post("/steps")
def steps() -> ResponseReturnValue:
    return jsonify(messages.steps_json(_message()))


@calls.post("/offer")
def offer() -> ResponseReturnValue:
    message = _message()
    tree = tree_from_json(message.get("tree"))
    found = library().browsers.offer(tree, texts_in(message, "created"), texts_in(message, "kept"))
    return jsonify(offer=messages.offer_json(tree, found))


@calls.post("/search")
def search() -> ResponseReturnValue:
    message = _message()
    tree = tree_from_json(message.get("tree"))
    found = library().browsers.search(tree, str(message.get("query", "")))
    return jsonify(
        count=len(found), links=[messages.link_json(tree, link) for link in found[:HITS]]
    )


def _message() -> Json:
    try:
        message = request.get_json(silent=True)
    except RecursionError:
        message = None
    if not isinstance(message, dict):
        raise InputError("The request must be a JSON object.")
    return message
