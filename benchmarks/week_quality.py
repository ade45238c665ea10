"""Affairs and stories over a fortnight, day by day and in one run, and look-alikes in tiny inputs."""

import tempfile
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np

import shluk
from benchmarks import datasets, fortnights, look_alikes
from benchmarks.story_quality import result_for, stories
from benchmarks.tables import table
from shluk.buckets import by_key

LEAST_AFFAIR, LARGEST = 15, 20
LEAST_STORY, CHAIN_DAYS = 10, 6


def day_by_day(rows):
    """A library's result after each day has been added, and how many articles kept their affair's id."""
    kept, before = [], {}
    with tempfile.TemporaryDirectory() as scratch, shluk.Library(Path(scratch) / "l.db") as library:
        for day, of_day in sorted(by_key((datasets.day_of(row), row) for row in rows).items()):
            path = Path(scratch) / f"{day}.jsonl"
            library.add(datasets.write_rows(path, datasets.unlabelled(of_day)))
            result = library.stories()
            now = {id_: one.id for one in result.affairs for id_ in ids_in(one)}
            kept += [now[id_] == affair for id_, affair in before.items()]
            before = {id_: one.id for one in result.affairs[:LARGEST] for id_ in ids_in(one)}
    return result, np.mean(kept)


def ids_in(affair):
    return {member.article.guid for story in affair.stories for member in story.members}


def affair_scores(result, gold):
    """Precision, recall and F1 of the best match of each large gold affair, and the largest ones' strays."""
    found = sorted(map(ids_in, result.affairs), key=len, reverse=True)
    number_of = {id_: number for number, ids in enumerate(found) for id_ in ids}
    matches = []
    for ids in (ids for ids in gold if len(ids) >= LEAST_AFFAIR):
        shared = Counter(number_of[id_] for id_ in ids if id_ in number_of)
        scores = [
            (2 * count / (len(ids) + len(found[n])), count / len(found[n]), count / len(ids))
            for n, count in shared.items()
        ]
        matches.append(max(scores))
    f1, precision, recall = np.mean(matches, axis=0)
    strays = [
        1 - max(len(ids.intersection(one)) for one in gold) / len(ids) for ids in found[:LARGEST]
    ]
    return precision, recall, f1, np.mean(strays)


def chains(result):
    """The share of large stories that have articles on many days."""
    large = (story for story in result.stories if story.size >= LEAST_STORY)
    return np.mean(
        [len({m.article.date.date() for m in one.members}) >= CHAIN_DAYS for one in large]
    )


def fortnight_rows(data, name):
    rows, gold = fortnights.rows_of(data, name), list(fortnights.affairs(data, name).values())
    by_day, kept = day_by_day(rows)
    for way, result, ids in (("Day by day", by_day, kept), ("In one run", result_for(rows), None)):
        yield way, *affair_scores(result, gold), chains(result), ids


def look_alike_scores(name):
    """Pairwise precision, recall and F1, with each set as an input of its own."""
    counts = Counter()
    for rows in look_alikes.written(name):
        found = stories(rows)
        counts.update(
            (found[one["id"]] == found[other["id"]], one["story"] == other["story"])
            for one, other in combinations(rows, 2)
        )
    right, joined, parted = counts[True, True], counts[True, False], counts[False, True]
    return (
        right / (right + joined),
        right / (right + parted),
        2 * right / (2 * right + joined + parted),
    )


def report(data):
    weeks = fortnight_rows(data, fortnights.MAY)
    headings = ("Precision", "Recall", "F1")
    alike = [(title, *look_alike_scores(name)) for name, title in look_alikes.SCORED.items()]
    return "\n".join(
        [
            table(("Fortnight", *headings, "Strays", "Chains", "Ids kept"), weeks),
            table(("Look-alikes", *headings), alike),
        ]
    )
