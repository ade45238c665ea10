"""Running a grid of methods."""

import csv
from pathlib import Path

import shluk
from tests.samples import SAMPLE_NEWS, write


def test_an_experiment_reports_every_run(corpus, run):
    write(
        "grid.toml",
        """inputs = "corpus.jsonl"\nlanguages = ["en", "de"]\nmin_size = 2
        [models.lsa]\ncorpus = "corpus.jsonl"\ntext = { min_documents = 1 }
        [[runs]]\nmethods = ["random", { lsa = 1, ngrams = 1 }]\nstrategies = ["direct", "by-language"]""",
    )
    run("experiment", "grid.toml", "--out", "report.md")
    rows = list(csv.DictReader(Path("report.csv").read_text(encoding="utf-8").splitlines()))
    assert [(row["method"], row["strategy"]) for row in rows] == [
        ("random", "direct"),
        ("0.5 lsa + 0.5 ngrams", "direct"),
        ("random", "by-language"),
        ("0.5 lsa + 0.5 ngrams", "by-language"),
    ]
    chance, mixed = rows[:2]
    assert float(chance["pairwise_f1"]) < 0.3
    assert float(mixed["pairwise_f1"]) > 0.9
    assert float(mixed["dunn"]) > float(chance["dunn"])
    for name in ("report.md", "report.html"):
        report = Path(name).read_text(encoding="utf-8")
        assert "quake-crete" in report
        assert "min_size" in report


def test_inputs_of_one_name_each_keep_their_clusters():
    for folder in ("a", "b"):
        Path(folder).mkdir()
        write(f"{folder}/news.jsonl", SAMPLE_NEWS.read_bytes())
    grid = write("grid.toml", 'inputs = "*/news.jsonl"\n[[runs]]\nmethods = "ngrams"')
    assert list(map(Path, shluk.run_experiment(grid).rows[0].clusters)) == [
        Path("a/news.jsonl"),
        Path("b/news.jsonl"),
    ]
