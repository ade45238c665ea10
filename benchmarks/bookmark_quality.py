"""Sorting and filing, against the folders of curators and of owners."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import shluk
from benchmarks import datasets
from benchmarks.tables import table
from shluk.arrays import codes
from shluk.bookmarks.records import UNSORTED

HEADINGS = ("AMI, true count", "AMI, default", "Leaves", "Unsorted", "Filed", "Right of those")
TUNED_ON = ("arrowes", "gnad_de", "public_apis", "wikischools")
PERSONAL_ROWS = 2500


def curated(data):
    return _collections(data / "bookmarks/folders")


def personal(data):
    return {
        name: rows[:PERSONAL_ROWS]
        for name, rows in _collections(data / "bookmarks/personal").items()
    }


def collections(data):
    return curated(data) | personal(data)


def _collections(folder):
    paths = sorted(folder.glob("*.jsonl*"))
    return {path.name.partition(".")[0]: datasets.read_rows(path) for path in paths}


def bookmark(row, folder=()):
    return shluk.Bookmark(
        row["url"], row["title"], folder, note=row["text"], lang=row.get("lang", "")
    )


def path_of(row):
    return tuple(row["folder"]) if isinstance(row["folder"], list) else (row["folder"],)


class Sorting(NamedTuple):
    ami: float
    leaves: int
    unsorted: float


class Filing(NamedTuple):
    """The share of the loose links that were filed, and the share of those that are right."""

    filed: float
    right: float


def sorting(rows, folders=None):
    result = shluk.sort_bookmarks(map(bookmark, rows), offline=True, folders=folders)
    paths = [link.folder for link in result.links]
    return Sorting(
        ami=adjusted_mutual_info_score(codes(map(path_of, rows)), codes(paths)),
        leaves=len(set(paths) - {UNSORTED}),
        unsorted=paths.count(UNSORTED) / len(rows),
    )


def filing(rows):
    """Every fifth link is loose."""
    loose = {n for n in range(len(rows)) if n % 10 in (1, 5)}
    links = [bookmark(row, () if n in loose else path_of(row)) for n, row in enumerate(rows)]
    placed = shluk.sort_bookmarks(links, file_new=True, offline=True).links
    right = [placed[n].folder == path_of(rows[n]) for n in loose if placed[n].folder]
    return Filing(filed=len(right) / len(loose), right=np.mean(right))


def scores(rows):
    """A value for each of `HEADINGS`."""
    return [sorting(rows, folders=len(set(map(path_of, rows)))).ami, *sorting(rows), *filing(rows)]


def report(data):
    rows = []
    for kind, found in (("curated", curated(data)), ("personal", personal(data))):
        scored = {name: scores(results) for name, results in found.items()}
        held_out = [values for name, values in scored.items() if name not in TUNED_ON]
        rows += [
            [f"{name}{' (tuned on)' if name in TUNED_ON else ''}", *scored[name]] for name in scored
        ]
        rows.append([f"**{kind}, not tuned on**", *np.mean(held_out, axis=0)])
    return table(("Collection", *HEADINGS), rows)
