"""A fault in what was typed is shown beside its field, on a page that still has what was typed."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any
from urllib.parse import parse_qsl, urlencode

from flask import g, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from shluk.errors import NotFoundError, ShlukError, UsageError
from shluk.formats.write.serialise import to_json
from shluk.stories.filters import Filters
from shluk.web.answers import View, wants_json
from shluk.web.context import filters, library
from shluk.web.messages import for_page

# A refused form travels in the session cookie, which has little room.
MOST_CHARACTERS = 2000
# The plumbing, and targets' addresses, which hold passwords.
_NOT_KEPT = ("form_token", "page_id", "form", "page", "notify")


@dataclass
class Problem:
    message: str
    # The name of a field in the address, or the key of a form that was posted.
    place: str
    typed: Mapping[str, list[str]] = field(default_factory=dict)
    is_shown: bool = False


def explaining_in(template: str, **values: Any) -> Callable[[View], View]:
    """If the view refuses what its address asks, show its form without results."""

    def decorate(view: View) -> View:
        @wraps(view)
        def explaining(**arguments: str) -> ResponseReturnValue:
            try:
                return view(**arguments)
            except (UsageError, NotFoundError) as error:
                if wants_json() or (arguments and not request.args):
                    raise
                g.problem = Problem(for_page(error.cause), _faulty_field())
                status = 404 if isinstance(error, NotFoundError) else 400
                return render_template(template, is_refused=True, **values), status

        return explaining

    return decorate


def _faulty_field() -> str:
    """The first filter that is refused together with those before it, or else the page's main field."""
    so_far = {}
    for name, typed in filters().given.items():
        so_far[name] = typed
        try:
            library().selection(Filters(**so_far))
        except UsageError:
            return name
    return "main"


def back_to_form(error: ShlukError) -> ResponseReturnValue | None:
    """Lead back to the page whose form was refused, if a page sent it."""
    if request.method != "POST" or wants_json() or not (page := sending_page()):
        return None
    typed = {name: values for name, values in request.form.lists() if name not in _NOT_KEPT}
    kept = [for_page(error.cause), request.form.get("form", ""), typed]
    if len(to_json(kept).encode()) > MOST_CHARACTERS:
        return None
    session["problem"] = kept
    return redirect(f"{page}#problem", 303)


def sending_page(*without: str) -> str:
    """The page that a posted form lies on, which is never another site's."""
    path, _, query = request.form.get("page", "").partition("?")
    if not (path.startswith("/") and path.isprintable()) or path[1:2] in ("/", "\\"):
        return ""
    kept = urlencode([(name, value) for name, value in parse_qsl(query) if name not in without])
    return f"{path}?{kept}" if kept else path


def problem() -> Problem | None:
    if "problem" not in g:
        g.problem = Problem(*session.pop("problem")) if "problem" in session else None
    return g.problem


def problem_at(*places: str) -> str:
    """Its message, if it belongs in one of these places or, without any, has found no place."""
    found = problem()
    if not found or found.is_shown or (places and found.place not in places):
        return ""
    found.is_shown = True
    return found.message


def typed(name: str) -> list[str]:
    """What the refused form had in this field."""
    return found.typed.get(name, []) if (found := problem()) else []


def form_key(action: str, hidden: Mapping[str, object]) -> str:
    return f"{zlib.crc32(f'{action} {hidden}'.encode(errors='replace')):x}"
