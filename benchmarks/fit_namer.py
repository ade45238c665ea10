"""Fit the models that choose an affair's name among the spans of its headlines.

python -m benchmarks.fit_namer DATA
"""

import json
import random
import sys
import zlib
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import datasets, fortnights, news_days
from shluk.arrays import count_matrix
from shluk.stories.describe import affair_names, phrases
from shluk.stories.group.linker.network import Examples, fit_ensemble
from shluk.stories.group.models import Model, save_model
from shluk.stories.records import Article
from shluk.text.words import function_words

LABELS = datasets.LABELS / "affair-names.jsonl"
LABEL_WORDS = range(2, 6)
PENALTY = 0.5


def article_of(row):
    return Article(row["id"], row["title"], lang=row["lang"], source=row["source"])


def digest(spelling):
    """The labels know a phrase by this, so that they hold none of the publishers' text."""
    return f"{zlib.crc32(spelling.lower().encode()):08x}"


def label_examples(data):
    """What editors put before a colon, against other spans of their headlines."""
    draw, found = random.Random(0), {}
    for day, rows in sorted(news_days.rows_by_day(data).items()):
        for row in [] if fortnights.is_held_out(day) else rows:
            lang, headline = row["lang"], article_of(row).headline
            label, colon, _ = headline.partition(":")
            if colon and len(label.split()) in LABEL_WORDS and not phrases.CLAUSE.search(label):
                found[label.strip(), lang] = True
            words = max(phrases.CLAUSE.split(headline), key=len).split()
            length = draw.choice(LABEL_WORDS)
            if len(words) > length:
                span = words[draw.randrange(len(words) - length + 1) :][:length]
                if function_words(lang).isdisjoint([span[0].lower(), span[-1].lower()]):
                    found.setdefault((" ".join(span), lang), False)
    return list(found), list(found.values())


def wording_weights(spans, answers):
    buckets = (phrases.wording_buckets(*span) for span in spans)
    table = count_matrix(buckets, range(2**phrases.HASH_BITS))[0]
    model = LogisticRegression(C=0.2, fit_intercept=False, solver="liblinear", random_state=0)
    return (np.round(model.fit(table, answers).coef_[0] * 32) / 32).astype(np.float16)


def judged(data):
    """For each labelled affair and language: its fortnight and language, the phrases, and their marks."""
    by_id = {row["id"]: row for rows in news_days.rows_by_day(data).values() for row in rows}
    for affair in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        headlines = phrases.Headlines([article_of(by_id[id_]) for id_ in affair["ids"].split()])
        for lang, marks in affair["marks"].items():
            found = headlines.phrases(lang)
            shown = {one: found[one] for one in found if digest(one) in marks}
            if shown:
                yield affair["fortnight"], lang, shown, [marks[digest(one)] for one in shown]


def name_wording(cases):
    spans = [(spelling, lang) for _, lang, shown, _ in cases for spelling in shown]
    return wording_weights(spans, [mark == 1 for *_, marks in cases for mark in marks])


def fitted(cases, label_weights):
    """The network must see what the words' weights say of names that they were not fitted to."""
    examples = []
    for fortnight in sorted({case[0] for case in cases}):
        others = name_wording([case for case in cases if case[0] != fortnight])
        weights = dict(zip(affair_names.WORDINGS, (label_weights, others), strict=True))
        examples += [
            Examples(
                affair_names.table_of(shown, lang, weights), np.array(marks), np.ones(len(marks))
            )
            for own, lang, shown, marks in cases
            if own == fortnight
        ]
    network = fit_ensemble(Examples.joined(examples), start=None, penalty=PENALTY)
    wordings = zip(affair_names.WORDINGS, (label_weights, name_wording(cases)), strict=True)
    return dict(wordings) | network.arrays("names")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    arrays = fitted(list(judged(data)), wording_weights(*label_examples(data)))
    save_model(Model("namer", {}, arrays), affair_names.SHIPPED_NAMER)
