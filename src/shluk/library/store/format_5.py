"""The steps from format 4 to 5 that SQL alone cannot take."""

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from shluk.buckets import by_key
from shluk.formats.write.serialise import with_texts_changed
from shluk.text.feed_keys import FeedKeys

Row = dict[str, Any]


def give_links_ids(db: sqlite3.Connection) -> None:
    """Links went by their positions, and so did the history of edits. It is walked from its end."""
    tables = _Tables(db)
    tables.restore(db.execute("SELECT position, saved, state FROM bookmarks").fetchall())
    for table, rows in tables.rows.items():
        for id_, row in rows.items():
            marks = ", ".join("?" * len(row))
            query = f"INSERT INTO {table} (id, {', '.join(row)}) VALUES (?, {marks})"
            db.execute(query, [id_, *row.values()])
    edits = db.execute("SELECT id, before FROM bookmark_edits ORDER BY id DESC").fetchall()
    for number, stored in edits:
        old = json.loads(stored)
        changed = [(position, *row) for position, row in old["rows"]]
        before = {"rows": tables.restore(changed, old["count"]), "facts": old["facts"]}
        db.execute(
            "UPDATE bookmark_edits SET before = ? WHERE id = ?", [json.dumps(before), number]
        )
    # The links that only an undo brings back have ids too, which no new one may take.
    db.execute("DELETE FROM sqlite_sequence WHERE name = 'links'")
    db.execute("INSERT INTO sqlite_sequence VALUES ('links', ?)", [tables.last_link])
    db.execute("DROP TABLE bookmarks")


class _Tables:
    """The new tables, as they would have stood at some time of the history."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.rows: dict[str, dict[int, Row]] = {"links": {}, "saved_folders": {}}
        self.last_link = 0
        # By position, the table and the id of its entry.
        self._at: dict[int, tuple[str, int]] = {}

    def restore(self, changed: Sequence[Any], count: int | None = None) -> list[Any]:
        """Put old rows at their positions, and keep only `count` entries. Returns the new rows."""
        restored: dict[tuple[str, int], Row | None] = {}
        entries = sorted((n, json.loads(saved), json.loads(state)) for n, saved, state in changed)
        addresses = {position: saved.get("url") for position, saved, _ in entries}
        for position, (table, id_) in list(self._at.items()):
            is_replaced = position in addresses and addresses[position] != self._url(table, id_)
            if is_replaced or (count is not None and position >= count):
                del self._at[position], self.rows[table][id_]
                restored[table, id_] = None
        for position, saved, _ in entries:
            if position not in self._at:
                is_link = "url" in saved
                self.last_link += is_link
                self._at[position] = (
                    ("links", self.last_link) if is_link else ("saved_folders", position)
                )
        link_ids = [id_ for _, (table, id_) in sorted(self._at.items()) if table == "links"]
        for position, saved, state in entries:
            table, id_ = self._at[position]
            row = (
                self._link(position, saved, state, link_ids)
                if "url" in saved
                else self._folder(saved, state)
            )
            restored[table, id_] = self.rows[table][id_] = row
        return [[table, id_, row] for (table, id_), row in restored.items()]

    def _url(self, table: str, id_: int) -> str | None:
        return json.loads(self.rows[table][id_]["saved"]).get("url")

    def _link(self, position: int, saved: Row, state: Row, link_ids: Sequence[int]) -> Row:
        kept = {
            "score": state["score"],
            "is_new": state.get("is_new", False),
            "past": state["past"],
        }
        return {
            "position": position,
            "url": saved["url"].encode(errors="replace").decode(),
            "archived": state.get("archived", ""),
            "folder": self._folder_id(state["folder"]),
            "suggestions": json.dumps(list(map(self._folder_id, state["suggestions"]))),
            "merged_into": None if state["merged_into"] is None else link_ids[state["merged_into"]],
            "binned": state.get("binned", False),
            "saved": json.dumps(saved),
            "state": json.dumps(kept),
            "page": json.dumps(state["page"]),
        }

    def _folder(self, saved: Row, state: Row) -> Row:
        present = self._folder_id(state.get("path") or saved["path"]) if state["kept"] else None
        return {"saved": json.dumps(saved), "folder": present}

    def _folder_id(self, path: Sequence[str]) -> int:
        found = self._db.execute(
            "SELECT id FROM folders WHERE path = ?", [json.dumps(path)]
        ).fetchone()
        if found:
            return int(found[0])
        if path:
            self._folder_id(path[:-1])
        query = "INSERT INTO folders (path) VALUES (?) RETURNING id"
        return int(self._db.execute(query, [json.dumps(path)]).fetchall()[0][0])


def hide_feed_keys(db: sqlite3.Connection) -> None:
    """A key was found only in a feed's query, so others went into articles, and on into alerts."""
    replaced: dict[str, str] = {}
    columns = "url, guid, title, text, source, id"
    rows = db.execute(f"SELECT key, feed, {columns} FROM articles WHERE feed LIKE 'http%'")
    articles = rows.fetchall()
    links = by_key((feed, url) for _, feed, url, *_ in articles)
    keys = {feed: FeedKeys([feed], urls) for feed, urls in links.items()}
    for key, feed, *old in articles:
        *new, id_ = map(keys[feed].removed_from, old)
        if id_ != old[-1] and db.execute("SELECT 1 FROM articles WHERE id = ?", [id_]).fetchone():
            id_ = f"{id_}-{key}"
        if [*new, id_] != old:
            query = f"UPDATE articles SET ({columns}) = (?, ?, ?, ?, ?, ?) WHERE key = ?"
            db.execute(query, [*new, id_, key])
            replaced |= {
                text: now for text, now in zip(old, [*new, id_], strict=True) if text != now
            }
    if not replaced:
        return

    def hidden(text: str) -> str:
        return replaced.get(text, text)

    def hidden_in_json(stored: str | None) -> str | None:
        return stored and json.dumps(with_texts_changed(json.loads(stored), hidden))

    db.create_function("hidden", 1, hidden)
    db.create_function("hidden_in_json", 1, hidden_in_json)
    db.execute(
        """UPDATE articles SET nearest = hidden(nearest), copy_of = hidden(copy_of),
        publisher = hidden(publisher), why = hidden_in_json(why)"""
    )
    db.execute("UPDATE stories SET summary = hidden_in_json(summary)")
    db.execute("UPDATE alerts SET content = hidden_in_json(content)")
