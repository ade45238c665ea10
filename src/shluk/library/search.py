"""Search by words and by meaning, so that a query finds articles in other languages too."""

import re
import threading
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, unit_rows
from shluk.encode.centres import centred, overall_centre
from shluk.errors import UsageError
from shluk.library.engine import Engine
from shluk.library.store import articles, facts, vectors
from shluk.library.store.file import LibraryFile
from shluk.progress import log
from shluk.stories.filters import Selection
from shluk.text.languages import detect_language

LONGEST_QUERY = 500
# How many articles a search gives, and by how many it finds stories.
HITS = 20
HITS_FOR_STORIES = 200
# Below this centred cosine, a text is not about the query.
LEAST_COSINE = 0.27
# The best few articles with its words, or else the closest one, show what a short query means.
EXAMPLES = 3
# In rank fusion, a larger constant makes the first places count for less.
FUSION = 30
CANDIDATES = 200


@dataclass(frozen=True)
class _Vectors:
    keys: Array
    centred_rows: Array
    # What to take off a query's vector.
    centres: Mapping[str, Array]


class SearchIndex:
    """A library's vectors in memory. They are loaded again whenever the stored ones have changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._version: object = None
        self._loaded: _Vectors | None = None

    def current(self, file: LibraryFile, engine: Engine) -> _Vectors:
        with self._lock:
            version = vectors.version(file)
            if self._loaded is None or version != self._version:
                self._loaded = None  # so that two copies are never in memory at once
                self._loaded, self._version = _load(file, engine.priors), version
            return self._loaded


def query_words(query: str) -> list[str]:
    if len(query) > LONGEST_QUERY:
        raise UsageError(f"A query may have at most {LONGEST_QUERY} characters.")
    if not (words := re.findall(r"[^\W_]+", query)):
        raise UsageError("The query has no word to search for.")
    return words


def best_articles(
    file: LibraryFile,
    engine: Engine,
    index: SearchIndex,
    query: str,
    selection: Selection,
    limit: int,
) -> dict[int, float]:
    """The keys of the best articles with their scores, best first."""
    words, depth = query_words(query), max(limit, CANDIDATES)
    by_words = articles.with_words(file, words, selection, depth)
    # What a query means does not depend on the filters.
    unfiltered = selection == Selection()
    examples = by_words if unfiltered else articles.with_words(file, words, Selection(), EXAMPLES)
    close = _by_meaning(file, engine, index, query, examples[:EXAMPLES])
    passing = articles.selected(file, close, selection)
    scores = _fused(by_words, [key for key in close if key in passing][:depth])
    return {key: scores[key] for key in sorted(scores, key=lambda key: (-scores[key], key))[:limit]}


def _fused(*rankings: Sequence[int]) -> dict[int, float]:
    """Reciprocal rank fusion, scaled so that the first in every ranking scores one."""
    scores: defaultdict[int, float] = defaultdict(float)
    for ranking in rankings:
        for place, key in enumerate(ranking):
            scores[key] += FUSION / (FUSION + place) / len(rankings)
    return scores


def _by_meaning(
    file: LibraryFile, engine: Engine, index: SearchIndex, query: str, examples: Sequence[int]
) -> list[int]:
    """The keys of all articles that are about the query, the closest first."""
    if facts.encoder(file) is None or not articles.exist(file):
        return []
    if not engine.fits_stored_vectors:
        log.warning("The library's vectors are from another encoder, so only words are searched.")
        return []
    stored = index.current(file, engine)
    wanted = centred(engine.encoder.encode([query]), [detect_language(query)], stored.centres)[0]
    cosines = stored.centred_rows @ wanted
    if examples:
        is_example = np.isin(stored.keys, examples)
    else:
        is_example = (cosines == cosines.max()) & (cosines >= LEAST_COSINE)
    if is_example.any():
        expanded = wanted + stored.centred_rows[is_example].mean(axis=0, keepdims=True)
        cosines = stored.centred_rows @ unit_rows(expanded)[0]
    close = np.flatnonzero(cosines > LEAST_COSINE)
    return stored.keys[close[np.argsort(-cosines[close], kind="stable")]].tolist()


def _load(file: LibraryFile, priors: Mapping[str, Array]) -> _Vectors:
    stored = vectors.load(file)
    centres = priors or overall_centre(stored.rows)
    return _Vectors(stored.keys, centred(stored.rows, stored.langs, centres), centres)
