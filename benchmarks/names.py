"""Folder names, for a blind judge.

python -m benchmarks.names DATA SHEET writes a sheet to judge, and its key to labels/names.csv.
A judge's marks go into that file's `mark` column: 2 good, 1 passable, 0 bad.
"""

import csv
import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import shluk
from benchmarks import bookmark_quality, datasets
from benchmarks.measure import peer_run
from benchmarks.tables import table
from shluk.bookmarks.records import UNSORTED

KEY = datasets.LABELS / "names.csv"
# For each collection, so many of each tool's folders are judged, by so many of their links.
FOLDERS, SHOWN = {"shluk": 26, "BERTopic": 6}, 10


def shluk_names(rows):
    links = shluk.sort_bookmarks(
        map(bookmark_quality.bookmark, rows), offline=True, lang="en"
    ).links
    return ["" if link.folder == UNSORTED else " › ".join(link.folder) for link in links]


def bertopic_names(rows):
    return [name.replace("_", " ").capitalize() for name in peer_run("bertopic_names", rows)[1]]


def write_sheet(data, sheet):
    draw, cases = random.Random(0), []
    collections = bookmark_quality.collections(data)
    for rows in (
        rows for name, rows in collections.items() if name not in bookmark_quality.TUNED_ON
    ):
        for tool, names in (("shluk", shluk_names(rows)), ("BERTopic", bertopic_names(rows))):
            folders = defaultdict(list)
            for name, row in zip(names, rows, strict=True):
                folders[name].append(" ".join(datasets.content(row).split())[:140])
            named = sorted(set(folders) - {""})
            cases += [
                (tool, name, draw.sample(folders[name], min(SHOWN, len(folders[name]))))
                for name in draw.sample(named, min(FOLDERS[tool], len(named)))
            ]
    draw.shuffle(cases)
    sheet.write_text(
        "".join(
            f"\n#{n} {name}\n" + "".join(f"- {text}\n" for text in texts)
            for n, (_, name, texts) in enumerate(cases)
        )
    )
    with KEY.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(
            [
                ("number", "tool", "name", "mark"),
                *((n, tool, name, "") for n, (tool, name, _) in enumerate(cases)),
            ]
        )


def report(data):
    marks = defaultdict(list)
    for row in csv.DictReader(KEY.read_text().splitlines()):
        marks[row["tool"]].append(int(row["mark"]))
    rows = [
        (tool, len(given), *(f"{np.mean(np.equal(given, mark)):.0%}" for mark in (2, 1, 0)))
        for tool, given in sorted(marks.items(), reverse=True)
    ]
    return table(("Names by", "Folders", "Good", "Passable", "Bad"), rows)


if __name__ == "__main__":
    write_sheet(Path(sys.argv[1]), Path(sys.argv[2]))
