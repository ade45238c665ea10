"""Who may ask, from where, and what a page may load."""

import hmac
import re
import secrets
from datetime import timedelta
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, abort, current_app, g, redirect, request, session
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue
from werkzeug import Response

from shluk.errors import UsageError

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
SHORTEST_TOKEN = 12
# The views that a pairing token opens, and nothing else does.
EXTENSION_CALLS = "extension_calls"
MAX_UPLOAD_BYTES = 200 * 2**20
COOKIE_LIFETIME = timedelta(days=365)
# The page that asks for the token needs the files, and a monitor has no token.
_PUBLIC = ("static", "style", "health")
_READING = ("GET", "HEAD", "OPTIONS")
# These show the feeds' keys, the briefings' targets, the paired browsers and the owner's tasks.
_OWNERS_PAGES = {"feeds.export", "standing", "extension", "job", "job_json"}
_OWN_COOKIE = "front.keep_choices"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def check_tokens(host: str, token: str, read_token: str) -> None:
    if read_token and (len(read_token) < SHORTEST_TOKEN or read_token == token):
        raise UsageError(
            f"--read-token needs at least {SHORTEST_TOKEN} characters, and must not be the --token."
        )
    if (token or host not in LOOPBACK_NAMES) and len(token) < SHORTEST_TOKEN:
        raise UsageError(
            f"Serving on {host} needs a --token of at least {SHORTEST_TOKEN} characters."
        )


def protect(app: Flask, token: str, read_token: str, identity: str, any_host: bool) -> None:
    """The secrets derive from the library's `identity`, so that open pages outlive a restart."""

    def secret(purpose: str) -> str:
        return hmac.digest(identity.encode(), f"{purpose} {token}".encode(), "sha256").hex()

    app.secret_key, app.session_interface = secret("session"), _Sessions()
    app.config.update(
        TOKEN=token,
        READ_TOKEN=read_token,
        # A reader's cookie and feed keys derive from this, so that they end with the read-only token.
        READER_SECRET=secret(f"reader {read_token}"),
        ANY_HOST=any_host,
        # Other accounts can see the address that a browser is started with, so that works once.
        OPENING_TOKEN=secrets.token_hex(24),
        FORM_TOKEN=secret("forms"),
        FEED_SECRET=secret("feeds"),
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=5 * 2**20,
        # Cookies ignore the port, so two servers need two names.
        SESSION_COOKIE_NAME=f"shluk-{secret('cookie')[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=COOKIE_LIFETIME,
        # Or a slow answer would put an older cookie back.
        SESSION_REFRESH_EACH_REQUEST=False,
    )
    app.before_request(_admit)
    app.before_request(_keep_readers_to_reading)
    app.before_request(_refuse_cross_site_changes)
    app.after_request(_with_headers)


def feed_key(watch_list: str) -> str:
    """What lets this visitor's feed reader read this list's feed, and nothing else."""
    return _feed_key("READER_SECRET" if g.get("is_reader") else "FEED_SECRET", watch_list)


def _feed_key(secret_name: str, watch_list: str) -> str:
    secret = current_app.config[secret_name].encode()
    return hmac.digest(secret, watch_list.encode(errors="replace"), "sha256").hex()[:32]


def _has_feed_key() -> bool:
    given, name = request.args.get("key", ""), request.args.get("name", "")
    return any(_same(given, _feed_key(secret, name)) for secret in ("FEED_SECRET", "READER_SECRET"))


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def bearer_token() -> str:
    return request.headers.get("Authorization", "").removeprefix("Bearer ")


def _admit() -> ResponseReturnValue | None:
    config, is_extension = current_app.config, request.blueprint == EXTENSION_CALLS
    # Another name could be an attacker's, resolved to loopback.
    is_local = urlsplit(f"//{request.host}").hostname in LOOPBACK_NAMES
    if not is_local and (is_extension or not config["ANY_HOST"]):
        abort(403, "This server answers only at 127.0.0.1 and localhost.")
    if not config["TOKEN"] or is_extension or request.endpoint in _PUBLIC:
        return None
    is_feed = request.endpoint == "search.watch_feed"
    if is_feed and _has_feed_key():
        return None
    # The whole printed address may be pasted for it.
    given = re.sub(r"^https?://\S+\?token=", "", request.args.get("token", bearer_token()).strip())
    if not (admitted := _admitted_as(given)):
        wrong = "That is not this library's token. " if given else ""
        abort(
            401,
            f"{wrong}Open the address that “shluk serve” printed when it started, or that you were given. "
            "It ends in the token.",
        )
    g.is_reader = admitted is not True
    # Programs keep no cookie, so they keep the token in the address.
    if "token" in request.args and not is_feed and not request.path.startswith("/api/"):
        session["admitted"], session.permanent = admitted, True
        rest = urlencode(
            [(key, value) for key, value in request.args.items(multi=True) if key != "token"]
        )
        path = "/" + quote(request.path).lstrip("/")  # two slashes would lead to another host
        return redirect(f"{path}?{rest}" if rest else path)
    return None


def _admitted_as(given: str) -> str | bool:
    """What the cookie holds: True for the full token, and a secret for the read-only one."""
    config, earlier = current_app.config, session.get("admitted")
    if _is_opening_token(given) or _same(given, config["TOKEN"]) or earlier is True:
        return True
    reader: str = config["READER_SECRET"]
    is_reader = config["READ_TOKEN"] and (_same(given, config["READ_TOKEN"]) or earlier == reader)
    return reader if is_reader else False


def _keep_readers_to_reading() -> None:
    if not g.get("is_reader") or request.endpoint == _OWN_COOKIE:
        return
    if request.method not in _READING or {request.endpoint, request.blueprint} & _OWNERS_PAGES:
        abort(403, "Your token is read-only, and this needs the full one.")


def _is_opening_token(given: str) -> bool:
    """It is spent by this."""
    if is_right := _same(given, current_app.config["OPENING_TOKEN"]):
        current_app.config["OPENING_TOKEN"] = secrets.token_hex(24)
    return is_right


def _refuse_cross_site_changes() -> None:
    if request.method in _READING:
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
