"""Search by words and by meaning, so that a query finds articles in other languages too."""

import re
import threading
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.centres import centred
from shluk.errors import UsageError
from shluk.library.engine import Engine
from shluk.library.records import Hit
from shluk.library.store import stories
from shluk.library.store.articles import article_of, filter_condition, vector_matrix
from shluk.library.store.file import LISTED, LibraryFile
from shluk.progress import log
from shluk.stories.describe.story import in_language
from shluk.stories.filters import Filters
from shluk.text.dates import time_bounds
from shluk.text.languages import detect_language

LONGEST_QUERY = 500
# Below this centred cosine, a text is not about the query.
LEAST_COSINE = 0.27
# The best few articles with its words, or else the closest one, show what a short query means.
EXAMPLES = 3
# In rank fusion, a larger constant makes the first places count for less.
FUSION = 30
CANDIDATES = 200


def words_query(query: str) -> str:
    """For FTS5, with every word quoted, so that nothing the user types is syntax."""
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query may have at most {LONGEST_QUERY} characters.")
    if not (words := re.findall(r"[^\W_]+", query)):
        raise UsageError("The query has no word to search for.")
    return " ".join(f'"{word}"' + "*" * (len(word) > 3) for word in words)


def search(
    file: LibraryFile, engine: Engine, query: str, filters: Filters, limit: int, lang: str
) -> list[Hit]:
    test, values = filter_condition(
        filters, *time_bounds(filters.since, filters.until, datetime.now(UTC))
    )
    depth = max(limit, CANDIDATES)
    by_words = file.column(
        f"""SELECT key FROM article_words JOIN articles ON key = article_words.rowid
        WHERE article_words MATCH ? AND {test} ORDER BY bm25(article_words, 3, 1) LIMIT ?""",
        words_query(query),
        *values,
        depth,
    )
    best = """SELECT rowid FROM article_words WHERE article_words MATCH ?
        ORDER BY bm25(article_words, 3, 1) LIMIT ?"""
    examples = file.column(best, words_query(query), EXAMPLES) if values else by_words[:EXAMPLES]
    close = _by_meaning(file, engine, query, examples)
    passing = set(
        file.column(f"SELECT key FROM articles WHERE key IN {LISTED} AND {test}", close, *values)
    )
    scores: defaultdict[int, float] = defaultdict(float)
    for ranking in (by_words, [key for key in close if key in passing][:depth]):
        for place, key in enumerate(ranking):
            scores[key] += FUSION / (FUSION + place) / 2
    hits = []
    for key in sorted(scores, key=lambda key: (-scores[key], key))[:limit]:
        (row,) = file.rows("SELECT * FROM articles WHERE key = ?", key)
        story = stories.story_of(stories.resolve(file, row["story"]))
        hits.append(Hit(article_of(row), in_language(story, lang).link, round(scores[key], 3)))
    return hits


def _by_meaning(file: LibraryFile, engine: Engine, query: str, examples: list[int]) -> list[int]:
    fingerprint = file.fact("encoder")
    if fingerprint is None:
        return []
    if not engine.fits:
        log.warning("The library's vectors are from another encoder, so only words are searched.")
        return []
    index = _index(file.path.resolve(), file.path.stat().st_ino, fingerprint)
    with index.lock:
        index.catch_up(file, engine.priors)
        if not len(index.keys):
            return []
        vector = engine.encoder.encode([query])
        wanted = centred(
            vector, [detect_language(query)], engine.priors or {"centre.": index.mean}
        )[0]
        cosines = index.vectors @ wanted
        shown = (
            np.isin(index.keys, examples)
            if examples
            else cosines == max(cosines.max(), LEAST_COSINE)
        )
        if shown.any():
            cosines = (
                index.vectors
                @ unit_rows(wanted + index.vectors[shown].mean(axis=0, keepdims=True))[0]
            )
        close = np.flatnonzero(cosines > LEAST_COSINE)
        return index.keys[close[np.argsort(-cosines[close], kind="stable")]].tolist()


@dataclass
class _Index:
    """A library's vectors in memory. Later searches load only those that were added since."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    serial: int = 0
    keys: Array = field(default_factory=lambda: np.zeros(0, dtype=np.int64))
    vectors: Array = field(default_factory=lambda: np.zeros(0))
    mean: Array = field(default_factory=lambda: np.zeros(0))

    def catch_up(self, file: LibraryFile, priors: Mapping[str, Array]) -> None:
        # Without shipped centres, they come from the vectors, and change with each addition.
        if not priors and file.value("SELECT max(serial) FROM vectors") != self.serial:
            self.serial, self.keys = 0, self.keys[:0]
        query = """SELECT serial, key, lang, vector FROM vectors JOIN articles ON key = article
            WHERE serial > ?"""
        if not (rows := file.rows(query, self.serial)):
            return
        raw = vector_matrix(row["vector"] for row in rows).astype(np.float32)
        self.mean = raw.sum(axis=0) / (len(raw) + 10)
        keys, vectors = (
            np.array([row["key"] for row in rows]),
            centred(raw, [row["lang"] for row in rows], priors),
        )
        current = ~np.isin(self.keys, keys)
        self.vectors = np.vstack([self.vectors[current], vectors]) if len(self.keys) else vectors
        self.keys, self.serial = np.r_[self.keys[current], keys], max(row["serial"] for row in rows)


@lru_cache(maxsize=1)
def _index(path: Path, inode: int, fingerprint: str) -> _Index:
    return _Index()
