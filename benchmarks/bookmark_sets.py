"""Collections of links to fit on. None of them is scored.

They are owners that a model has invented, mixtures of curated lists, and the collections that were always
tuned on.
"""

import hashlib
import random
from functools import cache

from benchmarks import bookmark_quality, datasets
from shluk.buckets import by_key

FOLDER = datasets.LABELS / "bookmarks"
# How many links each mixture has.
MIXTURES = (60, 90, 130, 200, 300, 300, 500, 800, 1200, 1600, 2000, 2400)
LINKS_FOR_A_LIST = 35
SCATTERED = (15, 20, 20, 30, 30, 40, 60, 100, 200, 600)


def key_of(row):
    return hashlib.sha256(row["url"].encode()).hexdigest()[:10]


@cache
def listed(data):
    rows = datasets.read_rows(data / "bookmarks/awesome_lists.jsonl.gz")
    return list({row["url"]: row for row in rows}.values())


def is_for_topics(row):
    """A quarter of the listed links may teach the topics, and so are in no mixture."""
    return int(key_of(row), 16) % 4 == 0


def bare(rows):
    """By title and address alone."""
    return [{**row, "text": ""} for row in rows]


def invented_owners():
    def row_of(line):
        url, title, folder = line.split("\t")
        return {"url": url, "title": title, "text": "", "folder": folder.split("/")}

    return {
        path.stem: list(map(row_of, path.read_text(encoding="utf-8").splitlines()))
        for path in sorted((FOLDER / "owners").glob("*.tsv"))
    }


def mixture(data, number):
    """Some lists of unequal size, whose headings are subfolders. Every other one has no notes."""
    draw, size = random.Random(number), MIXTURES[number]
    free = (row for row in listed(data) if not is_for_topics(row))
    lists = by_key((row["folder"][0], row) for row in free)
    names = draw.sample(sorted(lists), 6 + size // LINKS_FOR_A_LIST)
    weights = [rank**-0.7 for rank in range(1, len(names) + 1)]
    rows = []
    for name, weight in zip(names, weights, strict=True):
        headings = list(by_key((tuple(row["folder"]), row) for row in lists[name]).values())
        draw.shuffle(headings)
        wanted = round(size * weight / sum(weights))
        rows += [row for of_heading in headings for row in of_heading[:25]][:wanted]
    return rows if number % 2 else bare(rows)


def scattered(number):
    """Links of all the invented owners, most of which have no company."""
    rows = {row["url"]: row for own in invented_owners().values() for row in own}
    return random.Random(number).sample(list(rows.values()), SCATTERED[number])


def fitting_collections(data):
    known = bookmark_quality.collections(data)
    return {
        **invented_owners(),
        **{f"mixture-{number}": mixture(data, number) for number in range(len(MIXTURES))},
        **{f"scattered-{number}": scattered(number) for number in range(len(SCATTERED))},
        **{name: known[name] for name in bookmark_quality.TUNED_ON},
        **{f"{name}-bare": bare(known[name]) for name in ("public_apis", "wikischools")},
    }
