"""The vectors by which links are sorted: the default, and those of the bookmark thesis."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, Sparse, document_frequency, tfidf, unit_rows
from shluk.bookmarks.settings import BookmarkSettings
from shluk.encode.centres import centred

# Beside the encoder's vector, whose weight is one.
TOPIC_WEIGHT = 0.5
WORD_WEIGHT = 0.7
TOPIC_TEMPERATURE = 0.05
WORD_DIMENSIONS = 100
# A text with this many distinct terms has its full word weight. On one line, words mislead.
ENOUGH_TERMS = 100
# Words are used only if the texts reach this mean weight, and there are enough texts and terms.
LEAST_MEAN_WORD_WEIGHT = 0.2 * WORD_WEIGHT
LEAST_TEXTS_AND_TERMS = 2 * WORD_DIMENSIONS
# A language's mean is trusted sooner than for news: sorting by language is the worse fault.
CENTRE_PRIOR_WEIGHT = 30


def without_language(vectors: Array, langs: Sequence[str]) -> Array:
    return centred(vectors, langs, {}, CENTRE_PRIOR_WEIGHT)


def meaning_rows(meaning: Array, topics: Array, counts: Sparse, langs: Sequence[str]) -> Array:
    """The centred vector, its likeness to each packaged topic, and on long texts its words."""
    likeness = np.exp(meaning @ topics.T / TOPIC_TEMPERATURE)
    profile = np.sqrt(likeness / likeness.sum(axis=1, keepdims=True))
    parts = [meaning, unit_rows(profile - profile.mean(axis=0)) * TOPIC_WEIGHT**0.5]
    shared = counts[:, document_frequency(counts) > 1]
    distinct_terms = np.diff(shared.indptr)
    weight = WORD_WEIGHT * np.minimum(distinct_terms / ENOUGH_TERMS, 1)
    if weight.mean() > LEAST_MEAN_WORD_WEIGHT and min(shared.shape) > LEAST_TEXTS_AND_TERMS:
        parts.append(word_rows(shared, langs) * np.sqrt(weight, dtype=np.float32)[:, None])
    return unit_rows(np.hstack(parts))


def word_rows(counts: Sparse, langs: Sequence[str]) -> Array:
    """LSA vectors of these counts, centred per language."""
    from sklearn.utils.extmath import randomized_svd

    used = tfidf(counts[:, document_frequency(counts) > 0])
    if not used.shape[1]:
        return np.zeros((len(langs), 1), dtype=np.float32)
    dimensions = min(WORD_DIMENSIONS, *used.shape)
    rows, values, _ = randomized_svd(used, dimensions, n_iter=3, random_state=0)
    return without_language(unit_rows(rows * values), langs)


def filing_rows(meaning: Array, counts: Sparse) -> Sparse:
    """The vectors for filing into the owner's folders: meaning and TF-IDF side by side."""
    joined = unit_rows(sparse.hstack([sparse.csr_array(meaning), tfidf(counts)], format="csr"))
    # liblinear takes 32-bit indices only.
    joined.indices = joined.indices.astype(np.int32)
    joined.indptr = joined.indptr.astype(np.int32)
    return joined


def _binary(counts: Sparse, settings: BookmarkSettings) -> Sparse:
    return counts.sign()


def _tfidf(counts: Sparse, settings: BookmarkSettings) -> Sparse:
    commonest = np.argsort(-counts.sum(axis=0), kind="stable")[: settings.topics.words]
    return tfidf(counts[:, np.sort(commonest)])


def _lda(counts: Sparse, settings: BookmarkSettings) -> Matrix:
    from sklearn.decomposition import LatentDirichletAllocation

    topics = settings.topics
    pages = document_frequency(counts)
    kept = (pages >= topics.lda_min_pages) & (pages <= topics.lda_max_share * counts.shape[0])
    # In a small collection the bounds leave no word.
    usable = counts[:, kept] if kept.any() else counts
    model = LatentDirichletAllocation(topics.lda_topics, random_state=settings.seed)
    return model.fit_transform(usable)


THESIS_METHODS: dict[str, Callable[[Sparse, BookmarkSettings], Matrix]] = {
    "binary": _binary,
    "tfidf": _tfidf,
    "lda": _lda,
}
DEFAULT_METHOD = "encoder"
BOOKMARK_METHODS = (DEFAULT_METHOD, "ngrams", *THESIS_METHODS)
