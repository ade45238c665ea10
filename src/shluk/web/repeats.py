"""A form that is sent twice, as by a double click, is carried out once and answered twice."""

import threading

from flask import Flask, g, request
from flask.typing import ResponseReturnValue
from werkzeug import Response

from shluk.web.answers import answer_change


class Repeats:
    """Remembers the last change that a page's form made. Forms take turns."""

    def __init__(self, app: Flask) -> None:
        self._turn = threading.Lock()
        self._last: tuple[object, str, str] | None = None
        app.before_request(self._answer_again)
        app.after_request(self._remember)
        app.teardown_request(self._end_turn)

    def _answer_again(self) -> ResponseReturnValue | None:
        if request.method != "POST" or "page_id" not in request.form:
            return None
        files = [file.filename for file in request.files.values()]
        self._turn.acquire()
        g.sent = (request.path, list(request.form.lists()), files)
        if self._last and self._last[0] == g.sent:
            return answer_change(*self._last[1:])
        return None

    def _remember(self, response: Response) -> Response:
        if "sent" in g and "answered" in g:
            self._last = (g.sent, *g.answered)
        return response

    def _end_turn(self, _: BaseException | None) -> None:
        if g.pop("sent", None):
            self._turn.release()
