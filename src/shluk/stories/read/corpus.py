"""All inputs as the articles to group, with the way back to the input's order."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.errors import InputError
from shluk.fetch.skipped import warn_of_unmatched_skips
from shluk.progress import counted, log
from shluk.stories.filters import Selection
from shluk.stories.read.collect import collect, require_readable_source
from shluk.stories.read.ids import identified
from shluk.stories.records import Article, Feed
from shluk.stories.settings import StorySettings

# Rows this near to length one stay as they are, so that a result's own vectors give that result.
UNIT_TOLERANCE = 0.01


@dataclass(frozen=True)
class Corpus:
    feeds: list[Feed]
    # For each row of the input. None where a service has withdrawn it.
    given: list[Article | None]
    # Those of the selected time in canonical order, and the row of each.
    articles: list[Article]
    rows: list[int]

    def in_given_order(self, vectors: Array) -> Array:
        """With NaN for each row that was left out."""
        result = np.full((len(self.given), vectors.shape[1]), np.nan, dtype=vectors.dtype)
        result[self.rows] = vectors
        return result

    def in_canonical_order(self, given: Any) -> Array:
        """A caller's vectors as an encoder's would be."""
        try:
            vectors = np.asarray(given, dtype=np.float32)
        except (TypeError, ValueError) as error:
            raise InputError(f"The vectors must be a dense table of numbers: {error}") from error
        if vectors.ndim != 2 or len(vectors) != len(self.given):
            raise InputError(
                f"The vectors have the shape {vectors.shape}, and need a row for each of "
                f"{counted(len(self.given), 'input row')}."
            )
        vectors = vectors[self.rows]
        if len(faults := np.argwhere(~np.isfinite(vectors))):
            row, column = faults[0]
            raise InputError(f"vectors, row {self.rows[row]}, column {column}: no finite number.")
        are_unit = np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=UNIT_TOLERANCE)
        return (vectors if are_unit else unit_rows(vectors)).astype(np.float16)


def read_all(
    inputs: Sequence[object], settings: StorySettings, selection: Selection, now: datetime
) -> Corpus:
    harvests = collect(inputs, settings, now)
    require_readable_source(harvests)
    feeds = [harvest.feed for harvest in harvests]
    given: list[Article | None] = []
    for harvest in harvests:
        start = len(given)
        given += harvest.articles
        for row in harvest.withdrawn:
            given.insert(start + row, None)
    rows = [row for row, article in enumerate(given) if article]
    by_row = {rows[n]: article for n, article in identified(list(filter(None, given))).items()}
    addresses = [feed.address for feed in feeds] + [article.url for article in by_row.values()]
    warn_of_unmatched_skips(settings.skip, addresses)
    selected = {row: article for row, article in by_row.items() if selection.has(article)}
    if left_out := len(by_row) - len(selected):
        log.info("Left out %s outside the time asked for.", counted(left_out, "article"))
    given = list(map(by_row.get, range(len(given))))
    return Corpus(feeds, given, list(selected.values()), list(selected))
