"""The library's sources: subscriptions with their health, and the files that were added."""

import json
from datetime import UTC, datetime

from shluk.records import Feed, Subscription
from shluk.store.library import LibraryFile, time_of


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
        )
        for row in file.rows("SELECT * FROM feeds ORDER BY groups, title, address")
    ]


def put_source(file: LibraryFile, source: Subscription) -> None:
    own = {
        name: getattr(source.feed, name)
        for name in ("address", "title", "langs", "groups", "error", "spans")
    }
    names = ("trusted", "validators", "polls", "failures", "succeeded", "not_before")
    file.insert("feeds", own | {name: getattr(source, name) for name in names}, "REPLACE")
