"""Serving the app, and polling feeds beside it."""

import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable

from shluk.errors import ShlukError
from shluk.library.library import Library
from shluk.progress import log
from shluk.web.app import create_app
from shluk.web.safety import MAX_UPLOAD_BYTES, check_tokens

THREADS = 6
# Polls a library until the event is set.
Polling = Callable[[Library, threading.Event], None]


def run_server(
    library: Library,
    *,
    port: int,
    host: str = "127.0.0.1",
    token: str = "",
    read_token: str = "",
    is_private: bool = True,
    polling: Polling | None = None,
    open_browser: bool = False,
) -> None:
    """Visitors need the given `token`, or else the library's own if it `is_private`."""
    import waitress

    check_tokens(host, token, read_token)
    library_token = library.web_token() if is_private and not token else ""
    # Requests open it anew. An idle connection would keep their writes in SQLite's side file,
    # where a backup of the library misses them.
    library.close()
    app = create_app(library, token or library_token, any_host=bool(token), read_token=read_token)
    try:
        server = waitress.create_server(
            app,
            host=host,
            port=port,
            threads=THREADS,
            # A proxy on this machine may say that it speaks TLS, so that the cookie is kept to that.
            trusted_proxy="127.0.0.1",
            trusted_proxy_headers={"x-forwarded-proto"},
            # Above the app's own limit, so that the app gets to explain a near miss.
            max_request_body_size=2 * MAX_UPLOAD_BYTES,
        )
    except (OSError, ValueError) as error:
        raise ShlukError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    shown_host = f"[{host}]" if ":" in host else host
    address = f"http://{shown_host}:{port}/"
    query = "?token=YOUR-TOKEN" if token else library_token and f"?token={library_token}"
    # No full stop follows the address, since a terminal would take it for a part of the token.
    log.info("Serving %s at %s%s (Ctrl-C stops it)", library.path, address, query)
    stop = threading.Event()
    if polling:
        threading.Thread(target=_watch, args=(polling, library, stop), daemon=True).start()
    if open_browser and _has_desktop():
        once = f"?token={app.config['OPENING_TOKEN']}" if query else ""
        threading.Thread(target=webbrowser.open, args=(address + once,), daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.run()
    except KeyboardInterrupt:
        log.info("Stopped.")
    finally:
        stop.set()


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    named = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, named))


def _watch(polling: Polling, library: Library, stop: threading.Event) -> None:
    with library.for_thread() as opened:
        polling(opened, stop)
