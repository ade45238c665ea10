"""Make the packaged vectors of the topics, and learn to tell a link's topic from its vector.

python -m benchmarks.fit_topics DATA

The examples are the table of sites, titles that a model wrote for each topic, and model-labelled links of
curated lists, with and without their notes. The weights start at the topics' own vectors, and are held near
them. Run it again after a change to the topics or to the bookmarks' encoder.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import optimize, sparse
from scipy.special import log_softmax

from benchmarks import bookmark_quality, bookmark_sets
from shluk.bookmarks.folders.sites import site_table
from shluk.bookmarks.folders.texts import texts_of, topic_prompt
from shluk.bookmarks.folders.topics import (
    SHIPPED_VECTORS,
    plain_space,
    topic_means,
    topic_numbers,
    vectors_source,
)
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import opened_encoding
from shluk.fetch.records import Page, Status

# How strongly the weights and the biases are held.
PENALTY, BIAS_PENALTY = 0.2, 2.0
STEPS = 60


def lines_of(name):
    text = (bookmark_sets.FOLDER / name).read_text(encoding="utf-8")
    return [line.split("\t") for line in text.splitlines()]


def prompts_of(rows):
    bookmarks = list(map(bookmark_quality.bookmark, rows))
    return [text.prompt for text in texts_of(bookmarks, [Page(Status.NOT_FETCHED)] * len(rows))]


def examples(data):
    """Each is a prompt with its topics, the best first."""
    found = [(topic_prompt(site.description), [site.topic]) for site in site_table().values()]
    for topic, *titles in lines_of("titles.tsv"):
        found += [(topic_prompt(title), [topic]) for title in titles]
    topics_of = {key: topics for key, *topics in lines_of("topics.tsv")}
    rows = [row for row in bookmark_sets.listed(data) if bookmark_sets.key_of(row) in topics_of]
    for shown in (rows, bookmark_sets.bare(rows[::2])):
        topics = (topics_of[bookmark_sets.key_of(row)] for row in shown)
        found += zip(prompts_of(shown), topics, strict=True)
    return found


def targets_of(topic_lists):
    targets = sparse.lil_array((len(topic_lists), len(topic_numbers())), dtype=np.float32)
    for row, topics in enumerate(topic_lists):
        shares = 1 / np.arange(1, len(topics) + 1)
        targets[row, [topic_numbers()[topic] for topic in topics]] = shares / shares.sum()
    return targets.toarray()


def fitted(space, rows, targets, penalty=PENALTY):
    """The weights and biases of a softmax. A topic's examples count for less, the more it has."""
    importance = targets @ (targets.sum(axis=0) + 20) ** -0.5
    targets = targets * (importance / importance.mean())[:, None]
    rows = np.column_stack([rows, np.ones(len(rows), dtype=np.float32)])
    start = np.column_stack([space.weights, space.biases])
    penalties = np.r_[np.full(start.shape[1] - 1, penalty), BIAS_PENALTY].astype(np.float32)

    def loss(flat):
        change = flat.reshape(start.shape).astype(np.float32)
        logs = log_softmax(rows @ (start + change).T, axis=1)
        errors = np.exp(logs) * targets.sum(axis=1, keepdims=True) - targets
        value = -(targets * logs).sum(dtype=float) + (penalties * change**2).sum(dtype=float) / 2
        return value, (errors.T @ rows + penalties * change).ravel().astype(float)

    best = optimize.minimize(
        loss, np.zeros(start.size), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
    )
    learned = (start + best.x.reshape(start.shape)).astype(np.float16)
    return {"weights": learned[:, :-1], "biases": learned[:, -1]}


def main(data):
    with opened_encoding(BookmarkSettings(), None) as encoding:
        means = topic_means(encoding)
        prompts, topic_lists = zip(*examples(data), strict=True)
        space = plain_space(means)
        learned = fitted(space, space.centred(encoding.encode(prompts)), targets_of(topic_lists))
        np.savez_compressed(
            SHIPPED_VECTORS, source=vectors_source(encoding), means=means, **learned
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
