"""The library's sources: subscriptions with their health, and the files that were added."""

import json
from datetime import UTC, datetime

from shluk.library.records import Subscription
from shluk.library.store.file import LibraryFile, time_of
from shluk.stories.records import Feed


def all_sources(file: LibraryFile) -> list[Subscription]:
    return [
        Subscription(
            feed=Feed(
                row["address"],
                row["title"],
                tuple(json.loads(row["langs"])),
                tuple(json.loads(row["groups"])),
                row["error"],
                tuple(
                    (datetime.fromtimestamp(a, UTC), datetime.fromtimestamp(b, UTC))
                    for a, b in json.loads(row["spans"])
                ),
            ),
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
        for row in file.rows("SELECT * FROM feeds ORDER BY groups, title, address")
    ]


def put_source(file: LibraryFile, source: Subscription) -> None:
    own = {
        name: getattr(source.feed, name)
        for name in ("address", "title", "langs", "groups", "error", "spans")
    }
    names = ("trusted", "validators", "polls", "failures", "succeeded", "not_before", "gone")
    own |= {"private_hosts": sorted(source.private_hosts), "columns": dict(source.columns)}
    file.insert("feeds", own | {name: getattr(source, name) for name in names}, "REPLACE")


def drop_moved_source(file: LibraryFile, old_address: str, new_address: str) -> None:
    """Its articles go on under the new address, so that the feed can still correct them."""
    file.rows("DELETE FROM feeds WHERE address = ?", old_address)
    file.rows("UPDATE articles SET feed = ? WHERE feed = ?", new_address, old_address)
