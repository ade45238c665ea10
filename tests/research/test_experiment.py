"""Running a grid of methods."""

import csv
from pathlib import Path

from tests.samples import write


def test_an_experiment_reports_every_run(corpus, run):
    write(
        "grid.toml",
        """inputs = "corpus.jsonl"\nlanguages = ["en", "de"]\nmin_size = 2
        [models.lsa]\ncorpus = "corpus.jsonl"\ntext = { min_documents = 1 }
        [[runs]]\nmethods = ["random", { lsa = 1, ngrams = 1 }]\nstrategies = ["direct", "by-language"]""",
    )
    run("experiment", "grid.toml", "--out", "report.md")
    rows = list(csv.DictReader(Path("report.csv").read_text().splitlines()))
    assert [(row["method"], row["strategy"]) for row in rows] == [
        (m, s) for s in ("direct", "by-language") for m in ("random", "0.5 lsa + 0.5 ngrams")
    ]
    assert float(rows[0]["pairwise_f1"]) < 0.3 < 0.9 < float(rows[1]["pairwise_f1"]) and float(
        rows[1]["dunn"]
    ) > float(rows[0]["dunn"])
    assert all(
        "quake-crete" in Path(name).read_text() and "min_size" in Path(name).read_text()
        for name in ("report.md", "report.html")
    )
