"""The data sets as lists of rows, and the one place that says which part is for what.

Standard library only, because the peers' environment imports it too.
"""

import gzip
import json
import re
import zlib
from functools import cache
from pathlib import Path

# The model and revision that shluk itself downloads.
ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
REVISION = "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
LABELS = Path(__file__).parent / "labels"
# The linker must learn from vectors of texts that the adapter has never seen.
ADAPTER_WINDOWS = ("10-20", "10-25", "10-27", "11-03", "11-05", "11-07", "11-15")
LINKER_WINDOWS = (
    "10-14",
    "10-16",
    "10-19",
    "10-22",
    "11-01",
    "11-09",
    "11-11",
    "11-14",
    "11-17",
    "11-21",
)
_WMT_USES = ("adapter", "test", "linker", "test")


def _opened(path, mode):
    return (gzip.open if str(path).endswith(".gz") else open)(path, mode, encoding="utf-8")


def read_rows(path):
    with _opened(path, "rt") as file:
        return [json.loads(line) for line in file]


def write_rows(path, rows):
    with _opened(path, "wt") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def content(row):
    return f"{row['title']}\n{row['text']}".strip()


@cache
def stream(data):
    return sorted(read_rows(data / "news/stream/headlines.jsonl.gz"), key=lambda row: row["date"])


def test_windows(data):
    """The four scoring windows. Nothing is fitted to them."""
    return [read_rows(path) for path in sorted((data / "news/windows").glob("*.jsonl"))]


def own_window(data, name):
    """One of this project's model-labelled windows. Each line of its file is a story's ids."""
    lines = (LABELS / f"2024-{name}.txt").read_text().splitlines()
    story = {id_: f"{name}/{n}" for n, line in enumerate(lines) for id_ in line.split()}
    return [{**row, "story": story[row["id"]]} for row in stream(data) if row["id"] in story]


def at_full_density(data, window):
    """A window among all the stream's items of its days, which have no label."""
    days, labelled = {row["date"][:10] for row in window}, {row["id"]: row for row in window}
    return [labelled.get(row["id"], row) for row in stream(data) if row["date"][:10] in days]


def translations(data, name, short=True):
    """WMT or NTREX with each concept as a story, cut to title and first sentence if `short`."""
    return [
        {
            "id": f"{row['concept']}/{row['lang']}",
            "lang": row["lang"],
            "title": row["title"],
            "text": re.split(r"(?<=[.!?])\s|\n", row["text"])[0] if short else row["text"],
            "story": row["concept"],
            "use": _WMT_USES[zlib.crc32(row["concept"].encode()) % 4],
        }
        for row in read_rows(data / f"news/aligned/{name}.jsonl.gz")
    ]


def ecb(data):
    """ECB+ without what gives the answer away. Even topics are for fitting, odd ones for testing."""
    return [
        {
            "id": row["id"],
            "lang": "en",
            "title": "",
            "text": f"{row['title']} {row['text']}".strip(),
            "story": row["story"],
            "use": "test" if int(row["story"].split("-")[0]) % 2 else "linker",
        }
        for row in read_rows(data / "news/labelled/ecbplus_en.jsonl")
    ]


def part(rows, use):
    return [row for row in rows if row["use"] == use]


def unlabelled(rows):
    return [{key: row[key] for key in row if key not in ("story", "folder", "use")} for row in rows]
