"""Standing briefings: making one, its preview, and a test."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from flask import Blueprint, jsonify, render_template, request, url_for
from flask.typing import ResponseReturnValue

from shluk.errors import UsageError
from shluk.library.library import Library
from shluk.library.standing.write import next_text, outcome_lines, standing_json
from shluk.stories.briefing.compose import ITEMS
from shluk.stories.settings import BRIEFING_TIME
from shluk.stories.write.briefing import briefing_html, briefing_json
from shluk.stories.write.pages import translated
from shluk.text.zones import chosen_zone, in_zone
from shluk.web.answers import answer_change, answer_view, in_background, route, wants_json
from shluk.web.context import filters, library

views = Blueprint("standing", __name__)
# With these, Apprise reads a file of this machine, and may send what it holds.
_FILE_PARAMETER = re.compile(
    r"[?&;]\s*(\w*(?:template|pgp|file|tlsca|tlscert|tlskey)\w*)\s*=", re.IGNORECASE
)


@route(views, "/briefings")
def briefings() -> ResponseReturnValue:
    found = library().standing.all()
    return answer_view("briefings.html", lambda: standing_json(found), briefings=found)


@route(views, "/briefings/preview")
def preview() -> ResponseReturnValue:
    standing = library().standing.named(request.args.get("name", ""))
    briefing = translated(library().standing.make(standing.name), briefing_html)
    if wants_json():
        return jsonify(briefing_json(briefing))
    chats = library().standing.chat_messages(standing.name, briefing)
    with in_zone(standing.zone):
        return render_template("briefing.html", standing=standing, briefing=briefing, chats=chats)


@route(views, "/briefings", "POST")
def save() -> ResponseReturnValue:
    form, standing = request.form, library().standing
    name, overwrite = form.get("name", ""), bool(form.get("replace"))
    old = next((old for old in standing.all() if overwrite and old.name == name), None)
    saved = standing.save(
        name,
        form.get("at", BRIEFING_TIME),
        _addresses(),
        # The form has no field for where the first one starts, nor for the translation server.
        replace(filters(), since=old.filters.since) if old else filters(),
        lang=form.get("read"),
        zone=form.get("zone", "").strip() or chosen_zone(),
        top=form.get("top", ITEMS, type=int),
        translate=old.translate if old else None,
        overwrite=overwrite,
    )
    return answer_change(f"Saved. {next_text(saved)}", url_for(".preview", name=saved.name))


@route(views, "/briefings/test", "POST")
def send_test() -> ResponseReturnValue:
    name = library().standing.named(request.form.get("name", "")).name

    def task(opened: Library) -> Iterator[str]:
        yield from outcome_lines(opened.standing.send_test(name))

    return in_background("Sending a test", task, url_for(".briefings"))


@route(views, "/briefings/forget", "POST")
def forget() -> ResponseReturnValue:
    library().standing.forget(request.form.get("name", ""))
    return answer_change("The standing briefing was deleted.", url_for(".briefings"))


def _addresses() -> list[str]:
    typed = "\n".join(request.form.getlist("notify")).splitlines()
    addresses = list(filter(None, map(str.strip, typed)))
    for address in addresses:
        if found := _FILE_PARAMETER.search(unquote(address)):
            raise UsageError(
                f"An address with “{found[1]}” reads a file on the server, so only the command can save it."
            )
    return addresses
