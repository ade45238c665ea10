"""From links' texts to folders: new ones with names, or the owner's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from logging import INFO
from typing import NamedTuple

import numpy as np
from scipy import sparse

from shluk.arrays import Array, Matrix, centroids, codes, members, unit_rows
from shluk.bookmarks.folders.clusters import fit_scores, k_means, scannable_labels, topic_labels
from shluk.bookmarks.folders.filing import filings
from shluk.bookmarks.folders.names import Group, flat_paths, scannable_groups, tree_paths
from shluk.bookmarks.folders.naming import Namer, groups_by_phrases
from shluk.bookmarks.folders.texts import LinkText, language_of_names, term_counts
from shluk.bookmarks.folders.topics import Encoding, topic_space
from shluk.bookmarks.folders.truth import Truth
from shluk.bookmarks.folders.vectors import (
    THESIS_METHODS,
    LinkRows,
    described,
    with_owners_folders,
)
from shluk.bookmarks.records import UNSORTED, FolderPath
from shluk.bookmarks.settings import BookmarkSettings
from shluk.progress import advise, counted, log

# Where no name is checked, a link below this cosine to the rest of its folder is not honestly in it.
LEAST_FIT = 0.1
# Someone who asks for a few broad folders expects loose fits.
LEAST_FIT_WITH_COUNT = 0.0
# With fewer links than this to a cluster, the thesis's methods suggest asking for fewer.
FEW_LINKS_PER_CLUSTER = 3


@dataclass(frozen=True)
class Choice:
    """Where one link goes."""

    # None for a doubtful link that stays where it is.
    folder: FolderPath | None
    score: float = 0.0
    suggestions: tuple[FolderPath, ...] = ()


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
    with_words = [position for position, text in enumerate(texts) if text.has_words]
    if settings.folders and settings.folders > len(with_words):
        log.warning(
            "%s to sort cannot fill %d folders.", counted(len(with_words), "link"), settings.folders
        )
    if not with_words:
        return choices
    worded = _sorted([texts[position] for position in with_words], settings, encoding, taken)
    for position, choice in zip(with_words, worded, strict=True):
        choices[position] = choice
    return choices


def owners_folders(
    filed: Sequence[tuple[LinkText, FolderPath]],
    loose: Sequence[LinkText],
    settings: BookmarkSettings,
    encoding: Encoding | None,
) -> list[Choice]:
    """For each loose link, one of the filed links' folders, or suggestions if none is sure."""
    return [
        Choice(filing.folders[0], filing.chance)
        if filing.is_sure and text.has_words
        else Choice(None, filing.chance, suggestions=filing.folders)
        for text, filing in zip(loose, filings(filed, loose, settings, encoding), strict=True)
    ]


def _sorted(
    texts: Sequence[LinkText],
    settings: BookmarkSettings,
    encoding: Encoding | None,
    taken: Sequence[str],
) -> list[Choice]:
    lang = language_of_names(texts, settings.langs)
    if settings.method in THESIS_METHODS:
        groups = groups_by_phrases(texts, lang, *_thesis_clusters(texts, settings))
        return _choices(len(texts), groups, flat_paths(groups, taken))
    rows, vectors, labels = clustered(texts, settings, encoding)
    namer = None
    if encoding is not None and vectors is not None:
        namer = Namer(texts, lang, Truth(texts, vectors, labels, topic_space(encoding), encoding))
    if namer and not settings.folders:
        groups = scannable_groups(namer.true_groups(members(labels)), rows.dense)
        return _with_suggestions(namer, groups, tree_paths(groups, taken, lang), len(texts))
    fit = fit_scores(rows.dense, labels)
    groups = (
        namer.whole_groups(members(labels))
        if namer
        else groups_by_phrases(texts, lang, labels, fit)
    )
    least_fit = LEAST_FIT_WITH_COUNT if settings.folders else LEAST_FIT
    groups = [_without_misfits(group, fit, least_fit) for group in groups]
    return _choices(len(texts), groups, flat_paths(groups, taken))


def clustered(
    texts: Sequence[LinkText], settings: BookmarkSettings, encoding: Encoding | None
) -> tuple[LinkRows, Array | None, Array]:
    """The links' rows, their vectors if there is an encoder, and the number of each one's cluster."""
    rows, meaning, vectors = described(texts, settings, encoding)
    with_folders = with_owners_folders(rows, [text.folder for text in texts], meaning)
    labels = _clusters(texts, with_folders, settings)
    return rows, vectors, labels if settings.folders else scannable_labels(rows.dense, labels)


def _without_misfits(group: Group, fit: Array, least_fit: float) -> Group:
    """It keeps its best link, so that no folder is emptied."""
    least = min(least_fit, fit[list(group.chances)].max())
    return group._replace(
        chances={n: chance for n, chance in group.chances.items() if fit[n] >= least}
    )


def _choices(count: int, groups: Sequence[Group], paths: Sequence[FolderPath]) -> list[Choice]:
    choices = [Choice(UNSORTED)] * count
    for group, path in zip(groups, paths, strict=True):
        for link, chance in group.chances.items():
            choices[link] = Choice(path, chance)
    return choices


def _with_suggestions(
    namer: Namer, groups: Sequence[Group], paths: Sequence[FolderPath], count: int
) -> list[Choice]:
    """An unsorted link's score is the chance of its first suggestion."""
    choices = _choices(count, groups, paths)
    unsorted = np.flatnonzero([choice.folder == UNSORTED for choice in choices])
    for link, likeliest in zip(unsorted.tolist(), namer.suggestions(groups, unsorted), strict=True):
        if likeliest:
            choices[link] = Choice(UNSORTED, likeliest[0][1], tuple(paths[n] for n, _ in likeliest))
    return choices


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


def _thesis_clusters(texts: Sequence[LinkText], settings: BookmarkSettings) -> tuple[Array, Array]:
    """Each link's cluster by k-means, and its cosine to that. A part without any terms is one cluster."""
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
    return codes(labels.tolist()), fit


def _cosines_to_centroids(rows: Matrix, labels: Array) -> Array:
    cosines = unit_rows(rows) @ sparse.csr_array(centroids(rows, labels)).T
    return cosines[np.arange(len(labels)), labels]
