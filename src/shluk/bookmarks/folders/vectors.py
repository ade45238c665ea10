"""The vectors by which links are sorted: the default, and those of the bookmark thesis."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import (
    Array,
    Matrix,
    Sparse,
    averaging,
    codes,
    document_frequency,
    membership,
    tfidf,
    unit_rows,
)
from shluk.bookmarks.folders.texts import LinkText, term_counts
from shluk.bookmarks.folders.topics import Encoding, topic_space
from shluk.bookmarks.records import FolderPath
from shluk.bookmarks.settings import BookmarkSettings
from shluk.encode.centres import centred
from shluk.text.spelling import ngram_counts

# The weights of two links' likeness, beside that of the encoder's vectors, which is one: by the packaged
# topics that they are near, by their very words, and on long texts by words that go together.
TOPIC_WEIGHT = 0.5
WORD_WEIGHT = 0.7
RELATED_WORD_WEIGHT = 0.7
TOPIC_POWER = 0.5
# A word of more links than this share is the collection's, and tells no topics apart.
COMMON_WORD_SHARE = 0.1
COMMON_WORD_LINKS = 20
# Two links that their owner kept together are alike by this many times their folder's mean cosine, up to
# the limit. So a folder that was only a drawer counts for nothing.
KEPT_TOGETHER_FACTOR = 5
KEPT_TOGETHER_LIMIT = 0.8
# A site's mean is taken off its links, as if this many more were zero.
SITE_DAMPING = 20
WORD_DIMENSIONS = 100
NGRAM_CHARACTERS = 1000
# A text with this many distinct terms has its full word weight. On one line, words mislead.
ENOUGH_TERMS = 100
# Words are used only if the texts reach this mean weight, and there are enough texts and terms.
LEAST_MEAN_WORD_WEIGHT = 0.2 * RELATED_WORD_WEIGHT
LEAST_TEXTS_AND_TERMS = 2 * WORD_DIMENSIONS
# A language's mean is trusted sooner than for news: sorting by language is the worse fault.
CENTRE_PRIOR_WEIGHT = 30


def without_language(vectors: Array, langs: Sequence[str]) -> Array:
    return centred(vectors, langs, {}, CENTRE_PRIOR_WEIGHT)


@dataclass(frozen=True)
class LinkRows:
    """A row for each link, in two parts whose products add up to the likeness of two links."""

    dense: Array
    sparse: Sparse

    def __len__(self) -> int:
        return len(self.dense)

    def __getitem__(self, positions: Array) -> "LinkRows":
        return LinkRows(self.dense[positions], self.sparse[positions])

    def likeness(self, other: "LinkRows") -> Array:
        return self.dense @ other.dense.T + (self.sparse @ other.sparse.T).toarray()

    def unit(self) -> "LinkRows":
        squares = np.vecdot(self.dense, self.dense) + (self.sparse * self.sparse).sum(axis=1)
        scale = sparse.diags_array(
            np.maximum(squares, np.finfo(np.float32).eps) ** -0.5, dtype=np.float32
        )
        return LinkRows(scale @ self.dense, (scale @ self.sparse).tocsr())

    def means(self, labels: Array) -> "LinkRows":
        pool = averaging(labels)
        return LinkRows(pool @ self.dense, pool @ self.sparse)


class Described(NamedTuple):
    rows: LinkRows
    # The encoder's part of them, or what stands in for it.
    meaning: Array
    # As the encoder gave them, if there is one.
    vectors: Array | None


def described(
    texts: Sequence[LinkText], settings: BookmarkSettings, encoding: Encoding | None
) -> Described:
    """Without an encoder, LSA of character n-grams stands in for meaning."""
    langs, counts = [text.lang for text in texts], term_counts(texts, settings.topics)[0]
    if encoding is None:
        spellings = [f"{text.summary[:NGRAM_CHARACTERS]} {text.address}" for text in texts]
        meaning = word_rows(ngram_counts(spellings), langs)
        return Described(link_rows(texts, meaning, None, counts), meaning, None)
    vectors, space = encoding.encode([text.prompt for text in texts]), topic_space(encoding)
    meaning, chances = without_language(vectors, langs), space.chances(texts, vectors)
    return Described(link_rows(texts, meaning, chances, counts), meaning, vectors)


def link_rows(
    texts: Sequence[LinkText], meaning: Array, chances: Array | None, counts: Sparse
) -> LinkRows:
    """What links are sorted and filed by. `meaning` is centred per language. `chances` are of the topics."""
    sites = codes(text.site or number for number, text in enumerate(texts))
    site_means = (membership(sites) @ meaning) / (np.bincount(sites) + SITE_DAMPING)[:, None]
    parts = [unit_rows(meaning - site_means[sites])]
    if chances is not None:
        parts.append(_topic_profiles(chances) * TOPIC_WEIGHT**0.5)
    frequency = document_frequency(counts)
    telling = counts[:, frequency <= max(COMMON_WORD_LINKS, COMMON_WORD_SHARE * len(texts))]
    shared = telling[:, document_frequency(telling) > 1]
    weight = RELATED_WORD_WEIGHT * np.minimum(np.diff(shared.indptr) / ENOUGH_TERMS, 1)
    if weight.mean() > LEAST_MEAN_WORD_WEIGHT and min(shared.shape) > LEAST_TEXTS_AND_TERMS:
        related = word_rows(shared, [text.lang for text in texts])
        parts.append(related * np.sqrt(weight, dtype=np.float32)[:, None])
    return LinkRows(np.hstack(parts), tfidf(telling) * WORD_WEIGHT**0.5)


def with_owners_folders(rows: LinkRows, folders: Sequence[FolderPath], meaning: Array) -> LinkRows:
    """With the evidence that some links lay in one folder of their owner's."""
    labels = codes(folder or number for number, folder in enumerate(folders))
    sums, sizes = membership(labels) @ meaning, np.bincount(labels)
    mean_cosines = (np.vecdot(sums, sums) - sizes) / np.maximum(sizes * (sizes - 1), 1)
    weights = np.clip(KEPT_TOGETHER_FACTOR * mean_cosines, 0, KEPT_TOGETHER_LIMIT)
    together = membership(labels).T @ sparse.diags_array(np.sqrt(weights), dtype=np.float32)
    return LinkRows(rows.dense, sparse.hstack([rows.sparse, together], format="csr"))


def _topic_profiles(chances: Array) -> Array:
    profiles = chances**TOPIC_POWER
    return unit_rows(profiles - profiles.mean(axis=0))


def word_rows(counts: Sparse, langs: Sequence[str]) -> Array:
    """LSA vectors of these counts, centred per language."""
    from sklearn.utils.extmath import randomized_svd

    used = tfidf(counts[:, document_frequency(counts) > 0])
    if not used.shape[1]:
        return np.zeros((len(langs), 1), dtype=np.float32)
    dimensions = min(WORD_DIMENSIONS, *used.shape)
    rows, values, _ = randomized_svd(used, dimensions, n_iter=3, random_state=0)
    return without_language(unit_rows(rows * values), langs)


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
