"""Fit the networks that say whether a folder's name is true of a link, and whether a link is filed right.

python -m benchmarks.fit_bookmarks DATA

Each row of labels/bookmarks/names.tsv has a collection, a link, a name and a model's verdict. A name is a
packaged topic, or a phrase in quotes. The topics must have been fitted first.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from benchmarks import bookmark_quality, bookmark_sets
from benchmarks.fit_topics import lines_of
from shluk.bookmarks.folders.choose import clustered
from shluk.bookmarks.folders.filing import filings
from shluk.bookmarks.folders.networks import FILING_CHECK, NAME_CHECK, odds
from shluk.bookmarks.folders.texts import link_texts
from shluk.bookmarks.folders.topics import topic_numbers, topic_space
from shluk.bookmarks.folders.truth import Name, Truth
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import opened_encoding
from shluk.buckets import by_key
from shluk.fetch.records import Page, Status

NETWORKS, UNITS, PENALTY, EPOCHS = 5, 16, 0.3, 40
# How strongly a topic's own bias is held at zero.
BIAS_PENALTY = 2.5
# A fifth of a collection is loose at a time. A small one has each fifth in turn.
FIFTHS, SMALL = 5, 600
MISSING_ONE_IN = 15


def texts_by_position(rows):
    bookmarks = dict(enumerate(map(bookmark_quality.bookmark, rows)))
    return link_texts(bookmarks, [Page(Status.NOT_FETCHED)] * len(rows))


def evidence(rows, encoding):
    """The links that have words, their texts, their clusters, and what they say of any name."""
    by_position = {n: text for n, text in texts_by_position(rows).items() if text.has_words}
    texts = list(by_position.values())
    _, vectors, clusters = clustered(texts, BookmarkSettings(), encoding)
    truth = Truth(texts, vectors, clusters, topic_space(encoding), encoding)
    return [rows[position] for position in by_position], texts, clusters, truth


def name_of(written):
    return Name(phrase=written.strip('"')) if written[0] == '"' else Name(topic_numbers()[written])


def name_examples(data, encoding):
    """The features, the verdicts, and the topic and collection of each."""
    collections, found = bookmark_sets.fitting_collections(data), []
    for collection, lines in by_key((line[0], line[1:]) for line in lines_of("names.tsv")).items():
        rows, _, _, truth = evidence(collections[collection], encoding)
        number_of = {bookmark_sets.key_of(row): number for number, row in enumerate(rows)}
        by_name = by_key(
            (name_of(name), (key, int(mark))) for key, name, mark in lines if key in number_of
        )
        truth.learn([name.phrase for name in by_name if name.phrase])
        for name, marked in by_name.items():
            features = truth.features(np.array([number_of[key] for key, _ in marked]), name)
            found += [
                (row, mark, name.topic, collection)
                for row, (_, mark) in zip(features, marked, strict=True)
            ]
    return map(np.array, zip(*found, strict=True))


def fitted(features, marks):
    """Several small networks side by side as one, whose output is the mean of theirs."""
    scaler = StandardScaler().fit(features)
    networks = [
        MLPClassifier([UNITS], alpha=PENALTY, learning_rate_init=0.003, random_state=seed)
        for seed in range(NETWORKS)
    ]
    for network in networks:
        for _ in range(EPOCHS):
            network.partial_fit(scaler.transform(features), marks, classes=[0, 1])
    arrays = {
        "mean": scaler.mean_,
        "scale": scaler.scale_,
        "hidden": np.hstack([network.coefs_[0] for network in networks]),
        "hidden_bias": np.hstack([network.intercepts_[0] for network in networks]),
        "output": np.hstack([network.coefs_[1][:, 0] for network in networks]) / NETWORKS,
        "output_bias": np.mean([network.intercepts_[1][0] for network in networks]),
    }
    return {name: np.float32(values) for name, values in arrays.items()}


def with_topic_biases(network, features, marks, topics):
    """One step of Newton's method for each topic. Phrases, at -1, get none."""
    chances, size = expit(odds(network, features)), len(topic_numbers()) + 1
    slope = np.bincount(topics + 1, marks - chances, size)
    curvature = np.bincount(topics + 1, chances * (1 - chances), size) + BIAS_PENALTY
    return network | {"topic_biases": np.float32(slope / curvature)[1:]}


def filing_examples(data, encoding):
    """The evidence for each loose link's best folder, whether that is its owner's, and its collection."""
    for collection, rows in bookmark_sets.fitting_collections(data).items():
        if collection.startswith("scattered"):  # its folders are of many owners
            continue
        paths = list(map(bookmark_quality.path_of, rows))
        texts = texts_by_position(rows)
        for fifth in range(FIFTHS if len(rows) < SMALL else 1):
            # Some new links belong in no folder that there is.
            missing = set(sorted(set(paths))[fifth::MISSING_ONE_IN])
            loose = [n for n in texts if n % FIFTHS == fifth]
            kept = (n for n in texts if n % FIFTHS != fifth and paths[n] not in missing)
            filed = [(texts[n], paths[n]) for n in kept]
            found = filings(filed, [texts[n] for n in loose], BookmarkSettings(), encoding)
            for n, filing in zip(loose, found, strict=True):
                yield filing.evidence, filing.folders[0] == paths[n], collection


def main(data):
    with opened_encoding(BookmarkSettings(), None) as encoding:
        features, marks, topics, _ = name_examples(data, encoding)
        network = with_topic_biases(fitted(features, marks), features, marks, topics)
        np.savez_compressed(NAME_CHECK, **network)
        features, marks, _ = map(np.array, zip(*filing_examples(data, encoding), strict=True))
        np.savez_compressed(FILING_CHECK, **fitted(features, marks))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
