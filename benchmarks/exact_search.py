"""Whether a search for a name brings every report of it and nothing else, on a week of headlines.

The truth is a regular expression for each query, which a model wrote.
"""

import re
import tempfile
from pathlib import Path

import shluk
from benchmarks import datasets
from benchmarks.search_quality import LANGUAGES, read_table
from benchmarks.tables import table
from shluk.text.spelling import fold

ALL = 10**6
WEEK = ("2024-10-21", "2024-10-27")
QUOTED = {
    '"Uber"': r"Ubers?",
    '"Über"': r"Über",
    '"Meta"': r"Metas?",
    '"Tim"': r"Tims?",
    '"Disney+"': r"Disney\+",
    '"Canal+"': r"Canal\+",
    '"Apple"': r"Apples?",
    '"Shell"': r"Shells?",
    '"Total"': r"Totals?",
    '"AT&T"': r"AT ?& ?T",
    '"SUV"': r"SUVs?",
    '"Nato"': r"Natos?",
}
NAMES = {
    "Selenskyj": r"[SZ]e[lł]ensk\w+",
    "Zelenskyj": r"[SZ]e[lł]ensk\w+",
    "Poutine": r"Putin(?:s|a|em|owi|ie)?|Poutine",
    "Netanjahu": r"N[eé]tan[yj]aho?us?",
    "Hisbollah": r"H[ie][sz]boll?ah(?:u|em|owi)?",
    "Kiew": r"Kie[vw]s?|Kyiv|Kyjiw|Kij[óo]w(?:a|ie|em)?",
    "Kursk": r"Ko?ursk[au]?",
    "Houthi": r"Ho?uthis?",
    "Aliyev": r"Ali[yj]?e[vw]",
    "Kharkiv": r"Kharkiv|Charkiw|Chark[óo]w(?:a|ie|em)?",
    "Beirut": r"Beirut\w?|Beyrouth|Bejru(?:t|tu|cie)",
    "Scholz": r"Scholz(?:a|em|owi)?",
    "Harris": r"Harris",
    "Macron": r"Macron(?:s|a|em|owi)?",
}


def exactness(library, rows, queries):
    """Of all these queries' hits, the share that is right, and of the right articles, the share found."""
    found, right = set(), set()
    for query, pattern in queries.items():
        name = re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")
        right |= {
            (query, row["id"]) for row in rows if name.search(f"{row['title']} {row['text']}")
        }
        found |= {(query, hit.article.id) for hit in library.search(query, limit=ALL, words=True)}
    return len(queries), len(found & right) / len(found), len(found & right) / len(right)


def without_accents(library):
    """Likewise, with the hits of the accented query as the truth."""
    typed = {query[lang] for query in read_table("search-queries.tsv") for lang in LANGUAGES}
    accented = [query for query in typed if not query.isascii()]

    def hits(spelled):
        return {
            (q, hit.article.id) for q in accented for hit in library.search(spelled(q), limit=ALL)
        }

    found, right = hits(fold), hits(str)
    return len(accented), len(found & right) / len(found), len(found & right) / len(right)


def report(data):
    rows = [row for row in datasets.stream(data) if WEEK[0] <= datasets.day_of(row) <= WEEK[1]]
    with tempfile.TemporaryDirectory() as scratch, shluk.Library(f"{scratch}/week.db") as library:
        library.add(datasets.write_rows(Path(scratch) / "week.jsonl", rows))
        figures = [
            ("A quoted name", *exactness(library, rows, QUOTED)),
            ("A name in all its spellings", *exactness(library, rows, NAMES)),
            ("Words typed without their accents", *without_accents(library)),
        ]
    return table(("Query", "Queries", "Hits that are right", "Right articles found"), figures)
