"""Stories as a reader sees them: in their language, with coverage by the feeds' health."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from sqlite3 import Row

from shluk.library.identity import QUIET
from shluk.library.regroup import clock, story_from
from shluk.library.store import corrections, stories
from shluk.library.store.articles import filter_condition, member_of, with_vectors
from shluk.library.store.feeds import all_sources
from shluk.library.store.file import LISTED, LibraryFile
from shluk.stories.describe.silence import Silence
from shluk.stories.describe.story import in_language
from shluk.stories.filters import Filters
from shluk.stories.records import Story
from shluk.text.dates import time_bounds

# A blind spot is a story with at least this many publishers, among this many leading ones.
BIG_STORY = 3
BLIND_SPOT_REACH = 300


class Reader:
    def __init__(self, file: LibraryFile, lang: str) -> None:
        self.file, self.lang = file, lang or file.fact("lang") or "en"
        self.feeds = tuple(source.feed for source in all_sources(file))
        self.silence, self.clock = Silence(self.feeds), clock(file)

    def ranked(self, filters: Filters, limit: int = -1, offset: int = 0) -> list[Row]:
        """Undated stories are neither early nor late, so no time filter drops them."""
        since, until = time_bounds(filters.since, filters.until, datetime.now(UTC))
        test, values = filter_condition(filters, None, None)
        holding = (
            f"AND EXISTS (SELECT 1 FROM articles WHERE story = stories.id AND {test})"
            if values
            else ""
        )
        numbers = self.file.column(
            f"""SELECT id FROM (
                SELECT id, breadth, size, end FROM stories WHERE end >= ? AND start <= ?
                UNION ALL SELECT id, breadth, size, end FROM stories WHERE end IS NULL
            ) AS stories WHERE size {holding}
            ORDER BY breadth DESC, size DESC, end DESC, id LIMIT ? OFFSET ?""",
            since or -1e18,
            until or 1e18,
            *values,
            limit,
            offset,
        )
        rows = {
            row["id"]: row
            for row in self.file.rows(f"SELECT * FROM stories WHERE id IN {LISTED}", numbers)
        }
        return [rows[number] for number in numbers]

    def summary(self, row: Row) -> Story:
        """Without members or links, which cost further queries."""
        return self._shown(stories.story_of(row))

    def whole(self, row: Row, most: int | None = None) -> Story:
        """With at most `most` members, the earliest of each language, or else all."""
        share = most and max(most // len(stories.story_of(row).languages.counts), 1)
        found = self.file.rows(
            """SELECT * FROM articles WHERE key IN (
                SELECT key FROM (
                    SELECT key, row_number() OVER (PARTITION BY lang ORDER BY date IS NULL, date) AS place
                    FROM articles WHERE story = ?
                ) WHERE place <= ?
            )""",
            row["id"],
            share if share and row["size"] > (most or 0) else row["size"],
        )
        members = sorted(map(member_of, found), key=lambda m: (m.article.order, m.article.id))
        return self._with_links(row, stories.story_of(row, members))

    def within(self, row: Row, since: datetime | None, until: datetime | None) -> Story | None:
        """The story as it is without its articles outside these times."""
        story = self.whole(row)
        if not (story.start and story.end) or (
            (since or story.start) <= story.start and story.end <= (until or story.end)
        ):
            return story
        kept = with_vectors(
            self.file,
            "story = ? AND (date IS NULL OR date BETWEEN ? AND ?)",
            row["id"],
            since or story.start,
            until or story.end,
        )
        title = corrections.titles(self.file).get(row["id"])
        return (
            replace(
                self._with_links(row, story_from(row["id"], kept, self.lang, title)),
                closed=story.closed,
            )
            if kept
            else None
        )

    def blind_spots(self, filters: Filters) -> Sequence[Story]:
        leading = map(self.summary, self.ranked(filters, BLIND_SPOT_REACH))
        return [
            s
            for s in leading
            if len(s.publishers) >= BIG_STORY and (s.languages.silent or s.groups.silent)
        ]

    def _with_links(self, row: Row, story: Story) -> Story:
        related, earlier = (
            tuple(
                in_language(other, self.lang).link
                for other in stories.linked(self.file, row, column)
            )
            for column in ("related", "earlier")
        )
        return replace(
            self._shown(story),
            related=tuple(link for link in related if link not in earlier),
            earlier=earlier,
        )

    def _shown(self, story: Story) -> Story:
        closed = bool(self.clock and story.end and self.clock - story.end > QUIET)
        return replace(self.silence.noted(in_language(story, self.lang)), closed=closed)
