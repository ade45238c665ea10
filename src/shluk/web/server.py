"""Serving the app, and polling feeds beside it."""

import signal
import threading
import webbrowser
from pathlib import Path

from shluk.errors import ShlukError, UsageError
from shluk.library.library import Library
from shluk.library.watching import watch
from shluk.progress import log
from shluk.settings import Settings
from shluk.web.app import create_app
from shluk.web.safety import LOOPBACK_NAMES, MAX_UPLOAD_BYTES, SHORTEST_TOKEN


def run_server(
    path: Path,
    settings: Settings,
    host: str = "127.0.0.1",
    port: int = 8750,
    token: str = "",
    watching: bool = False,
    open_browser: bool = False,
) -> None:
    import waitress

    if (token or host not in LOOPBACK_NAMES) and len(token) < SHORTEST_TOKEN:
        raise UsageError(
            f"Serving on {host} needs a --token of at least {SHORTEST_TOKEN} characters."
        )
    Library(path, settings).close()  # a foreign file is refused now, not at the first request
    try:
        server = waitress.create_server(
            create_app(path, settings, token),
            host=host,
            port=port,
            threads=6,
            # Above the app's own limit, so that the app gets to explain a near miss.
            max_request_body_size=2 * MAX_UPLOAD_BYTES,
        )
    except (OSError, ValueError) as error:
        raise ShlukError(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from error
    port = getattr(server, "effective_port", None) or server.effective_listen[0][1]
    address = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    log.info(
        "Serving %s at %s%s. Ctrl-C stops it.", path, address, "?token=YOUR-TOKEN" * bool(token)
    )
    stop = threading.Event()
    if watching:
        threading.Thread(target=_watch, args=(path, settings, stop), daemon=True).start()
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        server.run()
    except KeyboardInterrupt:
        log.info("Stopped.")
    finally:
        stop.set()


def _watch(path: Path, settings: Settings, stop: threading.Event) -> None:
    with Library(path, settings) as library:
        watch(library, stop)
