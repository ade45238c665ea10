"""The ways in which a view answers: a page or JSON, a redirect, a download, or a task."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from flask import (
    Blueprint,
    abort,
    current_app,
    flash,
    g,
    jsonify,
    redirect,
    render_template,
    request,
    send_file,
    session,
)
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from shluk.errors import UsageError
from shluk.formats.write.output import encoded
from shluk.keywords import LibraryOptions
from shluk.library.library import Library
from shluk.stories.filters import Filters
from shluk.stories.records import FoundStories
from shluk.stories.write.files import FORMATS, stories_writer
from shluk.web.context import jobs, library, page_number
from shluk.web.messages import without_ids

View = Callable[..., ResponseReturnValue]
# A message travels in the session cookie, which has little room.
LONGEST_MESSAGE = 600
LONGEST_NAMED_QUERY = 60
# A task that ends this soon needs no progress bar.
QUICK_SECONDS = 1.0


def route(views: Blueprint, path: str, method: str = "GET") -> Callable[[View], View]:
    """Register a view at `path`, and under /api, where it answers in JSON."""

    def register(view: View) -> View:
        views.add_url_rule(path, view.__name__, view, methods=[method])
        api_path = "/api/affairs" if path == "/" else f"/api{path}"
        views.add_url_rule(api_path, f"{view.__name__}_json", view, methods=[method])
        return view

    return register


def wants_json() -> bool:
    return request.path.startswith("/api/")


def answer_view(template: str, as_json: Callable[[], Any], **values: Any) -> ResponseReturnValue:
    values.setdefault("page", page_number())
    return jsonify(as_json()) if wants_json() else render_template(template, **values)


def answer_change(message: str, then: str) -> ResponseReturnValue:
    if wants_json():
        return jsonify(message=message, location=then)
    g.answered = (message, then)
    message = without_ids(message)
    # A repeated form may arrive with the first one's message still unread.
    if message and message[:LONGEST_MESSAGE] not in dict(session.get("_flashes", [])).values():
        flash(message[:LONGEST_MESSAGE])
    return redirect(then, 303)


def download_name(stem: str, suffix: str, filters: Filters) -> str:
    """It states the filters, for which a table has no place inside."""
    stated = [f"{name} {value}" for name, value in library().selection(filters).stated.items()]
    query = request.args.get("q", "")[:LONGEST_NAMED_QUERY]
    return secure_filename(" ".join([query, *stated, f"{stem}.{suffix}"]))


def download_stories(
    stem: str, suffix: str, filters: Filters, result: Callable[[], FoundStories]
) -> ResponseReturnValue:
    table = request.args.get("table", "")
    name = download_name(table or stem, suffix, filters)
    formats = {f".{suffix}": stories_writer(Path(name), table)} if table else FORMATS
    return download(name, formats, result)


def download(
    name: str,
    formats: Mapping[str, Callable[[Any], Iterable[str | bytes]]],
    result: Callable[[], Any],
) -> ResponseReturnValue:
    if Path(name).suffix not in formats:
        abort(404)
    body = b"".join(encoded(formats[Path(name).suffix](result())))
    return send_file(io.BytesIO(body), as_attachment=True, download_name=name)


def in_background(
    step: str,
    task: Callable[[Library], Iterable[str]],
    then: str,
    stoppable: bool = False,
    **options: Unpack[LibraryOptions],
) -> ResponseReturnValue:
    """Start a task with a library of its own, and send the visitor on to `then`."""
    served: Library = current_app.config["LIBRARY"]

    def with_library() -> Iterator[str]:
        with served.for_thread(**options) as opened:
            yield from task(opened)

    jobs().start(step, with_library, stoppable)
    jobs().wait(QUICK_SECONDS)
    # A page's form is still there to mend what failed at once.
    if "page" in request.form and jobs().has_failed:
        raise UsageError(" ".join(jobs().take_notices()))
    return answer_change(f"{step}: see /api/job." if wants_json() else "", then)
