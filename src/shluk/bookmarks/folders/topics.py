"""The packaged topics that folders are named after, and their vectors."""

import csv
import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy import sparse
from scipy.special import softmax

from shluk.arrays import Array, Sparse, averaging, unit_rows
from shluk.bookmarks.folders.sites import Bearing
from shluk.bookmarks.folders.texts import LinkText, topic_prompt
from shluk.paths import PACKAGED

VOCABULARY = PACKAGED / "topics.tsv"
# The default encoder's vectors of the topics, which would take a small job most of its time.
SHIPPED_VECTORS = PACKAGED / "topic_vectors.npz"
TOPIC_LANGUAGES = ("en", "cs", "de", "fr", "it", "es", "pl", "zh")
# Topics are compared by their hints, and by their names in these languages.
ENCODED_NAMES = ("en", "cs", "de", "zh")
PLAIN_TEMPERATURE = 0.05
# How much of a link's chances goes to the topic of its site.
SITE_SHARES = {Bearing.FRONT_PAGE: 0.6, Bearing.ONE_SUBJECT: 0.3, Bearing.ANY_SUBJECT: 0.03}


@dataclass(frozen=True)
class Encoding:
    fingerprint: str
    encode: Callable[[Sequence[str]], Array]


@dataclass(frozen=True)
class TopicSpace:
    # What all texts have in common to the encoder.
    centre: Array
    # A unit row for each topic, without that.
    rows: Array
    # From a centred row to each topic's score.
    weights: Array
    biases: Array

    def chances(self, texts: Sequence[LinkText], vectors: Array) -> Array:
        """Links by topics: the chance that a link is of just that topic, by its words and its site."""
        chances = softmax(self.centred(vectors) @ self.weights.T + self.biases, axis=1)
        for row, text in zip(chances, texts, strict=True):
            if share := SITE_SHARES.get(text.known.bearing):
                row *= 1 - share
                row[topic_numbers()[text.known.topic]] += share
        return chances

    def centred(self, vectors: Array) -> Array:
        return unit_rows(vectors.astype(np.float32) - self.centre)


def topic_space(encoding: Encoding) -> TopicSpace:
    with np.load(SHIPPED_VECTORS) as shipped:
        if shipped["source"] != vectors_source(encoding):
            return plain_space(topic_means(encoding))
        learned = {name: shipped[name].astype(np.float32) for name in ("weights", "biases")}
        return replace(plain_space(shipped["means"]), **learned)


def plain_space(means: Array) -> TopicSpace:
    """Without anything learned from examples, as for another encoder."""
    centre = means.mean(axis=0, dtype=np.float32)
    rows = unit_rows(means - centre)
    return TopicSpace(centre, rows, rows / PLAIN_TEMPERATURE, np.zeros(len(rows), dtype=np.float32))


def topic_means(encoding: Encoding) -> Array:
    """For each topic, the mean vector of its names and hints."""
    phrases = [
        (number, topic_prompt(phrase.strip()))
        for number, topic in enumerate(topic_vocabulary())
        for phrase in dict.fromkeys(
            [*map(topic.__getitem__, ENCODED_NAMES), *topic["hints"].split(",")]
        )
    ]
    numbers, texts = zip(*phrases, strict=True)
    return (averaging(np.array(numbers)) @ encoding.encode(texts).astype(np.float32)).astype(
        np.float16
    )


def vectors_source(encoding: Encoding) -> str:
    """It changes with the encoder and with the vocabulary."""
    return f"{encoding.fingerprint} {hashlib.sha256(repr(topic_vocabulary()).encode()).hexdigest()}"


def topic_names(lang: str) -> list[str]:
    """In English where the vocabulary lacks the language."""
    return [topic[lang if has_topics(lang) else "en"] for topic in topic_vocabulary()]


def has_topics(lang: str) -> bool:
    return lang in TOPIC_LANGUAGES


@cache
def topic_lineages() -> list[list[int]]:
    """For each topic: itself, and then each broader one."""
    vocabulary, position = topic_vocabulary(), topic_numbers()
    lineages = [[number] for number in range(len(vocabulary))]
    for lineage in lineages:
        while (parent := position[vocabulary[lineage[-1]]["parent"]]) != lineage[-1]:
            lineage.append(parent)
    return lineages


@cache
def topic_numbers() -> dict[str, int]:
    return {topic["en"]: number for number, topic in enumerate(topic_vocabulary())}


@cache
def topic_cover() -> Sparse:
    """Topics by topics: one where the second is the first, or lies below it."""
    pairs = np.array([(broad, lineage[0]) for lineage in topic_lineages() for broad in lineage])
    return sparse.csr_array((np.ones(len(pairs), dtype=np.float32), pairs.T))


@cache
def topics_within(topic: int) -> Array:
    """It, and all that lie below it."""
    return np.asarray(topic_cover()[[topic]].indices)


@cache
def topic_vocabulary() -> list[dict[str, str]]:
    """A row for each topic: its name by language, its `parent` and `hints`."""
    with VOCABULARY.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
