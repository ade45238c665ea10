"""The editor's linear models of an article's section, its kind of headline and its gravity."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks import news_days
from benchmarks.fit_linker import labelled
from shluk.stories.appraise.model import GRAVITIES, KINDS, meanings_of, terms_of, word_table
from shluk.stories.appraise.stated import GENERAL_NEWS, stated_sections
from shluk.stories.sections import SECTIONS

LEAST_USES = 5
# Against a vector of length one. It sets how strongly the words' weights are held back.
WORD_SCALE = 0.3
OWN_LABEL_WEIGHT = 2
# Low, or the model would remember these days' events, and the news value would trust it too much.
GRAVITY_WEIGHT = 0.015
# So many are fitted without their source, which an input may lack or the model may not know.
NAMELESS_SHARE = 0.3


def fit_sections(data):
    """The arrays of these models, each with vectors and from words alone."""
    articles, meanings = _fitting_articles(data)
    labels = news_days.headline_labels()
    is_own = np.array([article.guid in labels for article in articles])
    sections = _sections(articles, meanings, is_own)
    kinds = np.array([KINDS.index(labels[a.guid][1]) if a.guid in labels else -1 for a in articles])
    with_section = (
        article for article, section in zip(articles, sections, strict=True) if section >= 0
    )
    uses = Counter(term for article in with_section for term in set(terms_of(article)))
    terms = sorted(term for term, count in uses.items() if count >= LEAST_USES)
    words = word_table(articles, terms)
    weights = np.where(is_own, OWN_LABEL_WEIGHT, 1)
    return {
        "terms": np.frombuffer(" ".join(terms).encode(), dtype=np.uint8),
        **_head("section", words, meanings, sections, weights),
        **_head("kind", words, meanings, kinds, np.ones(len(kinds))),
        **_head(
            "gravity", words, meanings, _gravities(articles), np.full(len(kinds), GRAVITY_WEIGHT)
        ),
    }


def _fitting_articles(data):
    by_day = news_days.rows_by_day(data)
    rows = [row for day in sorted(by_day) if not news_days.is_held_out(day) for row in by_day[day]]
    read, chance = labelled([{**row, "story": row["id"]} for row in rows]), random.Random(0)
    articles = [
        replace(a, source="") if chance.random() < NAMELESS_SHARE else a for a in read.articles
    ]
    return articles, meanings_of(articles, read.vectors)


def _sections(articles, meanings, is_own):
    """Our own label, or else the publisher's, or -1. Our labels tell what its "world" stands for."""
    labels = news_days.headline_labels()
    own = np.array(
        [SECTIONS.index(labels[a.guid][0]) if a.guid in labels else -1 for a in articles]
    )
    guesses = _fitted(meanings[is_own], own[is_own]).predict_proba(meanings)
    sections = own.copy()
    for row in np.flatnonzero(~is_own):
        stated = stated_sections(articles[row])
        if len(stated) == 1 or stated == GENERAL_NEWS:
            sections[row] = max(map(SECTIONS.index, sorted(stated)), key=guesses[row].__getitem__)
    return sections


def _gravities(articles):
    """By the events that each tells, or -1 if its day is not labelled."""
    events, of_id = news_days.own_events(), {}
    for listed in events.values():
        for rank, ids in reversed(list(enumerate(listed))):
            gravity = "main" if rank < news_days.MAIN_EVENTS else "lesser"
            of_id |= dict.fromkeys(ids, GRAVITIES.index(gravity))
    return np.array(
        [of_id.get(a.guid, 0) if str(a.date.date()) in events else -1 for a in articles]
    )


def _head(name, words, meanings, answers, weights):
    known = np.flatnonzero(answers >= 0)
    scaled, width = WORD_SCALE * words[known], words.shape[1]
    alone = _fitted(scaled, answers[known], weights[known])
    both = _fitted(sparse.hstack([scaled, meanings[known]]).tocsr(), answers[known], weights[known])
    arrays = {
        "alone.words": WORD_SCALE * alone.coef_.T,
        "alone.bias": alone.intercept_,
        "words": WORD_SCALE * both.coef_.T[:width],
        "meaning": both.coef_.T[width:],
        "bias": both.intercept_,
    }
    return {
        f"{name}.{part}": np.ascontiguousarray(array, np.float16) for part, array in arrays.items()
    }


def _fitted(table, answers, weights=None):
    return LogisticRegression(C=2, max_iter=300, tol=3e-4).fit(table, answers, weights)
