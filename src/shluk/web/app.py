"""The Flask app: its views, templates and error pages."""

import re
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from secrets import token_hex
from typing import Any
from urllib.parse import urlencode

from flask import Flask, current_app, g, jsonify, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from shluk.bookmarks.write.html import BOOKMARK_TEMPLATES
from shluk.errors import LibraryError, NotFoundError, ShlukError
from shluk.formats.write.html import SHARED_FOLDER, Templates, install_templates
from shluk.formats.write.serialise import to_json
from shluk.library.alerts import wording as alert_wording
from shluk.library.corrections.of_stories import LONGEST_TITLE
from shluk.library.feeds.write import health_text
from shluk.library.library import Library
from shluk.library.reports import write_publishers
from shluk.library.search import write as search_wording
from shluk.stories.sections import SECTIONS
from shluk.stories.write.briefing import BRIEFING_TEMPLATES
from shluk.stories.write.html import STORY_TEMPLATES
from shluk.text.languages import language_name
from shluk.web import (
    affairs,
    analysis,
    bookmarks,
    context,
    corrections,
    extension,
    feeds,
    marking,
    search,
    stories,
)
from shluk.web.answers import QUICK_SECONDS, answer_change, wants_json
from shluk.web.context import DEFAULT_SPAN, filters, jobs
from shluk.web.editions import Editions
from shluk.web.jobs import Jobs
from shluk.web.messages import for_page
from shluk.web.repeats import Repeats
from shluk.web.safety import MAX_UPLOAD_BYTES, feed_key, protect


def create_app(library: Library, token: str = "", any_host: bool = False) -> Flask:
    """The app that serves `library`, which each request opens again for its own thread.

    It admits everyone if `token` is empty, and answers to other names than loopback's if `any_host`.
    """
    app = Flask(__name__)
    app.config.update(LIBRARY=library, JOBS=Jobs(), EDITIONS=Editions(), SORTS=extension.Sorts())
    with library.for_thread() as opened:
        protect(app, token, opened.identity, any_host)
    Repeats(app)
    helpers = (choices, feed_key, filters, health_text, here_with, jobs, to_json, token_hex)
    of_news = (section_choices, analysis.order_after_move)
    wordings = (marking, search.search_address, alert_wording, search_wording, write_publishers)
    pages = Templates(Path(__file__).parent / "templates", (*helpers, *of_news, *wordings))
    install_templates(app.jinja_env, pages, STORY_TEMPLATES, BRIEFING_TEMPLATES, BOOKMARK_TEMPLATES)
    app.jinja_env.globals.update(
        upload_limit=MAX_UPLOAD_BYTES >> 20,
        default_span=DEFAULT_SPAN,
        story_address="/stories/",
        longest_title=LONGEST_TITLE,
    )
    app.jinja_env.tests["date_text"] = re.compile(r"\d{4}-\d\d-\d\d").fullmatch
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for module in (affairs, analysis, stories, corrections, search, feeds, bookmarks, extension):
        app.register_blueprint(module.views)
    app.register_blueprint(extension.calls)
    app.add_url_rule("/style.css", "style", lambda: send_from_directory(SHARED_FOLDER, "style.css"))
    app.add_url_rule("/job", view_func=lambda: render_template("job.html"))
    app.add_url_rule("/news", view_func=_news)
    app.add_url_rule("/api/job", view_func=_job_json)
    for path in ("/job/stop", "/api/job/stop"):
        app.add_url_rule(path, view_func=_stop_job, methods=["POST"])
    app.register_error_handler(ShlukError, _error)
    app.register_error_handler(HTTPException, _error)
    app.teardown_appcontext(_close_library)
    return app


def choices(no_choice: str, langs: Iterable[str], groups: Iterable[str]) -> list[tuple[str, str]]:
    """The values and labels of a menu of languages and source groups."""
    languages = [(code, language_name(code)) for code in langs]
    return [("", no_choice), *languages, *((group, group) for group in groups)]


def section_choices() -> list[tuple[str, str]]:
    return [(section, section.capitalize()) for section in SECTIONS]


def here_with(path: str = "", **changes: Any) -> str:
    """This page's address, or another with the same filters, with some parameters changed."""
    given = {key: list(filter(None, values)) for key, values in request.args.lists()}
    kept = {key: value for key, value in (given | changes).items() if value}
    return f"{path or request.path}?{urlencode(kept, doseq=True)}"


def _news() -> ResponseReturnValue:
    """How many articles have come since a page was made."""
    return jsonify(new=context.library().added_since(request.args.get("after", 0, type=int)))


def _job_json() -> ResponseReturnValue:
    return jsonify(**asdict(jobs().state), form_token=current_app.config["FORM_TOKEN"])


def _stop_job() -> ResponseReturnValue:
    jobs().stop()
    jobs().wait(QUICK_SECONDS)
    return answer_change("", "/bookmarks")


def _close_library(_: BaseException | None) -> None:
    if "library" in g:
        g.library.close()


def _error(error: ShlukError | HTTPException) -> ResponseReturnValue:
    if isinstance(error, RequestEntityTooLarge):
        message = f"An upload may have at most {MAX_UPLOAD_BYTES >> 20} MB."
    elif isinstance(error, HTTPException):
        message = error.description or ""
    else:
        message = for_page(error.cause)
    if wants_json():
        return jsonify(error=message), _status_of(error)
    template = "token.html" if _status_of(error) == 401 else "error.html"
    return render_template(template, message=message), _status_of(error)


def _status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    if isinstance(error, NotFoundError):
        return 404
    return 503 if isinstance(error, LibraryError) else 400
