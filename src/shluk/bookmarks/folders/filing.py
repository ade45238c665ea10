"""Filing new links into the folders that their owner already has."""

import warnings
from dataclasses import dataclass

import numpy as np

from shluk.arrays import Array, Matrix, dense
from shluk.neighbours import top_columns

SUGGESTIONS = 3
# By how much the best folder must lead the second, and how low it may itself score.
LEAST_LEAD = 0.21
LEAST_SCORE = -0.7
# Folders are trained against each other only, so a link must also resemble one in its folder.
LEAST_LIKENESS = 0.1


@dataclass(frozen=True)
class Filing:
    # For each new link: the likeliest folders, best first.
    choices: Array
    sure: Array
    scores: Array


def file_links(filed: Matrix, folders: Array, new: Matrix) -> Filing:
    """Rows are of unit length, and `folders` numbers the filed links' folders from 0."""
    from sklearn.svm import LinearSVC

    count = folders.max() + 1
    if count > 1:
        with warnings.catch_warnings(action="ignore"):
            model = LinearSVC(class_weight="balanced", random_state=0, tol=1e-2).fit(filed, folders)
        margins = model.decision_function(new)
        margins = np.stack([-margins, margins], axis=1) if count == 2 else margins
    else:
        margins = np.zeros((new.shape[0], 1))
    choices = top_columns(margins, min(SUGGESTIONS, count))
    ranked = np.take_along_axis(margins, choices, axis=1)
    lead = ranked[:, 0] - (ranked[:, 1] if count > 1 else -1)
    likeness = np.zeros(new.shape[0])
    for folder in np.unique(choices[:, 0]):
        chosen = choices[:, 0] == folder
        likeness[chosen] = dense(new[chosen] @ filed[folders == folder].T).max(axis=1)
    sure = (lead > LEAST_LEAD) & (ranked[:, 0] > LEAST_SCORE) & (likeness > LEAST_LIKENESS)
    return Filing(choices, sure, np.tanh(lead))
