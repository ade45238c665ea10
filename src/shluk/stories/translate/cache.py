"""Translations by a digest of what was asked, and of whom."""

import hashlib
import json

from shluk.cache import Cache
from shluk.database import transaction
from shluk.stories.settings import TranslateSettings


def key_for(headline: str, lang: str, server: TranslateSettings) -> str:
    asked = json.dumps([server.url, server.model, lang, headline])
    return hashlib.sha256(asked.encode()).hexdigest()


class TranslationCache(Cache):
    table = "translations"
    migrations = ("CREATE TABLE translations (key TEXT PRIMARY KEY, text TEXT NOT NULL);",)

    def get(self, key: str) -> str:
        rows = self._select("SELECT text FROM translations WHERE key = ?", [key])
        return str(rows[0][0]) if rows else ""

    def put(self, key: str, text: str) -> None:
        with self._rebuilding_if_damaged(), transaction(self.db, self.path):
            self.db.execute("INSERT OR REPLACE INTO translations VALUES (?, ?)", [key, text])
