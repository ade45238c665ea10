"""Precision at ten of short queries in five languages, on a week of headlines.

python -m benchmarks.search_quality DATA prints the hits that have no label yet.
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np

import shluk
from benchmarks import datasets
from benchmarks.tables import table

LANGUAGES = ("en", "cs", "de", "fr", "it")
WEEK = ("2024-11-11", "2024-11-17")
DEPTH = 10


def read_table(name):
    with (datasets.LABELS / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def best_hits(rows, langs):
    """By language and topic, the first articles that a library of these rows finds."""
    with tempfile.TemporaryDirectory() as scratch, shluk.Library(f"{scratch}/week.db") as library:
        library.add(datasets.write_rows(Path(scratch) / "week.jsonl", rows))
        return {
            (lang, query["topic"]): [
                hit.article for hit in library.search(query[lang], limit=DEPTH)
            ]
            for query in read_table("search-queries.tsv")
            for lang in langs
        }


def week(data):
    return [row for row in datasets.stream(data) if WEEK[0] <= datasets.day_of(row) <= WEEK[1]]


def runs(data):
    """The hits in the whole week, and in the week without the articles in the query's language."""
    rows = week(data)
    whole, without = best_hits(rows, LANGUAGES), {}
    for lang in set(LANGUAGES) & {row["lang"] for row in rows}:
        without |= best_hits([row for row in rows if row["lang"] != lang], [lang])
    return whole, whole | without


def labels():
    return {(row["topic"], row["id"]): row["fits"] == "1" for row in read_table("search-hits.tsv")}


def precisions(hits):
    """By language. A missing or unlabelled hit counts as wrong."""
    fits = labels()
    return [
        np.mean(
            [
                sum(fits.get((topic, article.id), False) for article in found) / DEPTH
                for (asked_in, topic), found in hits.items()
                if asked_in == lang
            ]
        )
        for lang in LANGUAGES
    ]


def report(data):
    whole, without = runs(data)
    rows = [
        ("The whole week", *precisions(whole)),
        ("Without the query's language", *precisions(without)),
    ]
    return table(("Library", *LANGUAGES), rows)


if __name__ == "__main__":
    known = labels()
    pool = {
        (topic, article.id): article
        for hits in runs(Path(sys.argv[1]))
        for (_, topic), found in hits.items()
        for article in found
    }
    for key in sorted(pool.keys() - known.keys()):
        print(*key, " ".join(f"{pool[key].title} // {pool[key].text[:200]}".split()), sep="\t")
