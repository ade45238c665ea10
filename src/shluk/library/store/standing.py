"""Standing briefings, and how far each of their targets has been served."""

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from shluk.buckets import by_key
from shluk.library.records import Mark, Recipient, StandingBriefing
from shluk.library.store.file import LibraryFile, time_of
from shluk.stories.filters import Filters
from shluk.stories.settings import TranslateSettings


def load(file: LibraryFile) -> list[StandingBriefing]:
    rows = file.rows("SELECT * FROM recipients ORDER BY rowid")
    recipients = by_key((row["briefing"], _recipient_of(row)) for row in rows)
    found = []
    for name, stored in file.rows("SELECT name, terms FROM standing_briefings ORDER BY name"):
        terms = json.loads(stored)
        terms["filters"] = Filters(**terms["filters"])
        terms["translate"] = TranslateSettings(**terms["translate"])
        found.append(StandingBriefing(name, **terms, recipients=tuple(recipients.get(name, ()))))
    return found


def addresses(file: LibraryFile, name: str) -> list[str]:
    """For sending only, since they hold passwords."""
    query = "SELECT address FROM recipients WHERE briefing = ? ORDER BY rowid"
    return list(dict.fromkeys(file.column(query, name)))


def save(file: LibraryFile, briefing: StandingBriefing, address_of: Mapping[str, str]) -> None:
    """`address_of` has each recipient's, by its digest."""
    if address_of:
        file.make_private()
    delete(file, briefing.name)
    terms = asdict(briefing)
    del terms["name"], terms["recipients"]
    file.insert("standing_briefings", {"name": briefing.name, "terms": terms})
    for recipient in briefing.recipients:
        fixed = {"briefing": briefing.name, "digest": recipient.digest, "label": recipient.label}
        address = address_of[recipient.digest]
        file.insert("recipients", {**fixed, "address": address, **_progress(recipient)})


def record_attempt(file: LibraryFile, name: str, recipient: Recipient) -> None:
    """It may have been removed meanwhile."""
    query = "SELECT rowid FROM recipients WHERE briefing = ? AND digest = ?"
    for rowid in file.column(query, name, recipient.digest):
        file.update("recipients", rowid, _progress(recipient))


def delete(file: LibraryFile, name: str) -> None:
    # Or the passwords would stay in the file's free pages.
    file.rows("PRAGMA secure_delete = ON")
    file.rows("DELETE FROM standing_briefings WHERE name = ?", name)


def _progress(recipient: Recipient) -> dict[str, Any]:
    return {name: getattr(recipient, name) for name in ("served", "mark", "sent", "error")}


def _recipient_of(row: sqlite3.Row) -> Recipient:
    mark = None
    if row["mark"]:
        start, end, last_article = json.loads(row["mark"])
        mark = Mark(time_of(start), time_of(end), last_article)
    served, sent = time_of(row["served"]), time_of(row["sent"])
    return Recipient(row["digest"], row["label"], served, mark, sent, row["error"])
