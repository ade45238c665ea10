"""Training on the thesis's largest shape, beside a bare SVD of the same matrix."""

import itertools
import string
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD

import shluk
from benchmarks import datasets
from benchmarks.measure import measured, timed
from benchmarks.tables import table
from shluk.research.train import joined_concepts
from shluk.stories.group.methods.basis import stacked
from shluk.stories.group.methods.term_space import term_spaces

LANGUAGES, TERMS, CONCEPTS, WORDS, TOPICS = ("cs", "de", "en", "fr", "it"), 22_000, 16_000, 200, 800


def synthetic_rows():
    """Half of a text's words follow Zipf's law, and half come from its concept's topic."""
    draw = np.random.default_rng(0)
    spellings = itertools.islice(itertools.product(string.ascii_lowercase, repeat=4), 30_000)
    vocabulary = np.array([f"q{''.join(letters)}x" for letters in spellings])
    topics = draw.integers(len(vocabulary), size=(TOPICS, 150))
    for concept in range(CONCEPTS):
        for lang in LANGUAGES:
            common = (len(vocabulary) ** draw.random(WORDS // 2)).astype(int) - 1
            words = vocabulary[np.r_[common, draw.choice(topics[concept % TOPICS], WORDS // 2)]]
            yield {"concept": str(concept), "lang": lang, "text": " ".join(words.tolist())}


def report(data):
    with tempfile.TemporaryDirectory() as scratch:
        corpus, settings = (
            datasets.write_rows(Path(scratch) / "corpus.jsonl", synthetic_rows()),
            shluk.Settings(),
        )
        matrix = stacked(term_spaces(joined_concepts([str(corpus)], settings, 2), settings.text))
        assert matrix.shape == (CONCEPTS, len(LANGUAGES) * TERMS)
        bare = timed(lambda: TruncatedSVD(500, random_state=0).fit(matrix))
        rows = [("scikit-learn's bare `TruncatedSVD`", f"{bare:.0f} s", "1.00", None)]
        for method in ("lsa", "kmeans"):
            cost = measured(
                sys.executable,
                "-m",
                "shluk",
                "train",
                corpus,
                "--method",
                method,
                "--out",
                Path(scratch) / "model",
            )
            rows.append(
                (
                    f"`shluk train --method {method}`, from text to file",
                    f"{cost.seconds:.0f} s",
                    f"{cost.seconds / bare:.2f}",
                    f"{cost.megabytes} MB",
                )
            )
    return table(("Run", "Time", "Ratio", "Peak memory"), rows)
