"""Sorting and filing on the five curated collections.

The defaults were tuned on the rows with even ids, so only those with odd ids are scored.
"""

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import shluk
from benchmarks import datasets
from benchmarks.tables import table
from shluk.arrays import codes
from shluk.bookmarks.records import UNSORTED


def collections(data):
    return {
        path.name.partition(".")[0]: datasets.read_rows(path)
        for path in sorted((data / "bookmarks/folders").iterdir())
    }


def held_out(row):
    return int(row["id"].rpartition("-")[2]) % 2 == 1


def bookmark(row, folder=()):
    return shluk.Bookmark(row["url"], row["title"], folder, note=row["text"], lang=row["lang"])


def sorting(rows, scored=held_out, **options):
    """AMI, the number of leaves, and the share left unsorted."""
    paths = [
        link.folder
        for link in shluk.sort_bookmarks(map(bookmark, rows), offline=True, **options).links
    ]
    gold, found = zip(
        *((row["folder"], path) for row, path in zip(rows, paths, strict=True) if scored(row)),
        strict=True,
    )
    return (
        adjusted_mutual_info_score(gold, codes(found)),
        len(set(paths) - {UNSORTED}),
        paths.count(UNSORTED) / len(rows),
    )


def filing(rows):
    """Every fifth link, all of them held-out ones, is loose. The shares filed, and right of those."""
    loose = [n % 10 in (1, 5) and held_out(row) for n, row in enumerate(rows)]
    links = [
        bookmark(row, () if free else (row["folder"],))
        for row, free in zip(rows, loose, strict=True)
    ]
    placed = shluk.sort_bookmarks(links, file_new=True, offline=True).links
    filed = [
        link.folder == (row["folder"],)
        for row, link, free in zip(rows, placed, loose, strict=True)
        if free and link.folder
    ]
    return len(filed) / sum(loose), np.mean(filed)


def scores(rows):
    count = len({row["folder"] for row in rows})
    return [sorting(rows, folders=count)[0], *sorting(rows), *filing(rows)]


def report(data):
    rows = [[name, *scores(rows)] for name, rows in collections(data).items()]
    rows += [
        ["mean", *np.mean([row[1:] for row in rows], axis=0)],
        ["goal", 0.52, 0.48, None, 0.1, 0.75, 0.85],
    ]
    return table(
        (
            "Collection",
            "AMI, true count",
            "AMI, default",
            "Leaves",
            "Unsorted",
            "Filed",
            "Right of those",
        ),
        rows,
    )
