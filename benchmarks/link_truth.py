"""Whether the name of a link's folder is true of that link, when links are sorted by title and address alone.

python -m benchmarks.link_truth DATA SHEET lists the sampled links that have no verdict yet, for a blind
judge. The verdicts go into labels/bookmarks/verdicts.tsv, after the key and the folder.
"""

import random
import sys
from pathlib import Path

import numpy as np

import shluk
from benchmarks import bookmark_quality, bookmark_sets
from benchmarks.fit_topics import lines_of
from benchmarks.tables import table
from shluk.bookmarks.records import is_unsorted
from shluk.bookmarks.write.wording import path_text

WHOLE = ("chuwu", "morgan", "nikita", "useful_websites")
# Each of them also gives a small collection of each of these sizes, from some of its top folders.
SIZES, TOP_FOLDERS = (50, 120, 300), 10
JUDGED_OF_WHOLE, JUDGED_OF_SMALL = 200, 40


def collections(data):
    """By name, the collections that make a row, and how many filed links of each are judged."""
    known = bookmark_quality.collections(data)
    found = {name: ([known[name]], JUDGED_OF_WHOLE) for name in WHOLE}
    for size in SIZES:
        found[f"{size} links of each"] = (
            [_part(known[name], size) for name in WHOLE],
            JUDGED_OF_SMALL,
        )
    return found


def _part(rows, size):
    draw = random.Random(size)
    tops = sorted({bookmark_quality.path_of(row)[0] for row in rows})
    chosen = draw.sample(tops, min(len(tops), TOP_FOLDERS + size // 30))
    within = [row for row in rows if bookmark_quality.path_of(row)[0] in chosen]
    return draw.sample(within, min(size, len(within)))


def sampled(rows, count):
    """The share that is filed, and some of those links, each as its row, its folder and its score."""
    bookmarks = map(bookmark_quality.bookmark, bookmark_sets.bare(rows))
    links = shluk.sort_bookmarks(bookmarks, offline=True, lang="en").links
    filed = [
        (row, path_text(link.folder), link.score)
        for row, link in zip(rows, links, strict=True)
        if not is_unsorted(link.folder)
    ]
    filed.sort(key=lambda case: bookmark_sets.key_of(case[0]))
    return len(filed) / len(rows), filed[:count]


def verdicts():
    return {(key, folder): int(mark) for key, folder, mark in lines_of("verdicts.tsv")}


def report(data):
    known, rows = verdicts(), []
    for name, (parts, count) in collections(data).items():
        shares, samples = zip(*(sampled(part, count) for part in parts), strict=True)
        cases = [(bookmark_sets.key_of(row), *rest) for sample in samples for row, *rest in sample]
        judged = [
            (known[key, folder], score) for key, folder, score in cases if (key, folder) in known
        ]
        rows.append(
            [name, np.mean(shares), *np.mean(judged, axis=0), f"{len(judged)} of {len(cases)}"]
        )
    rows.append(["**mean**", *np.mean([row[1:4] for row in rows], axis=0), ""])
    return table(("Collection", "Filed", "Name is true", "Mean score", "Judged"), rows)


def write_sheet(data, sheet):
    known, lines = verdicts(), set()
    for parts, count in collections(data).values():
        for row, folder, _ in (case for part in parts for case in sampled(part, count)[1]):
            if (key := bookmark_sets.key_of(row), folder) not in known:
                page = " ".join(
                    f"{row['title'][:100]} <{row['url'][:90]}> {row['text'][:140]}".split()
                )
                lines.add(f"{key}\t{folder}\t{page}\n")
    sheet.write_text("".join(sorted(lines)), encoding="utf-8")


if __name__ == "__main__":
    write_sheet(Path(sys.argv[1]), Path(sys.argv[2]))
