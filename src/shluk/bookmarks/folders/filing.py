"""Filing new links into the folders that their owner already has.

Each link is judged by a kernel ridge regression on its own nearest filed links, so the time does not
depend on the number of folders. A small network then says how likely its best folder is to be right.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit

from shluk.arrays import Array, codes
from shluk.bookmarks.folders.networks import FILING_CHECK, odds, shipped_network
from shluk.bookmarks.folders.texts import LinkText, with_languages
from shluk.bookmarks.folders.topics import Encoding
from shluk.bookmarks.folders.vectors import LinkRows, described
from shluk.bookmarks.records import FolderPath
from shluk.bookmarks.settings import BookmarkSettings
from shluk.neighbours import top_columns
from shluk.progress import track

SUGGESTIONS = 3
NEIGHBOURS, CLOSEST = 150, 5
RIDGE = 0.1
# The cosine to a folder's mean is added to its score at this weight.
MEAN_WEIGHT = 0.3
# A link is filed if its best folder is at least this likely, and it resembles some link there.
LEAST_CHANCE = 0.55
LEAST_LIKENESS = 0.1
FILED_AT_ONCE = 200


@dataclass(frozen=True)
class Filing:
    # The likeliest folders, best first.
    folders: tuple[FolderPath, ...]
    # What speaks for the first. It begins with the cosine to the closest link there.
    evidence: Array

    @cached_property
    def chance(self) -> float:
        return float(expit(odds(shipped_network(FILING_CHECK), self.evidence)))

    @property
    def is_sure(self) -> bool:
        return self.chance >= LEAST_CHANCE and self.evidence[0] > LEAST_LIKENESS


def filings(
    filed: Sequence[tuple[LinkText, FolderPath]],
    loose: Sequence[LinkText],
    settings: BookmarkSettings,
    encoding: Encoding | None,
) -> list[Filing]:
    paths = sorted({path for _, path in filed})
    # A folder's name, with its parent's, is one more example of what belongs in it.
    names = with_languages([LinkText(", ".join(path[-2:]), body="", address="") for path in paths])
    number_of_path = {path: number for number, path in enumerate(paths)}
    folders = np.array([*range(len(paths)), *(number_of_path[path] for _, path in filed)])
    texts = [*names, *(text for text, _ in filed), *loose]
    rows = described(texts, settings, encoding).rows.unit()
    sites = codes(text.site or number for number, text in enumerate(texts))
    count = len(folders)
    ranked = rankings(rows[np.arange(count)], folders, rows[np.arange(count, len(texts))])
    return [
        Filing(
            tuple(paths[number] for number in ranking.best),
            _evidence(ranking, folders, is_same_site=sites[:count] == site),
        )
        for ranking, site in zip(ranked, sites[count:], strict=True)
    ]


@dataclass(frozen=True)
class Ranking:
    # The numbers of the likeliest folders.
    best: Array
    # For each folder.
    scores: Array
    to_means: Array
    # For each filed link.
    to_links: Array


def rankings(filed: LinkRows, folders: Array, new: LinkRows) -> Iterator[Ranking]:
    """For each `new` link. All rows are of unit length, and `folders` numbers those of the `filed` from 0."""
    means = filed.means(folders).unit()
    blocks = (
        new[np.arange(n, min(n + FILED_AT_ONCE, len(new)))]
        for n in range(0, len(new), FILED_AT_ONCE)
    )
    cosines = (
        pair
        for block in blocks
        for pair in zip(block.likeness(filed), block.likeness(means), strict=True)
    )
    for to_links, to_means in track(cosines, "Filing links", len(new)):
        near = top_columns(to_links[None], min(NEIGHBOURS, len(filed)))[0]
        kernel = np.exp(filed[near].likeness(filed[near]) - 1) + RIDGE * np.eye(len(near))
        weights = np.linalg.solve(kernel, np.exp(to_links[near] - 1))
        scores = np.bincount(folders[near], weights, len(to_means)) + MEAN_WEIGHT * to_means
        best = top_columns(scores[None], min(SUGGESTIONS, len(scores)))[0]
        yield Ranking(best, scores, to_means, to_links)


def _evidence(ranking: Ranking, folders: Array, is_same_site: Array) -> Array:
    """The folders' names are the first of the filed links."""
    first, to_links = ranking.best[0], ranking.to_links
    is_inside, is_first = folders == first, np.arange(len(ranking.scores)) == first

    def with_lead(values: Array, is_own: Array) -> list[float]:
        own = values[is_own].max()
        return [own, own - values[~is_own].max(initial=0)]

    closest = top_columns(to_links[None], min(CLOSEST, len(to_links)))[0]
    of_site = (is_same_site & is_inside).sum()
    return np.array(
        [
            *with_lead(to_links, is_inside),
            *with_lead(ranking.scores, is_first),
            *with_lead(ranking.to_means, is_first),
            *with_lead(to_links[: len(is_first)], is_first),
            ranking.scores[first] - ranking.scores[ranking.best[-1]],
            is_inside[closest].mean(),
            of_site / (is_same_site.sum() + 1),
            np.log1p(is_same_site.sum() - of_site),
            np.log(is_inside.sum()),
        ]
    )
