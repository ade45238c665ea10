"""From links' texts to folders: new ones with names, or the owner's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from logging import INFO
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, centroids, codes, members, unit_rows
from shluk.bookmarks.folders.candidates import NameFinder
from shluk.bookmarks.folders.clusters import fit_scores, k_means, scannable, topic_labels
from shluk.bookmarks.folders.filing import file_links
from shluk.bookmarks.folders.name_fit import Meanings
from shluk.bookmarks.folders.names import flat_paths, tree_paths
from shluk.bookmarks.folders.texts import LinkText, term_counts, with_languages
from shluk.bookmarks.folders.themes import themed_groups
from shluk.bookmarks.folders.topics import Encoding, topic_space
from shluk.bookmarks.folders.vectors import (
    THESIS_METHODS,
    LinkRows,
    link_rows,
    with_owners_folders,
    without_language,
    word_rows,
)
from shluk.bookmarks.records import UNSORTED, FolderPath
from shluk.bookmarks.settings import BookmarkSettings
from shluk.progress import advise, counted, log
from shluk.text.languages import main_language
from shluk.text.spelling import ngram_counts

# The share of the links that may be left unsorted for fitting badly, or for a doubtful name.
MOST_UNSORTED = 0.1
# Below this cosine to the rest of its folder, a link is not honestly in it.
LEAST_FIT = 0.1
# Someone who asks for a few broad folders expects loose fits.
LEAST_FIT_WITH_COUNT = 0.0
# With fewer links than this to a cluster, the thesis's methods suggest asking for fewer.
FEW_LINKS_PER_CLUSTER = 3
NGRAM_CHARACTERS = 1000


@dataclass(frozen=True)
class Choice:
    """Where one link goes."""

    # None for a doubtful link that stays where it is.
    folder: FolderPath | None
    score: float = 0.0
    suggestions: tuple[FolderPath, ...] = ()


@dataclass(frozen=True)
class _Leaves:
    """The folders that hold links, numbered from 0."""

    # For each link: its leaf, and its cosine to that leaf's links.
    labels: Array
    fit: Array
    # For each leaf. That of the links without a theme is "Unsorted".
    paths: list[FolderPath]


class _Described(NamedTuple):
    rows: LinkRows
    # The encoder's part of them, or what stands in for it.
    meaning: Array
    # For naming. None without an encoder.
    meanings: Meanings | None


class _Part(NamedTuple):
    """Links that are clustered apart from the others."""

    positions: Array
    # None where the links decide.
    cluster_count: int | None


def new_folders(
    texts: Sequence[LinkText],
    settings: BookmarkSettings,
    encoding: Encoding | None,
    taken: Sequence[str],
) -> list[Choice]:
    """For each link a new, named folder, or else "Unsorted".

    `texts` are in canonical order. `taken` are the names of top folders that stay.
    """
    choices = [Choice(UNSORTED)] * len(texts)
    with_words = [
        position for position, text in enumerate(texts) if any(map(str.isalpha, text.summary))
    ]
    if settings.folders and settings.folders > len(with_words):
        log.warning(
            "%s to sort cannot fill %d folders.", counted(len(with_words), "link"), settings.folders
        )
    if not with_words:
        return choices
    wordless_count = len(texts) - len(with_words)
    most_unsorted = max(int(MOST_UNSORTED * len(texts)) - wordless_count, 0)
    leaves = _named_leaves([texts[n] for n in with_words], settings, encoding, taken, most_unsorted)
    misfits = _misfits(leaves, most_unsorted, settings)
    for number, position in enumerate(with_words):
        path = leaves.paths[leaves.labels[number]]
        score = float(np.clip(leaves.fit[number], 0, 1))
        if number in misfits:
            choices[position] = Choice(UNSORTED, score, suggestions=(path,))
        else:
            choices[position] = Choice(path, score)
    return choices


def owners_folders(
    filed: Sequence[tuple[LinkText, FolderPath]],
    loose: Sequence[LinkText],
    settings: BookmarkSettings,
    encoding: Encoding | None,
) -> list[Choice]:
    """For each loose link, one of the filed links' folders, or suggestions if none is sure."""
    paths = sorted({path for _, path in filed})
    # A folder's name, with its parent's, is one more example of what belongs in it.
    names = with_languages([LinkText(", ".join(path[-2:]), body="", address="") for path in paths])
    examples = [*filed, *zip(names, paths, strict=True)]
    number_of_path = {path: number for number, path in enumerate(paths)}
    folders = np.array([number_of_path[path] for _, path in examples])
    texts = [*(text for text, _ in examples), *loose]
    rows = _described(texts, settings, encoding).rows
    filings = file_links(
        rows[np.arange(len(examples))], folders, rows[np.arange(len(examples), len(texts))]
    )

    choices = []
    for text, filing in zip(loose, filings, strict=True):
        likeliest = tuple(paths[number] for number in filing.choices)
        if filing.sure and text.summary:
            choices.append(Choice(likeliest[0], filing.score))
        else:
            choices.append(Choice(None, filing.score, suggestions=likeliest))
    return choices


