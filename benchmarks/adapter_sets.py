"""Write the sets of texts that the adapter learns from. In each, texts of one `story` belong together.

python -m benchmarks.adapter_sets DATA OUT.jsonl.gz
"""

import sys
from pathlib import Path

from benchmarks import datasets
from benchmarks.story_quality import stories

TERM_LANGUAGES = ("cs", "de", "en", "fr", "it", "pl")


def unlabelled_runs(data):
    """The headlines of a few days at a time, well away from the windows that are scored."""
    day_of = datasets.day_of
    sources = [([r for r in datasets.stream(data) if day_of(r) not in datasets.SCORING_DAYS], 2)]
    italian = [r for r in datasets.more(data, "headlines_2023") if day_of(r) < "2023-05-12"]
    czech = [r for r in datasets.more(data, "czech_2021") if day_of(r) > "2021-07"]
    sources += [(italian, 3), (czech, 31)]
    for rows, days_in_run in sources:
        days = sorted(set(map(day_of, rows)))
        for start in range(0, len(days), days_in_run):
            yield [row for row in rows if day_of(row) in days[start : start + days_in_run]]


def terms(data):
    """EuroVoc's subjects, each in several languages."""
    path = data / "news/eurovoc/eurovoc_labels.jsonl.gz"
    return [
        {"title": row["labels"][lang], "text": "", "story": row["id"]}
        for row in datasets.read_rows(path)
        for lang in TERM_LANGUAGES
        if lang in row["labels"]
    ]


def sets(data):
    for name in datasets.fitting_windows(data):
        yield "labelled", name, datasets.labelled_window(data, name)
    for rows in unlabelled_runs(data):
        found = stories(rows)
        yield "grouped", "", [{**row, "story": found[row["id"]]} for row in rows]
    yield "translated", "", datasets.part(datasets.translations(data, "wmt_newstest"), "adapter")
    if (data / "news/eurovoc").is_dir():
        yield "terms", "", terms(data)
    else:
        print("There is no news/eurovoc, so the adapter learns no terms.")


def as_stored(kind, name, rows):
    texts = [[row["title"], row["text"], row["story"], datasets.day_of(row)] for row in rows]
    return {"kind": kind, "name": name, "texts": texts}


if __name__ == "__main__":
    data, out = map(Path, sys.argv[1:])
    datasets.write_rows(out, [as_stored(*found) for found in sets(data)])
