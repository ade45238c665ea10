"""Reports that share a wording but not an event: written ones, and real stories with names swapped."""

import random
import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import numpy as np

from benchmarks import datasets
from shluk.buckets import by_key
from shluk.text.proper import name_chances, shared_key

FOLDER = datasets.LABELS / "look-alikes"
FITTING = ("a", "b", "c", "d")
SCORED = {"named": "Each report names its event", "hard": "Some take local knowledge"}
START = datetime(2024, 6, 3, tzinfo=UTC)
SURE_NAME = 0.8
# A story is about the names that this share of its reports have.
MAIN_NAME_SHARE = 0.5
# A name is swapped for one of so many that the encoder finds most like it.
SIMILAR_NAMES = 25
MOST_HOURS_APART = 12
NEW_FIGURES_CHANCE = 0.5


def written(name):
    """The model-written sets of one file, each a list of rows."""
    rows = []
    for number, line in enumerate((FOLDER / f"{name}.tsv").read_text("utf-8").splitlines()):
        set_, event, lang, hour, title, text = line.split("\t")
        date = (START + timedelta(hours=int(hour), minutes=number % 60)).isoformat()
        row = {"id": f"{name}{number}", "lang": lang, "title": title, "text": text, "date": date}
        rows.append(
            (set_, {**row, "source": f"Paper {number % 7}", "story": f"{name}{set_}{event}"})
        )
    return list(by_key(rows).values())


def with_twins(rows, encoder, share):
    """The rows, and for that share of their stories a twin that happened to someone else."""
    draw = random.Random(0)
    names = {row["id"]: _names_in(row) for row in rows}
    replacements = _similar_names(names.values(), encoder)
    twins = []
    for story, reports in by_key((row["story"], row) for row in rows).items():
        counts = Counter(key for row in reports for key in sorted(set(names[row["id"]].values())))
        main = [key for key, count in counts.items() if count > MAIN_NAME_SHARE * len(reports)]
        if not main or draw.random() > share:
            continue
        swaps = {
            key: draw.choice([n for n in replacements[key] if n[0] not in counts])[1]
            for key in main
        }
        later = timedelta(hours=draw.uniform(-MOST_HOURS_APART, MOST_HOURS_APART))
        added = draw.randint(1, 9) if draw.random() < NEW_FIGURES_CHANCE else 0
        for row in reports:
            words = {word: swaps[key] for word, key in names[row["id"]].items() if key in swaps}
            if _swapped(row["title"], words, 0) != row["title"]:
                texts = {key: _swapped(row[key], words, added) for key in ("title", "text")}
                date = (datetime.fromisoformat(row["date"]) + later).isoformat()
                ids = {"id": f"{row['id']}'", "story": f"{story}'", "url": ""}
                twins.append({**row, **texts, **ids, "date": date})
    return rows + twins


def _names_in(row):
    """By its spelling, each name's key."""
    found = (pair for key in ("title", "text") for pair in name_chances(row[key], row["lang"]))
    return {word: shared_key(word, row["lang"]) for word, chance in found if chance > SURE_NAME}


def _similar_names(names_by_row, encoder):
    """By a name's key, the keys and spellings of others of its kind."""
    spellings = {key: word for names in names_by_row for word, key in names.items()}
    listed, vectors = list(spellings.items()), encoder.encode(list(spellings.values()))
    vectors = vectors.astype(np.float32) - vectors.mean(axis=0)
    nearest = np.argsort(-vectors @ vectors.T, axis=1)[:, :SIMILAR_NAMES]
    return {key: [listed[n] for n in near] for key, near in zip(spellings, nearest, strict=True)}


def _swapped(text, words, added):
    text = re.sub(r"[^\W\d_][^\W_]+", lambda word: words.get(word[0], word[0]), text)
    return re.sub(r"\b\d{1,3}\b", lambda figure: str(int(figure[0]) + added), text)
