"""Polling a library's feeds until told to stop."""

import threading
import time
from collections.abc import Sequence
from datetime import datetime

from shluk.errors import ShlukError
from shluk.library.feeds.write import added_text
from shluk.library.library import Library
from shluk.progress import log

# Between polls, alerts that something else has raised are looked for this often.
LOOK_SECONDS = 3.0


def watch(
    library: Library, stop: threading.Event, notify: Sequence[str] = (), run: Sequence[str] = ()
) -> None:
    """Poll until `stop` is set. A round that fails, say on a full disk, is reported and tried again."""
    next_poll = time.monotonic()
    while not stop.is_set():
        try:
            if time.monotonic() >= next_poll:
                next_poll = time.monotonic() + library.settings.fetch.poll_minutes * 60
                added = library.poll_and_alert(notify=notify, run=run).added
                log.info("%s %s", f"{datetime.now():%Y-%m-%d %H:%M}", added_text(added))
            else:
                library.send_new_alerts(notify=notify, run=run)
        except ShlukError as error:
            log.warning("%s", error)
        stop.wait(min(LOOK_SECONDS, next_poll - time.monotonic()))
