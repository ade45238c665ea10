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
# The model-labelled windows that weights are fitted to. Those of 2021 have Czech, and those of 2023
# Italian, mostly without leads.
FITTING_WINDOWS = (
    "2021-06-13",
    "2023-03-23",
    "2023-04-04",
    *(f"2024-10-{day}" for day in ("14", "16", "19", "20", "22", "25", "27")),
    *(f"2024-11-{day}" for day in ("01", "03", "05", "07", "09", "11", "14", "15", "17", "21")),
)
# The linker must learn from vectors of texts that the adapter has never seen. So each fold of the
# windows is encoded by a stand-in: an adapter that was trained without the fold's days.
FOLDS = tuple(FITTING_WINDOWS[start::3] for start in range(3))
STAND_INS = tuple(Path(__file__).parent / f"adapters/without-{n}.npz" for n in range(len(FOLDS)))
# Nothing is fitted to these days, which are those of the scoring windows.
SCORING_DAYS = frozenset(
    [f"2024-10-{day}" for day in (17, 18, 23, 24)] + [f"2024-11-{day}" for day in (12, 13, 19, 20)]
)
SCORING_WINDOWS = tuple(sorted(SCORING_DAYS)[::2])
ITALIAN_WINDOW, CZECH_WINDOW = "2023-05-17", "2021-06-17"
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
    return [labelled_window(data, name) for name in SCORING_WINDOWS]


def fitting_windows(data):
    """The names of those whose headlines are at hand."""
    missing = [name for name in FITTING_WINDOWS if not _source(data, name)]
    if missing:
        print(f"The fit goes without the windows {', '.join(missing)}.")
    return tuple(name for name in FITTING_WINDOWS if name not in missing)


def labelled_window(data, name):
    """One of this project's model-labelled windows, in the format of docs/labelling.md."""
    lines = (LABELS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    story_of = {id_: f"{name}/{n}" for n, line in enumerate(lines) for id_ in line.split()}
    affair_of = {}
    for line in (LABELS / f"affairs/{name}.txt").read_text(encoding="utf-8").splitlines():
        affair, _, ids = line.partition("\t")
        affair_of |= {story_of[id_]: f"{name}/{affair}" for id_ in ids.split()}
    rows = {row["id"]: row for row in _source(data, name) if row["id"] in story_of}
    return [
        {**row, "story": story_of[id_], "affair": affair_of.get(story_of[id_], story_of[id_])}
        for id_, row in rows.items()
    ]


def _source(data, window):
    """The headlines from which a window was sampled."""
    if window.startswith("2024"):
        return stream(data)
    names = ["headlines_2023"] if window.startswith("2023") else ["czech_2021", "current_events"]
    return [row for name in names for row in more(data, name)]


@cache
def more(data, name):
    """Not all of these sets can be assembled from their sources, so a missing one is empty."""
    path = data / f"news/more/{name}.jsonl.gz"
    if not path.is_file():
        print(f"There is no {path}, so its rows are left out.")
        return []
    return read_rows(path)


def at_full_density(data, window):
    """A window of the stream among all the items of its days, which have no label."""
    days, labelled = set(map(day_of, window)), {row["id"]: row for row in window}
    return [labelled.get(row["id"], row) for row in stream(data) if day_of(row) in days]


def day_of(row):
    return (row.get("date") or "")[:10]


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
    return [
        {key: row[key] for key in row if key not in ("story", "affair", "folder", "use")}
        for row in rows
    ]
