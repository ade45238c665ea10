"""The packaged topics that folders are named after."""

import csv
from dataclasses import dataclass
from functools import cache

import numpy as np

from shluk.arrays import Array
from shluk.bookmarks.folders.phrases import PhraseKey, phrase_key
from shluk.paths import PACKAGED


@dataclass(frozen=True)
class Topics:
    """The packaged topics for one language, with an entry for each."""

    names: list[str]
    keys: list[PhraseKey]
    # The position of the broad topic that each belongs under. A broad one is its own parent.
    parents: Array
    # False where the vocabulary lacks the language, so that the names are English.
    translated: bool


def packaged_topics(lang: str) -> Topics:
    vocabulary = topic_vocabulary()
    translated = lang in vocabulary[0]
    english = [topic["en"] for topic in vocabulary]
    names = [topic[lang] for topic in vocabulary] if translated else english
    return Topics(
        names=names,
        keys=[phrase_key(name, lang) for name in names],
        parents=np.array([english.index(topic["parent"]) for topic in vocabulary]),
        translated=translated,
    )


def topic_descriptions() -> list[str]:
    """What the encoder reads of each topic."""
    return [f"{topic['en']}: {topic['hints']}" for topic in topic_vocabulary()]


@cache
def topic_vocabulary() -> list[dict[str, str]]:
    """The packaged folder names: a row for each topic, its name by language, `parent` and `hints`."""
    with (PACKAGED / "topics.tsv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
