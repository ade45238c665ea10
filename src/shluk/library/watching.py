"""Polling a library's feeds until told to stop."""

import threading
from datetime import datetime

from shluk.errors import ShlukError
from shluk.library.intake import Added
from shluk.library.library import Library
from shluk.progress import counted, log


def added_text(added: Added) -> str:
    failed = f" {counted(added.failed_sources, 'source')} failed." * bool(added.failed_sources)
    new = counted(added.new, "new article")
    return f"{new}, {added.updated:,} updated, {added.known:,} known already.{failed}"


def watch(library: Library, stop: threading.Event) -> None:
    """A round that fails, on a full disk or a busy library, is reported and tried again."""
    while not stop.is_set():
        try:
            added = library.poll()
            log.info("%s %s", f"{datetime.now():%Y-%m-%d %H:%M}", added_text(added))
        except ShlukError as error:
            log.warning("%s", error)
        stop.wait(library.settings.fetch.poll_minutes * 60)
