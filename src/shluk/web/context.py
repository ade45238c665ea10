"""What a request asks of a view: the library as its reader sees it, filters, a page, an upload."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import fields, replace
from pathlib import Path

from flask import current_app, g, request, session
from werkzeug.utils import secure_filename

from shluk.errors import UsageError
from shluk.library.library import Library
from shluk.stories.filters import NO_START, Filters
from shluk.text.zones import chosen_zone, in_zone
from shluk.web.jobs import Jobs
from shluk.web.messages import UPLOAD_PREFIX

DEFAULT_SPAN = "48h"
# A page waits no longer for translations. Those that have come are kept, so a reload gets further.
TRANSLATION_SECONDS = 8.0
LAST_PAGE = 10**6


def library() -> Library:
    """The library, opened for this request, with headlines in the visitor's language."""
    if "library" not in g:
        served: Library = current_app.config["LIBRARY"]
        patience = min(served.settings.translate.seconds, TRANSLATION_SECONDS)
        g.library = served.for_thread(translate={"seconds": patience})
        g.library.zone = chosen_zone()
        g.langs, g.groups = g.library.languages(), g.library.source_groups()
        # The owner's languages may have no articles, and still word a briefing or take translations.
        g.reading_langs = sorted({*g.langs, *served.settings.langs})
        spoken = (code.partition("-")[0] for code in request.accept_languages.values())
        usual = session.get("read", g.library.settings.lang or _known_languages(spoken))
        g.library.reading_language = (
            asked_languages(request.args) if "read" in request.args else usual
        )
    return g.library


def opening_span(usual: str = DEFAULT_SPAN) -> str:
    """The time that a page shows unless another is asked for."""
    return NO_START if library().is_archive else usual


def enter_zone() -> None:
    """Show times in the zone that the address names, or else the visitor's, or else the server's."""
    usual = session.get("zone") or current_app.config["LIBRARY"].zone
    g.scopes = ExitStack()
    g.scopes.enter_context(in_zone(request.args.get("zone") or usual))


def leave(_: BaseException | None) -> None:
    if "library" in g:
        g.library.close()
    if "scopes" in g:
        g.scopes.close()


def asked_languages(given: Mapping[str, str]) -> str:
    """An empty choice is that of the library's main language."""
    return _known_languages(f"{given.get('read', '')},{given.get('otherwise', '')}".split(","))


def _known_languages(codes: Iterable[str]) -> str:
    return ",".join(dict.fromkeys(code for code in codes if code in g.reading_langs))


def jobs() -> Jobs:
    return current_app.config["JOBS"]


def upload() -> Callable[[], AbstractContextManager[Path]]:
    """The uploaded file, as a context that puts it on disk for as long as a task needs it."""
    file = request.files.get("file")
    if not file or not file.filename:
        raise UsageError("Choose a file first.")
    name, data = secure_filename(file.filename) or "upload", file.read()

    @contextmanager
    def on_disk() -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix=UPLOAD_PREFIX) as scratch:
            (Path(scratch) / name).write_bytes(data)
            yield Path(scratch) / name

    return on_disk


def filters(default_span: str = "") -> Filters:
    """The filters in the address or, for a POST, in its form."""
    given = request.form if request.method == "POST" else request.args
    typed = Filters(**{field.name: given.get(field.name, "") for field in fields(Filters)})
    # The date picker's day overrules the menu of spans.
    if given.get("from") or typed.since == "dates":
        return replace(typed, since=given.get("from", ""))
    return typed if typed.since or typed.until else replace(typed, since=default_span)


def by_words() -> bool:
    return request.values.get("words", "").lower() not in ("", "0", "false")


def page_number() -> int:
    return min(max(request.args.get("page", 1, type=int), 1), LAST_PAGE)
