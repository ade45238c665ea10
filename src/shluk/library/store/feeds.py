"""The library's sources: subscriptions with their health, and the files that were added."""

import json
import sqlite3

from shluk.library.records import Subscription
from shluk.library.store.file import LibraryFile, time_of
from shluk.stories.records import Feed

_FEED_FIELDS = ("address", "title", "langs", "groups", "error", "spans")
_HEALTH_FIELDS = ("trusted", "validators", "polls", "failures", "succeeded", "not_before", "gone")


def all_sources(file: LibraryFile) -> list[Subscription]:
    rows = file.rows("SELECT * FROM feeds ORDER BY groups, title, address")
    return list(map(_subscription_of, rows))


def put_source(file: LibraryFile, source: Subscription) -> None:
    columns = {
        **{name: getattr(source.feed, name) for name in _FEED_FIELDS},
        **{name: getattr(source, name) for name in _HEALTH_FIELDS},
        "private_hosts": sorted(source.private_hosts),
        "columns": dict(source.columns),
    }
    file.insert("feeds", columns, "REPLACE")


def drop_source(file: LibraryFile, address: str) -> None:
    file.rows("DELETE FROM feeds WHERE address = ?", address)


def drop_invented_sources(file: LibraryFile) -> None:
    """Those that have brought nothing else."""
    query = "SELECT feed FROM articles GROUP BY feed HAVING min(invented)"
    file.rows(f"DELETE FROM feeds WHERE address IN ({query}) AND address NOT LIKE 'http%'")


def drop_moved_source(file: LibraryFile, old_address: str, new_address: str) -> None:
    """Drop a feed's old address. Its articles get the new one, so that it can still revise them."""
    drop_source(file, old_address)
    file.rows("UPDATE articles SET feed = ? WHERE feed = ?", new_address, old_address)


def _subscription_of(row: sqlite3.Row) -> Subscription:
    feed = Feed(
        address=row["address"],
        title=row["title"],
        langs=tuple(json.loads(row["langs"])),
        groups=tuple(json.loads(row["groups"])),
        error=row["error"],
        spans=tuple((time_of(start), time_of(end)) for start, end in json.loads(row["spans"])),
    )
    return Subscription(
        feed=feed,
        trusted=bool(row["trusted"]),
        validators=json.loads(row["validators"]),
        polls=row["polls"],
        failures=row["failures"],
        succeeded=time_of(row["succeeded"]),
        not_before=time_of(row["not_before"]),
        private_hosts=frozenset(json.loads(row["private_hosts"])),
        gone=bool(row["gone"]),
        columns=json.loads(row["columns"]),
    )
