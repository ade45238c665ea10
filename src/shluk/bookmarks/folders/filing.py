"""Filing new links into the folders that their owner already has.

Each link is judged by a kernel ridge regression on its own nearest filed links, so the time does not
depend on the number of folders.
"""

from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.vectors import LinkRows
from shluk.neighbours import top_columns
from shluk.progress import track

SUGGESTIONS = 3
NEIGHBOURS = 150
RIDGE = 0.1
# The cosine to a folder's mean is added to its score at this weight.
MEAN_WEIGHT = 0.3
# docs/data.md names the collections that the settings for bookmarks were tuned on.
# By how much the best folder must lead the second. A link must also resemble one in it.
LEAST_LEAD = 0.12
LEAST_LIKENESS = 0.1
# A lead of this much is a score of three quarters.
CLEAR_LEAD = 0.4
FILED_AT_ONCE = 200


@dataclass(frozen=True)
class Filing:
    # The likeliest folders, best first.
    choices: Array
    # Whether the first of them is safe to file it in, and its lead on a scale from 0 to 1.
    sure: bool
    score: float


def file_links(filed: LinkRows, folders: Array, new: LinkRows) -> list[Filing]:
    """For each `new` link. `folders` numbers the `filed` links' folders from 0."""
    filed, new = filed.unit(), new.unit()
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
    return [
        _filing(filed, folders, *link_cosines)
        for link_cosines in track(cosines, "Filing links", len(new))
    ]


def _filing(filed: LinkRows, folders: Array, to_links: Array, to_means: Array) -> Filing:
    near = top_columns(to_links[None], min(NEIGHBOURS, len(filed)))[0]
    kernel = np.exp(filed[near].likeness(filed[near]) - 1) + RIDGE * np.eye(len(near))
    weights = np.linalg.solve(kernel, np.exp(to_links[near] - 1))
    scores = np.bincount(folders[near], weights, len(to_means)) + MEAN_WEIGHT * to_means
    choices = top_columns(scores[None], min(SUGGESTIONS, len(scores)))[0]
    lead = scores[choices[0]] - (scores[choices[1]] if len(choices) > 1 else 0)
    resembles = to_links[folders == choices[0]].max() > LEAST_LIKENESS
    return Filing(
        choices, bool(lead > LEAST_LEAD and resembles), float(np.tanh(max(lead, 0) / CLEAR_LEAD))
    )
