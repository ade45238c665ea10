"""Articles that differ only in their publisher and time."""

from datetime import UTC, datetime, timedelta

from shluk import Article

NOON = datetime(2024, 6, 3, 12, tzinfo=UTC)


def report(source, hours=0, **fields):
    return Article(
        **{"title": f"By {source}", "lang": "en", **fields},
        source=source,
        date=NOON + timedelta(hours=hours),
    )
