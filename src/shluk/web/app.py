"""The Flask app: its views, templates and error pages."""

import re
from dataclasses import asdict
from pathlib import Path
from secrets import token_hex

from flask import Flask, current_app, jsonify, render_template, request, send_from_directory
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
from shluk.library.standing import write as standing_wording
from shluk.library.standing.messages import subject_of
from shluk.stories.settings import BRIEFING_TIME
from shluk.stories.write.briefing import BRIEFING_TEMPLATES
from shluk.stories.write.dossier import DOSSIER_TEMPLATES
from shluk.stories.write.html import STORY_TEMPLATES
from shluk.stories.write.wording import NO_SILENCE_IN_ARCHIVES
from shluk.text.query import LONGEST_QUERY
from shluk.text.zones import zone_name
from shluk.web import (
    analysis,
    bookmarks,
    context,
    corrections,
    dossiers,
    extension,
    feeds,
    front,
    marking,
    page_helpers,
    problems,
    search,
    standing,
    stories,
)
from shluk.web.answers import QUICK_SECONDS, answer_change, wants_json
from shluk.web.context import by_words, filters, jobs, opening_span
from shluk.web.editions import Editions
from shluk.web.jobs import Jobs
from shluk.web.messages import for_page, without_ids
from shluk.web.repeats import Repeats
from shluk.web.safety import MAX_UPLOAD_BYTES, feed_key, protect


def create_app(
    library: Library, token: str = "", any_host: bool = False, read_token: str = ""
) -> Flask:
    """The app that serves `library`, which each request opens again for its own thread.

    It admits everyone if `token` is empty, and answers to other names than loopback's if `any_host`.
    With `read_token`, visitors can read but change nothing.
    """
    app = Flask(__name__)
    app.config.update(LIBRARY=library, JOBS=Jobs(), EDITIONS=Editions(), SORTS=extension.Sorts())
    with library.for_thread() as opened:
        protect(app, token, read_token, opened.identity, any_host)
    app.before_request(context.enter_zone)
    Repeats(app)
    helpers = (page_helpers, feed_key, filters, health_text, jobs, to_json, token_hex, zone_name)
    of_forms = (problems.problem, problems.problem_at, problems.typed, problems.form_key)
    of_news = (
        subject_of,
        analysis.order_after_move,
        analysis.briefing_span,
        by_words,
        dossiers.dossier_address,
        without_ids,
    )
    wordings = (
        marking,
        search.search_address,
        alert_wording,
        search_wording,
        write_publishers,
        standing_wording,
    )
    pages = Templates(
        Path(__file__).parent / "templates", (*helpers, *of_forms, *of_news, *wordings)
    )
    shared = (STORY_TEMPLATES, BRIEFING_TEMPLATES, DOSSIER_TEMPLATES, BOOKMARK_TEMPLATES)
    install_templates(app.jinja_env, pages, *shared)
    app.jinja_env.globals.update(
        upload_limit=MAX_UPLOAD_BYTES >> 20,
        opening_span=opening_span,
        no_silence_in_archives=NO_SILENCE_IN_ARCHIVES,
        story_address="/stories/",
        default_time=BRIEFING_TIME,
        longest_title=LONGEST_TITLE,
        longest_query=LONGEST_QUERY,
    )
    app.jinja_env.tests["date_text"] = re.compile(r"\d{4}-\d\d-\d\d").fullmatch
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for module in (
        front,
        dossiers,
        analysis,
        standing,
        stories,
        corrections,
        search,
        feeds,
        bookmarks,
        extension,
    ):
        app.register_blueprint(module.views)
    app.register_blueprint(extension.calls)
    app.add_url_rule("/style.css", "style", lambda: send_from_directory(SHARED_FOLDER, "style.css"))
    app.add_url_rule("/job", "job", lambda: render_template("job.html"))
    app.add_url_rule("/news", view_func=_news)
    for path in ("/health", "/api/health"):
        app.add_url_rule(path, "health", _health)
    app.add_url_rule("/api/job", "job_json", _job_json)
    for path in ("/job/stop", "/api/job/stop"):
        app.add_url_rule(path, view_func=_stop_job, methods=["POST"])
    app.register_error_handler(ShlukError, _error)
    app.register_error_handler(HTTPException, _error)
    app.teardown_request(context.leave)
    return app


def _news() -> ResponseReturnValue:
    """How many articles have come since a page was made."""
    return jsonify(new=context.library().added_since(request.args.get("after", 0, type=int)))


def _health() -> ResponseReturnValue:
    """Anyone may ask, so it says nothing more."""
    try:
        with current_app.config["LIBRARY"].for_thread() as library:
            status = "stalled" if library.has_stalled else "ok"
    except ShlukError:
        status = "unreadable"
    return jsonify(status=status), 200 if status == "ok" else 503, {"Cache-Control": "no-store"}


def _job_json() -> ResponseReturnValue:
    return jsonify(**asdict(jobs().state), form_token=current_app.config["FORM_TOKEN"])


def _stop_job() -> ResponseReturnValue:
    jobs().stop()
    jobs().wait(QUICK_SECONDS)
    return answer_change("", "/bookmarks")


def _error(error: ShlukError | HTTPException) -> ResponseReturnValue:
    if isinstance(error, ShlukError) and (back := problems.back_to_form(error)):
        return back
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
