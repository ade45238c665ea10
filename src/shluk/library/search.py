"""Search by words and by meaning, so that a query finds articles in other languages too."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from shluk.arrays import unit_rows
from shluk.encode.centres import centred
from shluk.errors import UsageError
from shluk.library.engine import Engine
from shluk.library.index import SearchIndex
from shluk.library.store import articles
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
    if not engine.fits_stored_vectors:
        log.warning("The library's vectors are from another encoder, so only words are searched.")
        return []
    indexed = index.current(file, engine.priors)
    if indexed is None:
        return []
    keys = indexed.stored.keys
    wanted = centred(engine.encoder.encode([query]), [detect_language(query)], indexed.prior)[0]
    cosines = indexed.cosines(wanted)
    if examples:
        is_example = np.isin(keys, examples)
    else:
        is_example = (cosines == cosines.max()) & (cosines >= LEAST_COSINE)
    if is_example.any():
        expanded = wanted + indexed.rows(is_example).mean(axis=0, keepdims=True)
        cosines = indexed.cosines(unit_rows(expanded)[0])
    close = np.flatnonzero(cosines > LEAST_COSINE)
    return keys[close[np.argsort(-cosines[close], kind="stable")]].tolist()
