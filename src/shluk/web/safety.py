"""Who may ask, from where, and what a page may load."""

import hmac
import secrets
from urllib.parse import urlencode, urlsplit

from flask import Flask, abort, current_app, redirect, request, session
from flask.typing import ResponseReturnValue
from werkzeug import Response

from shluk.errors import UsageError

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
SHORTEST_TOKEN = 12
# The views that a pairing token opens, and nothing else does.
EXTENSION_CALLS = "extension_calls"
MAX_UPLOAD_BYTES = 200 * 2**20
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def check_token(host: str, token: str) -> None:
    if (token or host not in LOOPBACK_NAMES) and len(token) < SHORTEST_TOKEN:
        raise UsageError(
            f"Serving on {host} needs a --token of at least {SHORTEST_TOKEN} characters."
        )


def protect(app: Flask, token: str, identity: str) -> None:
    """The secrets derive from the library's `identity`, so that open pages outlive a restart."""

    def secret(purpose: str) -> str:
        return hmac.digest(identity.encode(), f"{purpose} {token}".encode(), "sha256").hex()

    app.secret_key = secret("session")
    app.config.update(
        TOKEN=token,
        FORM_TOKEN=secret("forms"),
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=5 * 2**20,
        # Cookies ignore the port, so two servers need two names.
        SESSION_COOKIE_NAME=f"shluk-{secret('cookie')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
    )
    app.before_request(_admit)
    app.before_request(_refuse_cross_site_changes)
    app.after_request(_with_headers)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def bearer_token() -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _admit() -> ResponseReturnValue | None:
    token = current_app.config["TOKEN"]
    if not token or request.blueprint == EXTENSION_CALLS:
        # Another name could be an attacker's, resolved to loopback.
        if urlsplit(f"//{request.host}").hostname not in LOOPBACK_NAMES:
            abort(403, "This server answers only at 127.0.0.1 and localhost.")
        return None
    if not (session.get("admitted") or _same(request.args.get("token", bearer_token()), token)):
        abort(401, "Add ?token= and the server's token to the address.")
    # Feed readers keep no cookie, so they keep the token in the address.
    if (
        "token" in request.args
        and request.endpoint != "search.watch_feed"
        and not request.path.startswith("/api/")
    ):
        session["admitted"] = True
        rest = urlencode([(key, value) for key, value in request.args.items() if key != "token"])
        path = "/" + request.path.lstrip("/\\")  # two slashes would lead to another host
        return redirect(f"{path}?{rest}" if rest else path)
    return None


def _refuse_cross_site_changes() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if request.blueprint == EXTENSION_CALLS:
        # Chrome may send no origin, and Firefox's is random for each install.
        given = request.headers.get("Origin")
        if given and not given.partition("://")[0].endswith("-extension"):
            abort(403, "These calls are for the browser extension, not for web pages.")
        return
    site = request.headers.get("Sec-Fetch-Site")
    origin = request.headers.get("Origin", f"//{request.host}").partition("//")[2]
    if site != "same-origin" and (site or origin != request.host):
        abort(403, "A change must come from this app's own pages.")
    given = request.headers.get("X-Form-Token") or request.form.get("form_token", "")
    if not _same(given, current_app.config["FORM_TOKEN"]):
        abort(
            403,
            "The form token (X-Form-Token) is missing, or is of another library. Open the page anew.",
        )


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
