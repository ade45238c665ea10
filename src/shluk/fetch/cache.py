"""Pages by their address."""

import json
import time
from dataclasses import asdict, dataclass

from shluk.cache import Cache
from shluk.database import transaction
from shluk.fetch.records import Page, page_from_json

_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class CachedPage:
    page: Page
    age_days: float


class PageCache(Cache):
    table = "pages"
    migrations = (
        "CREATE TABLE pages (url TEXT PRIMARY KEY, fetched REAL NOT NULL, page TEXT NOT NULL);",
        """UPDATE pages SET page = json_set(
            json_remove(page, '$.passing'), '$.temporary', json_extract(page, '$.passing')
        ) WHERE json_valid(page);""",
    )

    def get(self, url: str) -> CachedPage | None:
        rows = self._select("SELECT page, fetched FROM pages WHERE url = ?", [url])
        try:
            ((text, fetched),) = rows
            stored = json.loads(text)
        except ValueError:  # no row, or one that was cut short
            return None
        age_days = (time.time() - fetched) / _SECONDS_A_DAY
        return CachedPage(page_from_json(stored | {"checked": fetched}), age_days)

    def put(self, url: str, page: Page) -> None:
        with self._rebuilding_if_damaged(), transaction(self.db, self.path):
            row = [url, time.time(), json.dumps(asdict(page))]
            self.db.execute("INSERT OR REPLACE INTO pages VALUES (?, ?, ?)", row)
