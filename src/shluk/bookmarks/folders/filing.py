"""Filing new links into the folders that their owner already has."""

import warnings
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, Matrix, dense
from shluk.neighbours import top_columns

SUGGESTIONS = 3
# docs/data.md names the links that the settings for bookmarks were tuned on.
# By how much the best folder must lead the second, and how low it may itself score.
LEAST_LEAD = 0.21
LEAST_SCORE = -0.7
# What stands in for the second folder's score where there is only one.
NO_RIVAL_SCORE = -1
# Folders are trained against each other only, so a link must also resemble one in its folder.
LEAST_LIKENESS = 0.1


@dataclass(frozen=True)
class Filing:
    """Arrays with an entry for each new link."""

    # The likeliest folders, best first.
    choices: Array
    # Whether the first of them is safe to file it in, and its lead on a scale from 0 to 1.
    sure: Array
    scores: Array


def file_links(filed: Matrix, folders: Array, new: Matrix) -> Filing:
    """The likeliest folders for the `new` links, by a classifier trained on the `filed` ones.

    Rows are of unit length, and `folders` numbers the filed links' folders from 0.
    """
    margins = _margins(filed, folders, new)
    folder_count = margins.shape[1]
    choices = top_columns(margins, min(SUGGESTIONS, folder_count))
    ranked = np.take_along_axis(margins, choices, axis=1)
    best = ranked[:, 0]
    second_best = ranked[:, 1] if folder_count > 1 else NO_RIVAL_SCORE
    lead = best - second_best
    likeness = _likeness_to_chosen(filed, folders, new, choices[:, 0])
    sure = (lead > LEAST_LEAD) & (best > LEAST_SCORE) & (likeness > LEAST_LIKENESS)
    return Filing(choices, sure, np.tanh(lead))


def _margins(filed: Matrix, folders: Array, new: Matrix) -> Array:
    """New links by folders: the score of each folder against all the others."""
    from sklearn.svm import LinearSVC

    folder_count = folders.max() + 1
    if folder_count == 1:
        return np.zeros((new.shape[0], 1))
    with warnings.catch_warnings(action="ignore"):
        model = LinearSVC(class_weight="balanced", random_state=0, tol=1e-2).fit(filed, folders)
    margins = model.decision_function(new)
    if folder_count == 2:  # scikit-learn then gives only the second folder's score
        return np.stack([-margins, margins], axis=1)
    return margins


def _likeness_to_chosen(filed: Matrix, folders: Array, new: Matrix, chosen: Array) -> Array:
    """Each new link's cosine to the closest link in the folder chosen for it."""
    likeness = np.zeros(new.shape[0])
    for folder in np.unique(chosen):
        arriving = chosen == folder
        likeness[arriving] = dense(new[arriving] @ filed[folders == folder].T).max(axis=1)
    return likeness
