"""Polling a library's feeds until told to stop."""

import threading
from collections.abc import Sequence
from datetime import datetime

from shluk.errors import ShlukError
from shluk.library.library import Library
from shluk.library.write import added_text
from shluk.progress import log


def watch(
    library: Library, stop: threading.Event, notify: Sequence[str] = (), run: Sequence[str] = ()
) -> None:
    """Poll until `stop` is set. A round that fails, say on a full disk, is reported and tried again."""
    while not stop.is_set():
        try:
            added = library.poll_and_alert(notify=notify, run=run).added
            log.info("%s %s", f"{datetime.now():%Y-%m-%d %H:%M}", added_text(added))
        except ShlukError as error:
            log.warning("%s", error)
        stop.wait(library.settings.fetch.poll_minutes * 60)
