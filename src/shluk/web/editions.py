"""Briefings as they were shown, so that a download is the page that was edited, whatever has come since."""

import threading
from secrets import token_hex

from shluk.stories.briefing.records import Briefing

KEPT = 50


class Editions:
    def __init__(self) -> None:
        self._by_id: dict[str, Briefing] = {}
        self._lock = threading.Lock()

    def keep(self, briefing: Briefing) -> str:
        """Returns its id."""
        edition = token_hex(6)
        with self._lock:
            self._by_id = dict([*self._by_id.items(), (edition, briefing)][-KEPT:])
        return edition

    def get(self, edition: str) -> Briefing | None:
        return self._by_id.get(edition)
