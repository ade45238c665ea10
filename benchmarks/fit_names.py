"""Print the weights of `name_fit.merit`, fitted to labels/name-fits.csv.

python -m benchmarks.fit_names

Each row has a candidate name for a group of links, its measures, and a model's mark after reading twelve of
the links: 2 good, 1 passable, 0 bad.
"""

import csv

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import datasets
from shluk.bookmarks.folders.name_fit import Fit


def fitted_weights():
    with (datasets.LABELS / "name-fits.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    measures = np.array([[row[name] for name in Fit._fields] for row in rows], dtype=float)
    marks = np.array([row["mark"] for row in rows], dtype=int)
    # Each name counts twice, so that a passable one is half good.
    model = LogisticRegression(C=10, max_iter=2000, fit_intercept=False)
    model.fit(np.vstack([measures, measures]), np.r_[marks == 2, marks >= 1])
    return Fit(*model.coef_[0].round(2).tolist())


if __name__ == "__main__":
    print(fitted_weights())
