"""Pages by their address."""

import json
import time
from dataclasses import asdict

from shluk.cache import Cache
from shluk.database import transaction
from shluk.fetch.records import Page, Status


class PageCache(Cache):
    table = "pages"
    columns = "url TEXT PRIMARY KEY, fetched REAL NOT NULL, page TEXT NOT NULL"

    def get(self, url: str) -> tuple[Page, float] | None:
        """The page, and its age in days."""
        found = self._select("SELECT page, fetched FROM pages WHERE url = ?", [url])
        try:
            ((text, fetched),) = found
            stored = json.loads(text)
        except ValueError:  # no row, or one that was cut short
            return None
        age_days = (time.time() - fetched) / 86_400
        return Page(**{**stored, "status": Status(stored["status"])}), age_days

    def put(self, url: str, page: Page) -> None:
        with self._mending(), transaction(self.db, self.path):
            row = [url, time.time(), json.dumps(asdict(page))]
            self.db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", row)
