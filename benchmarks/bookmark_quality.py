"""Sorting and filing on the five curated collections.

The defaults were tuned on the rows with even ids, so only those with odd ids are scored.
"""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import shluk
from benchmarks import datasets
from benchmarks.tables import table
from shluk.arrays import codes
from shluk.bookmarks.records import UNSORTED

HEADINGS = ("AMI, true count", "AMI, default", "Leaves", "Unsorted", "Filed", "Right of those")


def collections(data):
    return {
        path.name.partition(".")[0]: datasets.read_rows(path)
        for path in sorted((data / "bookmarks/folders").iterdir())
    }


def held_out(row):
    return int(row["id"].rpartition("-")[2]) % 2 == 1


def bookmark(row, folder=()):
    return shluk.Bookmark(row["url"], row["title"], folder, note=row["text"], lang=row["lang"])


class Sorting(NamedTuple):
    ami: float
    leaves: int
    unsorted: float


class Filing(NamedTuple):
    """The share of the loose links that were filed, and the share of those that are right."""

    filed: float
    right: float


def sorting(rows, is_scored=held_out, folders=None):
    result = shluk.sort_bookmarks(map(bookmark, rows), offline=True, folders=folders)
    paths = [link.folder for link in result.links]
    scored = [position for position, row in enumerate(rows) if is_scored(row)]
    gold, found = [rows[n]["folder"] for n in scored], codes(paths[n] for n in scored)
    return Sorting(
        ami=adjusted_mutual_info_score(gold, found),
        leaves=len(set(paths) - {UNSORTED}),
        unsorted=paths.count(UNSORTED) / len(rows),
    )


def filing(rows, is_scored=held_out):
    """Every fifth link is loose. Their positions are odd, like the ids of the held-out rows."""
    loose = {n for n, row in enumerate(rows) if n % 10 in (1, 5) and is_scored(row)}
    links = [bookmark(row, () if n in loose else (row["folder"],)) for n, row in enumerate(rows)]
    placed = shluk.sort_bookmarks(links, file_new=True, offline=True).links
    right = [placed[n].folder == (rows[n]["folder"],) for n in loose if placed[n].folder]
    return Filing(filed=len(right) / len(loose), right=np.mean(right))


def scores(rows):
    """A value for each of `HEADINGS`."""
    true_count = len({row["folder"] for row in rows})
    return [sorting(rows, folders=true_count).ami, *sorting(rows), *filing(rows)]


def report(data):
    found = {name: scores(rows) for name, rows in collections(data).items()}
    found["mean"] = np.mean(list(found.values()), axis=0)
    return table(("Collection", *HEADINGS), [[name, *values] for name, values in found.items()])
