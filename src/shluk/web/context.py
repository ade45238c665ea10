"""What every view needs: the library, the reader's language, filters, and ways to answer."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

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
from shluk.library.library import Library
from shluk.stories.filters import Filters
from shluk.text.dates import format_date, parse_bound
from shluk.web.jobs import Jobs

View = Callable[..., ResponseReturnValue]
DEFAULT_SPAN = "48h"
# A task that ends this soon needs no progress bar.
QUICK_SECONDS = 1.0


def library() -> Library:
    if "library" not in g:
        settings = current_app.config["SETTINGS"]
        opened = Library(current_app.config["LIBRARY"], settings)
        g.langs, g.groups = opened.sources()
        if request.args.get("read") in g.langs:
            session["read"] = request.args["read"]
        spoken = (code.partition("-")[0] for code in request.accept_languages.values())
        lang = (
            session.get("read")
            or settings.lang
            or next((code for code in spoken if code in g.langs), "")
        )
        opened.settings = replace(settings, lang=lang)
        g.library = opened
    return g.library


def jobs() -> Jobs:
    return current_app.config["JOBS"]


def in_background(
    step: str, task: Callable[[Library], Iterable[str]], then: str, **options: Any
) -> ResponseReturnValue:
    path, settings = current_app.config["LIBRARY"], current_app.config["SETTINGS"]

    def with_library() -> Iterator[str]:
        with Library(path, settings, **options) as own:
            yield from task(own)

    jobs().start(step, with_library)
    jobs().wait(QUICK_SECONDS)
    return changed(f"{step}: see /api/job." * wants_json(), then)


def upload() -> Callable[[], Any]:
    """The uploaded file, as a context that puts it on disk for as long as a task needs it."""
    file = request.files.get("file")
    if not file or not file.filename:
        raise UsageError("Choose a file first.")
    name, data = secure_filename(file.filename) or "upload", file.read()

    @contextmanager
    def on_disk() -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="upload-") as scratch:
            (Path(scratch) / name).write_bytes(data)
            yield Path(scratch) / name

    return on_disk


def filters(default_span: str = "all") -> Filters:
    """From the address. A span such as 48h counts back from the library's clock."""
    args, since = request.args, request.args.get("since") or default_span
    start = None if since == "all" else parse_bound(since, library().clock or datetime.now(UTC))
    return Filters(
        format_date(start) or "",
        *(args.get(name, "").strip() for name in ("until", "lang", "source", "group")),
    )


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), 10**6)


def route(views: Blueprint, path: str, method: str = "GET") -> Callable[[View], View]:
    """Every view also answers in JSON, under /api."""

    def register(view: View) -> View:
        views.add_url_rule(path, view.__name__, view, methods=[method])
        views.add_url_rule(
            "/api" + (path if path != "/" else "/stories"),
            f"{view.__name__}_json",
            view,
            methods=[method],
        )
        return view

    return register


def wants_json() -> bool:
    return request.path.startswith("/api/")


def shown(template: str, as_json: Callable[[], Any], **values: Any) -> ResponseReturnValue:
    return jsonify(as_json()) if wants_json() else render_template(template, **values)


def changed(message: str, then: str) -> ResponseReturnValue:
    if wants_json():
        return jsonify(message=message, location=then)
    if message:
        flash(message[:300])
    return redirect(then, 303)


def download(
    name: str, formats: Mapping[str, Callable[[Any], Iterable[str]]], result: Callable[[], Any]
) -> ResponseReturnValue:
    if Path(name).suffix not in formats:
        abort(404)
    body = "".join(formats[Path(name).suffix](result())).encode()
    return send_file(io.BytesIO(body), as_attachment=True, download_name=name)
