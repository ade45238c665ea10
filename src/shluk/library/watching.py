"""Polling a library's feeds until told to stop."""

import threading
import time
from collections.abc import Sequence
from datetime import UTC, datetime

from shluk.errors import ShlukError
from shluk.library.feeds.write import added_text
from shluk.library.library import Library
from shluk.progress import log
from shluk.text.zones import in_zone, local

# Between polls, briefings that fall due and alerts that something else has raised are looked for this often.
LOOK_SECONDS = 3.0


def watch(
    library: Library, stop: threading.Event, notify: Sequence[str] = (), run: Sequence[str] = ()
) -> None:
    """Poll until `stop` is set. A round that fails, say on a full disk, is reported and tried again."""
    next_poll, tried = time.monotonic(), set[object]()
    while not stop.is_set():
        try:
            # A briefing goes by the wall clock, which runs on while a laptop sleeps. A poll comes first.
            owed = library.standing.owed()
            if time.monotonic() >= next_poll or not owed <= tried:
                tried = set(owed)
                next_poll = time.monotonic() + library.settings.fetch.poll_minutes * 60
                added = library.poll_and_alert(notify=notify, run=run).added
                with in_zone(library.zone):
                    log.info(
                        "%s %s", f"{local(datetime.now(UTC)):%Y-%m-%d %H:%M}", added_text(added)
                    )
            else:
                library.send_new_alerts(notify=notify, run=run)
        except ShlukError as error:
            log.warning("%s", error)
        stop.wait(min(LOOK_SECONDS, library.settings.fetch.poll_minutes * 60))