def _named_leaves(
    texts: Sequence[LinkText],
    settings: BookmarkSettings,
    encoding: Encoding | None,
    taken: Sequence[str],
    most_unsorted: int,
) -> _Leaves:
    lang = settings.langs[0] if settings.langs else main_language(text.lang for text in texts)
    if settings.method in THESIS_METHODS:
        return _thesis_leaves(texts, settings, NameFinder(texts, lang, None), taken)
    rows, meaning, meanings = _described(texts, settings, encoding)
    finder = NameFinder(texts, lang, meanings)
    labels = _clusters(
        texts, with_owners_folders(rows, [text.folder for text in texts], meaning), settings
    )
    if settings.folders:
        paths = flat_paths(finder.candidates(members(labels)), taken)
    else:
        clusters = [part for cluster in members(labels) for part in scannable(rows.dense, cluster)]
        groups = themed_groups(clusters, rows.dense, finder, most_unsorted)
        paths = [*tree_paths([group.candidates for group in groups], taken), UNSORTED]
        labels = np.full(len(texts), len(groups))
        for number, group in enumerate(groups):
            labels[group.positions] = number
    return _Leaves(labels, fit_scores(rows.dense, labels), paths)


def _misfits(leaves: _Leaves, most_unsorted: int, settings: BookmarkSettings) -> set[int]:
    """The links that fit their folder too badly, as far as there is room. The thesis's methods have none."""
    if settings.method in THESIS_METHODS:
        return set()
    is_unsorted = np.array([path == UNSORTED for path in leaves.paths])[leaves.labels]
    fit = np.where(is_unsorted, np.inf, leaves.fit)
    least_fit = LEAST_FIT_WITH_COUNT if settings.folders else LEAST_FIT
    worst = np.argsort(fit, kind="stable")[: max(most_unsorted - is_unsorted.sum(), 0)].tolist()
    # Every folder keeps its best link, so that none is emptied.
    best = {int(positions[fit[positions].argmax()]) for positions in members(leaves.labels)}
    return {position for position in worst if fit[position] < least_fit} - best


def _described(
    texts: Sequence[LinkText], settings: BookmarkSettings, encoding: Encoding | None
) -> _Described:
    """Without an encoder, LSA of character n-grams stands in for meaning."""
    langs, counts = [text.lang for text in texts], term_counts(texts, settings.topics)[0]
    if encoding is None:
        spellings = [f"{text.summary[:NGRAM_CHARACTERS]} {text.address}" for text in texts]
        meaning = word_rows(ngram_counts(spellings), langs)
        return _Described(link_rows(texts, meaning, None, counts), meaning, None)
    vectors, space = encoding.encode([text.prompt for text in texts]), topic_space(encoding)
    meaning = without_language(vectors, langs)
    return _Described(
        link_rows(texts, meaning, space.rows, counts), meaning, Meanings(vectors, space, encoding)
    )


def _clusters(texts: Sequence[LinkText], rows: LinkRows, settings: BookmarkSettings) -> Array:
    labels = np.zeros(len(texts), dtype=np.int64)
    for number, part in enumerate(_language_parts(texts, settings, settings.folders)):
        offset = number * len(texts)  # so that no two parts share a label
        labels[part.positions] = topic_labels(rows[part.positions], part.cluster_count) + offset
    return codes(labels.tolist())


def _language_parts(
    texts: Sequence[LinkText], settings: BookmarkSettings, count: int | None
) -> list[_Part]:
    """All links as one part or, by language as in the thesis, Czech apart from the rest.

    Each part gets its share of `count` clusters.
    """
    is_czech = np.array([text.lang == "cs" for text in texts])
    if settings.strategy != "by-language" or is_czech.all() or not is_czech.any() or count == 1:
        return [_Part(np.arange(len(texts)), count)]
    czech = np.flatnonzero(is_czech)
    others = np.flatnonzero(~is_czech)
    if not count:
        return [_Part(czech, None), _Part(others, None)]
    czech_count = int(np.clip(round(count * is_czech.mean()), 1, count - 1))
    return [_Part(czech, czech_count), _Part(others, count - czech_count)]


def _thesis_leaves(
    texts: Sequence[LinkText], settings: BookmarkSettings, finder: NameFinder, taken: Sequence[str]
) -> _Leaves:
    """Flat folders from k-means. A part without any terms is a single folder."""
    topics = settings.topics
    if not settings.folders and len(texts) < FEW_LINKS_PER_CLUSTER * topics.clusters:
        many = f"{topics.clusters} clusters are many for so few links."
        advise(many, "--folders sets their number.", INFO)
    labels = np.zeros(len(texts), dtype=np.int64)
    fit = np.zeros(len(texts))
    parts = _language_parts(texts, settings, settings.folders or topics.clusters)
    for number, (positions, cluster_count) in enumerate(parts):
        counts = term_counts([texts[position] for position in positions], topics)[0]
        if counts.shape[1] and cluster_count:
            rows = THESIS_METHODS[settings.method](counts, settings)
            clusters = k_means(
                rows, cluster_count, iterations=topics.iterations, seed=settings.seed
            )
            labels[positions] = clusters
            fit[positions] = _cosines_to_centroids(rows, clusters)
        labels[positions] += number * len(texts)  # so that no two parts share a label
    labels = codes(labels.tolist())
    return _Leaves(labels, fit, flat_paths(finder.candidates(members(labels)), taken))


def _cosines_to_centroids(rows: Matrix, labels: Array) -> Array:
    cosines = unit_rows(rows) @ sparse.csr_array(centroids(rows, labels)).T
    return cosines[np.arange(len(labels)), labels]
