"""Affairs, real Italian and Czech, and whether what shluk claims of a story is true."""

from collections import Counter, defaultdict

import numpy as np

from benchmarks import datasets
from benchmarks.story_quality import HEADINGS, result_for, scored, stories
from benchmarks.tables import table

LEAST_STORY = 3
ELECTION_DAY = "2024-11-06"


def level_scores(rows):
    """The three measures for stories, and then for affairs."""
    found = {m.article.id: story for story in result_for(rows).stories for m in story.members}
    by_affair = [{**row, "story": row["affair"]} for row in rows]
    return (
        scored(rows, {id_: story.id for id_, story in found.items()}),
        scored(by_affair, {id_: story.affair for id_, story in found.items()}),
    )


def silence(windows):
    """The share of the claims of silence that are false, and of true silences that are claimed."""
    counts = Counter()
    for rows in windows:
        gold, langs = {row["id"]: row["story"] for row in rows}, defaultdict(set)
        for row in rows:
            langs[row["story"]].add(row["lang"])
        for story in result_for(rows).stories:
            if story.size >= LEAST_STORY:
                meant = Counter(gold[m.article.id] for m in story.members).most_common(1)[0][0]
                for lang in (*story.languages.silent, *story.languages.elsewhere):
                    counts[lang in story.languages.silent, lang not in langs[meant]] += 1
    right, wrong, withheld = counts[True, True], counts[True, False], counts[False, True]
    return wrong / (right + wrong), right / (right + withheld)


def election(data):
    """The leading affair of the day after the US election, and its share of the candidates' headlines."""
    rows = [row for row in datasets.stream(data) if datasets.day_of(row) == ELECTION_DAY]
    named = {row["id"] for row in rows if "Trump" in row["title"] or "Harris" in row["title"]}
    leading = result_for(rows).affairs[0]
    held = {member.article.id for story in leading.stories for member in story.members}
    return leading, len(named & held) / len(named)


def all_sides(data):
    """B-cubed. A story's rows share one time, so only the day is kept."""
    rows = [{**row, "date": row["date"][:10]} for row in datasets.more(data, "allsides_2021")]
    return scored(rows, stories(rows))[0]


def report(data):
    windows = datasets.test_windows(data)
    sets = {
        "Four windows": windows,
        "With Italian, mostly without leads": [
            datasets.labelled_window(data, datasets.ITALIAN_WINDOW)
        ],
        "Czech, with some English": [datasets.labelled_window(data, datasets.CZECH_WINDOW)],
    }
    levels = []
    for name, listed in sets.items():
        of_stories, of_affairs = np.mean([level_scores(rows) for rows in listed], axis=0)
        levels += [(name, "stories", *of_stories), (name, "affairs", *of_affairs)]
    false, kept = silence(windows)
    figures = {
        "Four windows: claims of silence that are false": false,
        "Four windows: true silences that are claimed": kept,
        "AllSides, by day: B-cubed F1": all_sides(data),
        "6 November 2024: Trump's and Harris's headlines in the leading affair": election(data)[1],
    }
    return "\n".join(
        [table(("Set", "Level", *HEADINGS), levels), table(("Measure", "shluk"), figures.items())]
    )
