"""From links' texts to folders: new ones with names, or the owner's own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from shluk.arrays import Array, codes, members, unit_rows
from shluk.bookmarks.folders.clusters import (
    centroids,
    fit_scores,
    k_means,
    scannable_leaves,
    topic_labels,
)
from shluk.bookmarks.folders.filing import file_links
from shluk.bookmarks.folders.names import Encode, Namer, topic_vectors
from shluk.bookmarks.folders.texts import LinkText, term_counts, with_languages
from shluk.bookmarks.folders.vectors import (
    THESIS_METHODS,
    filing_rows,
    meaning_rows,
    without_language,
    word_rows,
)
from shluk.bookmarks.records import UNSORTED, FolderPath
from shluk.bookmarks.settings import BookmarkSettings
from shluk.progress import counted, log
from shluk.text.languages import main_language
from shluk.text.spelling import ngram_counts

MOST_UNSORTED = 0.1
# Below this cosine to the rest of its folder, a link is not honestly in it.
LEAST_FIT = 0.1
# Someone who asks for a few broad folders expects loose fits.
LEAST_FIT_WITH_COUNT = 0.0


@dataclass(frozen=True)
class Choice:
    """`folder` is None for a doubtful link that stays where it is."""

    folder: FolderPath | None
    score: float = 0.0
    suggestions: tuple[FolderPath, ...] = ()


def new_folders(
    texts: Sequence[LinkText],
    settings: BookmarkSettings,
    encode: Encode | None,
    taken: Sequence[str],
) -> list[Choice]:
    """`texts` are in canonical order. `taken` are the names of top folders that stay."""
    choices = [Choice(UNSORTED)] * len(texts)
    usable = [n for n, text in enumerate(texts) if any(map(str.isalpha, text.summary))]
    if settings.folders and settings.folders > len(usable):
        log.warning(
            "%s to sort cannot fill %d folders.", counted(len(usable), "link"), settings.folders
        )
    if not usable:
        return choices
    sortable = [texts[n] for n in usable]
    meaning = _meaning(sortable, encode) if encode else None
    lang = settings.lang or main_language(text.lang for text in sortable)
    namer = Namer(sortable, lang, meaning, encode, taken)
    if settings.method in THESIS_METHODS:
        if not settings.folders and len(sortable) < 3 * settings.topics.clusters:
            log.info(
                "%d clusters are many for so few links. --folders sets their number.",
                settings.topics.clusters,
            )
        leaves, fit = _thesis_clusters(sortable, settings)
        paths = namer.flat(leaves)
    else:
        rows = _rows(sortable, meaning, settings, encode)
        clusters = _clusters(sortable, rows, settings)
        leaves = clusters if settings.folders else scannable_leaves(rows, clusters)
        paths = namer.flat(leaves) if settings.folders else namer.tree(leaves, clusters)
        fit = fit_scores(rows, leaves)
    least_fit = LEAST_FIT_WITH_COUNT if settings.folders else LEAST_FIT
    allowed = max(int(MOST_UNSORTED * len(texts)) - (len(texts) - len(usable)), 0)
    anchors = {int(positions[fit[positions].argmax()]) for positions in members(leaves)}
    misfits = {
        n for n in np.argsort(fit, kind="stable")[:allowed].tolist() if fit[n] < least_fit
    } - anchors
    for number, position in enumerate(usable):
        path, score = paths[leaves[number]], float(np.clip(fit[number], 0, 1))
        doubtful = number in misfits and settings.method not in THESIS_METHODS
        choices[position] = Choice(UNSORTED, score, (path,)) if doubtful else Choice(path, score)
    return choices


def own_folders(
    filed: Sequence[tuple[LinkText, FolderPath]],
    loose: Sequence[LinkText],
    settings: BookmarkSettings,
    encode: Encode | None,
) -> list[Choice]:
    paths = sorted({path for _, path in filed})
    number = {path: n for n, path in enumerate(paths)}
    # A folder's name is one more example of what belongs in it.
    named = with_languages([LinkText(", ".join(path[-2:]), "", "") for path in paths])
    texts = [*(text for text, _ in filed), *named, *loose]
    rows = filing_rows(_meaning(texts, encode), term_counts(texts, settings.topics)[0])
    folders = np.array([*(number[path] for _, path in filed), *range(len(paths))])
    found = file_links(rows[: len(folders)], folders, rows[len(folders) :])
    return [
        Choice(paths[best[0]], float(score))
        if sure and text.summary
        else Choice(None, float(score), tuple(paths[n] for n in best))
        for text, best, sure, score in zip(
            loose, found.choices, found.sure, found.scores, strict=True
        )
    ]


def _meaning(texts: Sequence[LinkText], encode: Encode | None) -> Array:
    summaries, langs = [text.summary for text in texts], [text.lang for text in texts]
    if encode is None:
        return word_rows(ngram_counts([summary[:1000] for summary in summaries]), langs)
    return without_language(encode(summaries), langs)


def _rows(
    texts: Sequence[LinkText],
    meaning: Array | None,
    settings: BookmarkSettings,
    encode: Encode | None,
) -> Array:
    if meaning is None or encode is None:
        return _meaning(texts, None)
    counts = term_counts(texts, settings.topics)[0]
    return meaning_rows(meaning, topic_vectors(encode), counts, [text.lang for text in texts])


def _clusters(texts: Sequence[LinkText], rows: Array, settings: BookmarkSettings) -> Array:
    labels = np.zeros(len(texts), dtype=np.int64)
    for number, (positions, count) in enumerate(_language_parts(texts, settings, settings.folders)):
        labels[positions] = topic_labels(rows[positions], count) + number * len(texts)
    return codes(labels.tolist())


def _language_parts(
    texts: Sequence[LinkText], settings: BookmarkSettings, count: int | None
) -> list[tuple[Array, int | None]]:
    """As in the thesis, Czech apart from the rest. Each part gets its share of `count`."""
    czech = np.array([text.lang == "cs" for text in texts])
    if settings.strategy != "by-language" or czech.all() or not czech.any() or count == 1:
        return [(np.arange(len(texts)), count)]
    share = count and int(np.clip(round(count * czech.mean()), 1, count - 1))
    return [
        (np.flatnonzero(czech), share),
        (np.flatnonzero(~czech), count and share and count - share),
    ]


def _thesis_clusters(texts: Sequence[LinkText], settings: BookmarkSettings) -> tuple[Array, Array]:
    leaves, fit = np.zeros(len(texts), dtype=np.int64), np.zeros(len(texts))
    for number, (positions, count) in enumerate(
        _language_parts(texts, settings, settings.folders or settings.topics.clusters)
    ):
        counts = term_counts([texts[n] for n in positions], settings.topics)[0]
        if counts.shape[1] and count:
            rows = THESIS_METHODS[settings.method](counts, settings)
            found = k_means(rows, count, iterations=settings.topics.iterations, seed=settings.seed)
            fit[positions] = (unit_rows(rows) @ sparse.csr_array(centroids(rows, found)).T)[
                np.arange(len(found)), found
            ]
            leaves[positions] = found
        leaves[positions] += number * len(texts)
    return codes(leaves.tolist()), fit
